/* PySlurm asks for a job's script with one of Slurm's own messages. */
#include "api/call.h"
#include "api/clusters.h"
#include "api/pyslurm/exports.h"
#include "api/result.h"
#include "rpc/job_messages.h"

enum { REQUEST_BATCH_SCRIPT = 2051, RESPONSE_BATCH_SCRIPT, RESPONSE_RETURN_CODE = 8001 };

void slurm_msg_t_init(struct raw_message *message)
{
	if (message)
		*message = (struct raw_message){ .msg_type = NO_VAL16 };
}

void slurm_free_return_code_msg(void *data)
{
	free(data);
}

static void put_code(struct raw_message *reply, int code)
{
	uint32_t *data = malloc(sizeof(*data));

	if (data)
		*data = code;
	*reply = (struct raw_message){ .data = data, .msg_type = RESPONSE_RETURN_CODE };
}

int slurm_send_recv_controller_msg(struct raw_message *request, struct raw_message *reply,
				   slurmdb_cluster_rec_t *cluster)
{
	SCOPED(job_script) script = job_script_unset();
	struct error err;

	if (!request || !reply || !request->data)
		return FAIL_NULL();
	if (request->msg_type != REQUEST_BATCH_SCRIPT)
		return FAIL_SAYING(ESLURM_NOT_SUPPORTED, "Slurm's message %u is not supported",
				   request->msg_type);

	struct job_question question = { ((const slurm_step_id_t *)request->data)->job_id };

	if (cluster_check_local(cluster, &err) < 0)
		return error_publish(&err);
	if (call_simply(&msg_job_script, &question, &script, &err) < 0)
		put_code(reply, err.code);
	else
		*reply = (struct raw_message){ .data = buffer_take_text(&script.text),
					       .msg_type = RESPONSE_BATCH_SCRIPT };
	return reply->data ? 0 : FAIL(ENOMEM);
}
