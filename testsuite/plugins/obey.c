/* A job_submit plugin that does as a request's comment says: "VERB NAME VALUE". */
#include <slurm/spur_plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void describe(spur_request_t *request)
{
	const char *script = spur_request_script(request),
		   *mood = spur_request_getenv(request, "MOOD");
	char text[200];

	snprintf(text, sizeof(text), "%s by %u%s, %d CPUs, time %s, %.9s, %s",
		 spur_request_text(request, "name"), spur_request_caller(request),
		 spur_request_is_by_operator(request) ? "!" : "",
		 (int)spur_request_tres(request, "cpu"),
		 spur_request_number(request, "time_limit") == SPUR_UNSET ? "unset" : "set",
		 script ? script : "no script", mood ? mood : "no mood");
	spur_request_tell(request, text);
	spur_request_tell(request, "and that is all");
}

static int submit(void *state, spur_request_t *request, struct spur_fault *fault)
{
	const char *comment = spur_request_text(request, "comment");
	char verb[20] = "", name[40] = "", value[40] = "";

	sscanf(comment ? comment : "", "%19s %39s %39s", verb, name, value);
	if (strcmp(verb, "text") == 0)
		spur_request_set_text(request, name, *value ? value : NULL);
	if (strcmp(verb, "number") == 0)
		spur_request_set_number(request, name,
					*value ? strtoull(value, NULL, 10) : SPUR_UNSET);
	if (strcmp(verb, "variable") == 0)
		spur_request_setenv(request, name, *value ? value : NULL);
	if (strcmp(verb, "describe") == 0)
		describe(request);
	if (strcmp(verb, "refuse") != 0)
		return 0;
	snprintf(fault->text, sizeof(fault->text), "%s", value);
	return (int)strtol(name, NULL, 10);
}

static int modify(void *state, spur_request_t *request, const spur_job_t *job)
{
	return spur_job_nice(job) ? 0 : submit(state, request, &(struct spur_fault){ 0 });
}

static const struct spur_job_submit_ops ops = { sizeof(ops), submit, modify };

SPUR_EXPORT const struct spur_plugin spur_plugin = { SPUR_PLUGIN_ABI, "job_submit", "obey", &ops };
