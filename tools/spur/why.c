/* spur why: says in plain words what holds a job, or why it ended. */
#include <math.h>
#include <slurm/spur.h>

#include "base/must.h"
#include "base/names.h"
#include "base/text.h"
#include "common/cli.h"
#include "common/command.h"
#include "common/json_fields.h"
#include "common/options.h"

struct settings {
	bool as_json;
};

static const struct option_row rows[] = {
	{ "json", 0, NULL, "print an object on one line for each job", option_set_flag,
	  offsetof(struct settings, as_json) },
};

static const struct option_table options = {
	.rows = rows,
	.count = ARRAY_SIZE(rows),
	.operands = "JOB...",
	.summary = "Say what each job waits for and what to change, or why it ended.",
};

static json_t *json_of_limit(const spur_explanation_t *why)
{
	if (!why->limit)
		return json_null();

	json_t *limit = MUST(json_object());

	json_put(limit, "name", json_from_text(why->limit));
	json_put(limit, "cap", MUST(json_real(why->cap)));
	json_put(limit, "use", isnan(why->use) ? json_null() : MUST(json_real(why->use)));
	json_put(limit, "need", MUST(json_real(why->need)));
	return limit;
}

static void print_json(const spur_explanation_t *why)
{
	json_auto_t *object = MUST(json_object());
	json_t *jobs = MUST(json_array());

	for (const char *const *job = why->jobs; *job; job++)
		json_push(jobs, json_from_text(*job));
	json_put(object, "job", json_from_text(why->job));
	json_put(object, "state", json_from_text(job_state_name(why->state)));
	json_put(object, "reason", json_from_text(job_reason_name(why->reason)));
	json_put(object, "text", json_from_text(why->text));
	json_put(object, "advice", json_from_text(why->advice));
	json_put(object, "hopeless", json_boolean(why->is_hopeless));
	json_put(object, "start_time",
		 why->start_time ? json_from_integer(why->start_time) : json_null());
	json_put(object, "jobs", jobs);
	json_put(object, "job_count", json_from_integer(why->job_count));
	json_put(object, "limit", json_of_limit(why));
	json_dumpf(object, stdout, JSON_COMPACT | JSON_ENSURE_ASCII);
	putchar('\n');
}

static void print_text(const spur_explanation_t *why)
{
	cli_say("%s", why->text);
	if (*why->advice)
		cli_say("%s", why->advice);
}

static int run_why(int argc, char **argv, const struct dialect *dialect)
{
	struct settings settings = { 0 };
	int first = options_parse(&options, argc, argv, &settings), status = EXIT_SUCCESS;

	if (first == argc)
		cli_error("name the job to explain");
	if (first < 0 || first == argc)
		return EXIT_FAILURE;
	for (int i = first; i < argc; i++) {
		spur_explanation_t *why = spur_explain_job(argv[i]);

		if (why) {
			(settings.as_json ? print_json : print_text)(why);
		} else {
			cli_error("%s: %s", argv[i], spur_last_error().text);
			status = EXIT_FAILURE;
		}
		spur_explanation_free(why);
	}
	return status;
}
DEFINE_COMMAND(why, .summary = "say why a job waits, or ended", .run = run_why);
