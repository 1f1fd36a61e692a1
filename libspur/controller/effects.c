#include "controller/effects.h"

struct answer *effects_answer(struct effects *effects, uint64_t session,
			      const struct message *message)
{
	struct answer *answer = MUST(VEC_PUSH(&effects->answers));

	*answer = (struct answer){ session, message, .is_retriable = true };
	return answer;
}

void effects_acknowledge(struct effects *effects, uint64_t session, const struct message *message)
{
	frame_put(&effects_answer(effects, session, message)->frames, message->id, 0, NULL, NULL);
}

void effects_notify(struct effects *effects, uint64_t session, const struct message *message,
		    void *body)
{
	VEC_MUST_ADD(&effects->notices, (struct notice){ session, message, body });
}

void effects_order(struct effects *effects, uint64_t session, const struct order *order)
{
	effects_notify(effects, session, &msg_order, MUST(record_copy(&order_record, order)));
}

void mail_clear(struct mail *mail)
{
	free(TAKE(mail->recipient));
	free(TAKE(mail->subject));
	strings_clear(&mail->environment);
}

void effects_clear(struct effects *effects)
{
	VEC_FOREACH (answer, &effects->answers)
		buffer_clear(&answer->frames);
	VEC_FOREACH (notice, &effects->notices)
		record_free(notice->message->body, notice->body);
	VEC_FOREACH (mail, &effects->mails)
		mail_clear(mail);
	vec_release(&effects->answers);
	vec_release(&effects->notices);
	VEC_FOREACH (call, &effects->hook_calls)
		launch_free(call->launch);
	vec_release(&effects->mails);
	vec_release(&effects->hook_calls);
	batch_clear(&effects->batch);
}
