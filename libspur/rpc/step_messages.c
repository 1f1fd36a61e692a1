#include "rpc/step_messages.h"

#include "base/text.h"
#include "rpc/socket.h"

DEFINE_MESSAGE(create_step, 400, &step_request_record, &pass_record, .repeatable = true);
DEFINE_MESSAGE(get_pass, 401, &step_question_record, &pass_record, .repeatable = true);
DEFINE_MESSAGE(await_step, 402, &step_question_record, .repeatable = true);
DEFINE_MESSAGE(signal_step, 403, &step_question_record);
DEFINE_MESSAGE(limit_step, 404, &step_question_record, .repeatable = true);
DEFINE_MESSAGE(list_steps, 405, &step_question_record, &step_page_record, .repeatable = true);

#define RECORD struct permit
static const struct field permit_fields[] = {
	FIELD(1, purpose),	     FIELD(2, holder),
	FIELD(3, expiry_time),	     NESTED(4, job, job),
	NESTED(5, needs, job_needs), NESTED(6, details, job_details),
	NESTED(7, step, step),
};
#undef RECORD
DEFINE_RECORD(permit);

#define RECORD struct node_route
static const struct field node_route_fields[] = {
	FIELD(1, node),
	FIELD(2, address),
	FIELD(3, port),
	FIELD(4, seal),
};
#undef RECORD
DEFINE_RECORD(node_route);

#define RECORD struct pass
static const struct field pass_fields[] = {
	FIELD(1, permit),
	LIST(2, routes, node_route),
};
#undef RECORD
DEFINE_RECORD(pass);

#define RECORD struct step_request
static const struct field step_request_fields[] = {
	NESTED(1, step, step),
	FIELD(2, wait),
};
#undef RECORD
DEFINE_RECORD(step_request);

#define RECORD struct step_question
static const struct field step_question_fields[] = {
	OPTIONAL(1, job_id),  OPTIONAL(2, step_id), FIELD(3, purpose),
	FIELD(4, show_flags), FIELD(5, signal),	    FIELD(6, time_limit),
};
#undef RECORD
DEFINE_RECORD(step_question);

#define RECORD struct listed_step
static const struct field listed_step_fields[] = {
	NESTED(1, step, step),	FIELD(2, user_id),
	FIELD(3, array_job_id), OPTIONAL(4, array_task_id),
	FIELD(5, state),	FIELD(6, nodes),
	FIELD(7, cpus),		FIELD(8, tasks),
	FIELD(9, run_time),	FIELD(10, job_name),
	FIELD(11, partition),	FIELD(12, tres),
	FIELD(13, node_ranges),
};
#undef RECORD
DEFINE_RECORD(listed_step);

#define RECORD struct step_page
static const struct field step_page_fields[] = {
	FIELD(1, last_update),
	FIELD(2, cluster_name),
	LIST(3, steps, listed_step),
};
#undef RECORD
DEFINE_RECORD(step_page);

static bool permit_is_whole(const struct permit *permit)
{
	const struct job *job = permit->job;

	if (permit->purpose >= PERMIT_PURPOSE_COUNT || !permit->needs || !permit->details || !job ||
	    !job->run || !job_is_valid(job))
		return false;
	return permit->step ? step_is_valid(permit->step, job->run) :
			      permit->purpose >= PERMIT_INSPECT;
}

int permit_read(struct permit *permit, struct span bytes, struct error *err)
{
	if (record_decode(&permit_record, permit, bytes, err) < 0)
		return -1;
	return permit_is_whole(permit) ? 0 : error_code(err, ESLURMD_INVALID_JOB_CREDENTIAL);
}

ssize_t permit_find_part(const struct permit *permit, const char *node)
{
	VEC_FOREACH (part, &permit->step->parts)
		if (text_equal(permit->job->run->shares.items[part->share].node, node))
			return part - permit->step->parts.items;
	return -1;
}

struct digest permit_seal(const struct digest *key, const struct whole_digest *hash)
{
	return digest_sign((struct span){ (const char *)key->bytes, sizeof(key->bytes) },
			   (struct span){ (const char *)hash->bytes, sizeof(hash->bytes) });
}

char *route_local_socket(const struct config *config, const char *node)
{
	/* A socket's name is short, and a node's need not be. */
	struct digest digest = digest_of((struct span){ node, strlen(node) });
	SCOPED(buffer) name = { 0 };

	buffer_printf(&name, "%s.", config->socket_path);
	for (size_t i = 0; i < 8; i++)
		buffer_printf(&name, "%02x", digest.bytes[i]);
	return buffer_take_text(&name);
}
