#include "controller/requests/screening.h"

#include "base/integer.h"
#include "base/text.h"
#include "model/job_env.h"
#include "plugin/job_handle.h"

struct spur_request {
	const struct request *request;
	struct sheet {
		const struct record_type *type;
		void *record;
		const char *only; /* the members that are open to plugins; NULL for any */
	} sheets[3];
	struct submission *submission; /* NULL for an update */
	struct buffer *advice;
	struct error misuse; /* by the plugin that is running */
};

#define OWN_MEMBERS "name,array,dependency,begin_time,deadline"
#define OWNER_MEMBERS "user_id,group_id"

/* Members */

static const struct field *find_member(spur_request_t *request, const char *name, bool is_text,
				       void **record)
{
	ARRAY_FOREACH (sheet, request->sheets) {
		FIELDS_FOREACH (field, sheet->type) {
			if (!text_equal(field->name, name) ||
			    (sheet->only && !text_list_has(sheet->only, name)))
				continue;
			*record = sheet->record;
			if (is_text ? field->type == FIELD_STRING :
				      field->type == FIELD_NUMBER || field->type == FIELD_OPTIONAL)
				return field;
		}
	}
	error_set(&request->misuse, ESLURM_INTERNAL, "there is no %s named %.60s",
		  is_text ? "text" : "number", text_or(name, ""));
	return NULL;
}

const char *spur_request_text(spur_request_t *request, const char *name)
{
	void *record;
	const struct field *field = find_member(request, name, true, &record);

	return field ? *(char **)field_member(field, record) : NULL;
}

void spur_request_set_text(spur_request_t *request, const char *name, const char *value)
{
	void *record;
	const struct field *field = find_member(request, name, true, &record);

	if (field)
		must_replace(field_member(field, record), value);
}

uint64_t spur_request_number(spur_request_t *request, const char *name)
{
	void *record;
	const struct field *field = find_member(request, name, false, &record);

	return field && field_is_set(field, record) ? field_number(field, record) : SPUR_UNSET;
}

void spur_request_set_number(spur_request_t *request, const char *name, uint64_t value)
{
	void *record;
	const struct field *field = find_member(request, name, false, &record);

	if (!field)
		return;

	uint64_t most = integer_infinite(field->size);

	if (value == SPUR_UNSET)
		value = field->type == FIELD_OPTIONAL ? most - 1 : 0;
	if (value > most || text_list_has(OWNER_MEMBERS, name))
		error_set(&request->misuse, ESLURM_INTERNAL, "it may not give %s that value", name);
	else
		field_set_number(field, record, value);
}

uint64_t spur_request_tres(spur_request_t *request, const char *tres)
{
	const struct job_needs *needs = request->sheets[0].record;
	SCOPED(amounts) requested = { 0 };

	amounts_add_requested(&requested, needs, GIVEN_OR(needs->min_nodes, 1));
	return amounts_count(&requested, tres);
}

/* The rest of a request */

uid_t spur_request_caller(const spur_request_t *request)
{
	return request->request->caller->uid;
}

bool spur_request_is_by_operator(const spur_request_t *request)
{
	return request->request->role > ROLE_USER;
}

const char *spur_request_script(const spur_request_t *request)
{
	const struct submission *submission = request->submission;

	return submission && submission->batch ? buffer_text(&submission->script) : NULL;
}

const char *spur_request_getenv(const spur_request_t *request, const char *name)
{
	return request->submission ?
		       job_env_get(buffer_span(&request->submission->environment), name) :
		       NULL;
}

bool spur_request_setenv(spur_request_t *request, const char *name, const char *value)
{
	if (!spur_request_script(request) || text_is_empty(name) || strchr(name, '='))
		return false;

	struct buffer *block = &request->submission->environment;
	SCOPED(buffer) old = TAKE(*block);

	VARIABLES_FOREACH (variable, buffer_span(&old))
		if (*(text_after(variable, name) ?: "") != '=')
			buffer_append(block, variable, strlen(variable) + 1);
	if (value)
		buffer_printf(block, "%s=%s%c", name, value, '\0');
	must_succeed(block->failed ? -1 : 0);
	return true;
}

void spur_request_tell(spur_request_t *request, const char *text)
{
	if (request->advice)
		buffer_printf(request->advice, "%s%s", request->advice->size ? "\n" : "", text);
}

/* Screening */

static int consult(const struct plugin *plugin, spur_request_t *request, const struct job *job,
		   struct error *err)
{
	const struct spur_job_submit_ops *ops = plugin->ops;
	struct spur_fault fault = { 0 };
	int code = 0;

	if (!job)
		code = ops->submit(plugin->state, request, &fault);
	else if (ops->modify)
		code = ops->modify(plugin->state, request, JOB_HANDLE(job, NULL));

	if (request->misuse.code)
		return error_set_as_slurm(err, request->misuse.code, "job_submit/%s is faulty: %s",
					  plugin->descriptor->name, request->misuse.text);
	if (code == 0)
		return 0;
	code = code < 0 ? ESLURM_ACCESS_DENIED : code;
	return *fault.text ? error_set_as_slurm(err, code, "%.255s", fault.text) :
			     error_code(err, code);
}

static int consult_all(const struct cluster *cluster, spur_request_t *request,
		       const struct job *job, struct error *err)
{
	VEC_FOREACH (plugin, &cluster->plugins.job_submit)
		if (consult(*plugin, request, job, err) < 0)
			return -1;
	return 0;
}

int screen_submission(const struct cluster *cluster, const struct request *request,
		      struct submission *submission, struct buffer *advice, struct error *err)
{
	spur_request_t handle = { request,
				  { { &job_needs_record, submission->needs },
				    { &job_details_record, submission->details },
				    { &submission_record, submission, OWN_MEMBERS } },
				  submission,
				  advice };

	return consult_all(cluster, &handle, NULL, err);
}

int screen_changes(const struct cluster *cluster, const struct request *request,
		   const struct job *job, struct job_changes *changes, struct error *err)
{
	spur_request_t handle = { request,
				  { { &job_needs_record, changes->needs },
				    { &job_details_record, changes->details },
				    { &job_changes_record, changes, OWN_MEMBERS ",end_time" } } };

	return consult_all(cluster, &handle, job, err);
}
