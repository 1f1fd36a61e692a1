/* Runs MailProg for each mail, a few at a time. */
#pragma once
#include <uv.h>

#include "config/config.h"
#include "controller/effects.h"

struct mailer;

struct mailer *mailer_new(uv_loop_t *loop);

/* Takes over the mail. */
void mailer_send(struct mailer *mailer, const struct config *config, struct mail *mail);

/* Call once the loop has ended, which it does when the last mail has gone. Accepts NULL. */
void mailer_free(struct mailer *mailer);
