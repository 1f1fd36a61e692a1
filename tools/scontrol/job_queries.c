/* The smaller sub-commands about jobs: completing, notify, wait_job and write. */
#include <fcntl.h>
#include <slurm/spur.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "base/text.h"
#include "base/times.h"
#include "base/vec.h"
#include "common/cli.h"
#include "common/job_ids.h"
#include "scontrol/keyword.h"
#include "scontrol/scontrol.h"

static int print_completing(const spur_job_info_t *info, void *context)
{
	const slurm_job_info_t *job = &info->slurm;
	SCOPED(buffer) line = { 0 };

	buffer_printf(&line, "JobId=%u EndTime=", job->job_id);
	date_put(&line, job->end_time);
	buffer_puts(&line, " CompletingTime=");
	duration_put(&line, job->end_time ? MAX(time(NULL) - job->end_time, 0) : 0);
	cli_say("%s Nodes(COMPLETING)=%s", buffer_text(&line), text_or(job->nodes, ""));
	return 0;
}

int scontrol_completing(struct session *session, struct words arguments)
{
	spur_job_filter_t filter = { .states = (uint32_t[]){ JOB_COMPLETING },
				     .state_count = 1,
				     .show_flags = scontrol_show_flags(session) };

	if (spur_walk_jobs(&filter, print_completing, NULL) < 0)
		return scontrol_fail_to_load(session, "slurm_load_jobs");
	return 0;
}

/* The one record that a command line means. */
struct lookup {
	uint32_t number; /* what the text begins with: of an array's records, this one is preferred
			  */
	uint32_t job_id, state;
};

static int consider(const spur_job_info_t *job, void *context)
{
	struct lookup *lookup = context;

	if (!lookup->job_id || job->slurm.job_id == lookup->number) {
		lookup->job_id = job->slurm.job_id;
		lookup->state = job->slurm.job_state;
	}
	return 0;
}

/* On failure, returns -1 with errno set. */
static int look_up(struct lookup *lookup, const char *id)
{
	spur_job_filter_t filter = { .jobs = &id, .job_count = 1, .show_flags = SHOW_ALL };

	*lookup = (struct lookup){ .number = strtoul(id, NULL, 10) };
	if (spur_walk_jobs(&filter, consider, lookup) < 0)
		return -1;
	errno = ESLURM_INVALID_JOB_ID;
	return lookup->job_id ? 0 : -1;
}

int scontrol_notify(struct session *session, struct words arguments)
{
	struct strings words = { arguments.items + 1, .count = arguments.count - 1 };
	AUTO_FREE char *message = MUST(strings_join(&words, " "));
	struct lookup job;

	if (look_up(&job, arguments.items[0]) < 0 || slurm_notify_job(job.job_id, message) < 0)
		return scontrol_fail("job notify failure");
	return 0;
}

/* A job starts only on nodes that are ready, so there is never anything to wait for. */
int scontrol_wait_job(struct session *session, struct words arguments)
{
	struct lookup job;

	if (look_up(&job, arguments.items[0]) < 0)
		return scontrol_fail("slurm_load_jobs error");

	bool ready = (job.state & JOB_STATE_BASE) == JOB_RUNNING ||
		     (job.state & JOB_STATE_BASE) == JOB_SUSPENDED;

	if (!session->quiet)
		cli_note(ready ? "Nodes are ready for job %u" : "Job %u no longer running",
			 job.job_id);
	return ready ? 0 : -1;
}

static int save_script(uint32_t job_id, const char *path, const struct session *session)
{
	AUTO_FREE char *script = NULL;
	size_t size = 0;
	FILE *memory = MUST(open_memstream(&script, &size));

	/* It is fetched first, so that a refusal leaves the file as it was. */
	if (slurm_job_batch_script(memory, job_id) < 0) {
		scontrol_fail("job script retrieval failed");
		fclose(memory);
		return -1;
	}
	must_succeed(fclose(memory));
	if (text_equal(path, "-")) {
		fwrite(script, 1, size, stdout);
		return 0;
	}

	AUTO_CLOSE int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);

	if (file < 0 || file_write_all(file, (struct span){ script, size }) < 0)
		return cli_error("cannot write %s: %s", path, slurm_strerror(errno));
	return scontrol_inform(session, "batch script for job %u written to %s", job_id, path);
}

int scontrol_write(struct session *session, struct words arguments)
{
	struct lookup job;

	if (keyword_fits((struct keyword){ "config", 4 }, arguments.items[0]))
		return scontrol_refuse("writing", "config");
	if (!keyword_fits((struct keyword){ "batch_script", 5 }, arguments.items[0]))
		return cli_complain("invalid write argument:%s", arguments.items[0]);
	if (arguments.count < 2)
		return cli_complain("too few arguments for keyword:write");
	if (look_up(&job, arguments.items[1]) < 0)
		return scontrol_fail("job script retrieval failed");

	AUTO_FREE char *usual_path = MUST(text_format("slurm-%u.sh", job.job_id));

	return save_script(job.job_id, arguments.count > 2 ? arguments.items[2] : usual_path,
			   session);
}
