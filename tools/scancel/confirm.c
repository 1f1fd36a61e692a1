/* scancel --interactive. The jobs are listed first, so that no listing waits on a person. */
#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"
#include "common/job_ids.h"
#include "scancel/scancel.h"

/* Two lists in step. */
struct candidates {
	struct strings ids, descriptions;
};

static void candidates_clear(struct candidates *candidates)
{
	strings_clear(&candidates->ids);
	strings_clear(&candidates->descriptions);
}

static int add_candidate(const spur_job_info_t *info, void *context)
{
	const slurm_job_info_t *job = &info->slurm;
	struct candidates *candidates = context;

	if ((job->job_state & JOB_STATE_BASE) >= JOB_COMPLETE)
		return 0;
	job_ids_add(&candidates->ids, job);
	VEC_MUST_ADD(&candidates->descriptions,
		     MUST(text_format("%s name=%s partition=%s",
				      candidates->ids.items[candidates->ids.count - 1],
				      text_or(job->name, ""), text_or(job->partition, ""))));
	return 0;
}

static int find_candidates(const struct cancel *cancel, struct candidates *candidates)
{
	spur_job_filter_t filter = cancel_filter(cancel);

	if (spur_walk_jobs(&filter, add_candidate, candidates) == 0 ||
	    errno == ESLURM_INVALID_JOB_ID)
		return 0;
	cli_error("slurm_load_jobs error: %s", slurm_strerror(errno));
	return cli_explain();
}

bool cancel_ask(const struct cancel *cancel, const char *key, const char *text)
{
	SCOPED(buffer) question = { 0 };
	AUTO_FREE char *answer = NULL;
	size_t capacity = 0;

	do {
		buffer_printf(&question, "%s %s=", cancel->signal ? "Signal" : "Cancel", key);
		text_put_escaped(&question, text);
		buffer_puts(&question, " [y/n]? ");
		cli_print(&question);
		fflush(stdout);
		if (getline(&answer, &capacity, stdin) < 0)
			return false;
	} while (!strspn(answer, "yYnN"));
	return strspn(answer, "yY");
}

int cancel_confirm(struct cancel *cancel)
{
	SCOPED(candidates) candidates = { 0 };

	if (find_candidates(cancel, &candidates) < 0)
		return -1;
	strings_clear(&cancel->jobs);
	for (uint32_t i = 0; i < candidates.ids.count && !feof(stdin); i++)
		if (cancel_ask(cancel, "job_id", candidates.descriptions.items[i]))
			must_succeed(strings_add(&cancel->jobs, candidates.ids.items[i]));
	return 0;
}
