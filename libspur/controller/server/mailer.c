#include "controller/server/mailer.h"

#include <signal.h>
#include <sys/queue.h>

#include "base/log.h"
#include "base/text.h"
#include "plugin/uv_calls.h"

enum { MOST_AT_ONCE = 8, MOST_WAITING = 100000, PATIENCE_MS = 120 * 1000 };

struct delivery {
	STAILQ_ENTRY(delivery) next;
	struct mailer *mailer;
	struct mail mail;
	char *program;
	uv_process_t process;
	uv_timer_t patience;
};

struct mailer {
	uv_loop_t *loop;
	STAILQ_HEAD(, delivery) queue;
	uint32_t waiting, running;
};

struct mailer *mailer_new(uv_loop_t *loop)
{
	struct mailer *mailer = MUST_NEW(struct mailer);

	mailer->loop = loop;
	STAILQ_INIT(&mailer->queue);
	return mailer;
}

void mailer_free(struct mailer *mailer)
{
	free(mailer);
}

static void start_waiting(struct mailer *mailer);

static void on_timer_closed(uv_handle_t *timer)
{
	struct delivery *delivery = timer->data;
	struct mailer *mailer = delivery->mailer;

	mail_clear(&delivery->mail);
	free(delivery->program);
	free(delivery);
	mailer->running--;
	start_waiting(mailer);
}

static void on_process_closed(uv_handle_t *process)
{
	uv->close((uv_handle_t *)&((struct delivery *)process->data)->patience, on_timer_closed);
}

static void on_ended(uv_process_t *process, int64_t status, int signal)
{
	const struct delivery *delivery = process->data;

	if (status || signal)
		log_error("%s failed to mail %s", delivery->program, delivery->mail.recipient);
	uv->close((uv_handle_t *)process, on_process_closed);
}

static void on_impatient(uv_timer_t *timer)
{
	uv->process_kill(&((struct delivery *)timer->data)->process, SIGKILL);
}

static void start(struct delivery *delivery)
{
	struct mail *mail = &delivery->mail;
	uv_loop_t *loop = delivery->mailer->loop;

	must_succeed(strings_add(&mail->environment, "PATH=/usr/local/bin:/usr/bin:/bin"));
	VEC_MUST_ADD(&mail->environment, NULL);

	uv_process_options_t options = {
		.exit_cb = on_ended,
		.file = delivery->program,
		.args = (char *[]){ delivery->program, "-s", mail->subject, mail->recipient, NULL },
		.env = mail->environment.items,
	};
	int status = uv->spawn(loop, &delivery->process, &options);

	uv->timer_init(loop, &delivery->patience);
	delivery->process.data = delivery->patience.data = delivery;
	if (status == 0) {
		uv->timer_start(&delivery->patience, on_impatient, PATIENCE_MS, 0);
		return;
	}
	log_error("cannot run MailProg=%s: %s", delivery->program, uv->strerror(status));
	uv->close((uv_handle_t *)&delivery->process, on_process_closed);
}

static void start_waiting(struct mailer *mailer)
{
	for (; mailer->waiting > 0 && mailer->running < MOST_AT_ONCE;
	     mailer->waiting--, mailer->running++) {
		struct delivery *delivery = STAILQ_FIRST(&mailer->queue);

		STAILQ_REMOVE_HEAD(&mailer->queue, next);
		start(delivery);
	}
}

void mailer_send(struct mailer *mailer, const struct config *config, struct mail *mail)
{
	if (mailer->waiting == MOST_WAITING) {
		log_error("too many mails are waiting, so %s misses: %s", mail->recipient,
			  mail->subject);
		return;
	}

	struct delivery *delivery = MUST_NEW(struct delivery);

	*delivery = (struct delivery){ .mailer = mailer,
				       .mail = TAKE(*mail),
				       .program = must_strdup(config->mail_program) };
	if (!text_is_empty(config->mail_domain) && !strchr(delivery->mail.recipient, '@'))
		free(EXCHANGE(
			delivery->mail.recipient,
			MUST(text_format("%s@%s", delivery->mail.recipient, config->mail_domain))));
	STAILQ_INSERT_TAIL(&mailer->queue, delivery, next);
	mailer->waiting++;
	start_waiting(mailer);
}
