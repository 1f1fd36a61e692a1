/* The mails that --mail-type asks for, with the subjects that Slurm gives them. */
#pragma once
#include "controller/jobs.h"

/* Refuses a recipient that a mail program could take for an option, a file or a command. */
int mailing_check_recipient(const char *recipient, struct error *err);

/* `event` is one MAIL_* bit. MAIL_JOB_END stands for every end, failed or not. */
void mailing_announce(struct cluster *cluster, const struct job *job, uint16_t event);
