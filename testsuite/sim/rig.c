#include "rig.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

#include "base/file.h"
#include "base/names.h"
#include "base/text.h"
#include "controller/view.h"

enum { EVER_S = 1000 * DAY_S };

/* How a script goes is in its job's comment, which outlives a restart. */
static struct pretence on_launched(void *owner, const struct job *job)
{
	char *rest;
	time_t seconds = strtol(job->details->comment, &rest, 10);
	long exit_code = strtol(rest, &rest, 10), sound_tasks = strtol(rest, NULL, 10);

	if (job->task.index < 32 && (sound_tasks >> job->task.index & 1))
		exit_code = 0;
	((struct rig *)owner)->launches++;
	return (struct pretence){ seconds, W_EXITCODE(exit_code, 0) };
}

static void on_round(void *owner, const struct effects *effects)
{
	struct rig *rig = owner;

	VEC_FOREACH (mail, &effects->mails)
		must_succeed(strings_add(&rig->mails, mail->subject));
	ledger_check(rig_cluster(rig));
	if (rig->check)
		rig->check(rig, effects);
}

struct rig *rig_new(const char *config, bool with_store)
{
	static const struct simulator_events events = { on_launched, on_round };
	const char *gres_lines = strstr(config, RIG_GRES);
	struct rig *rig = MUST_NEW(struct rig);
	struct error err = { 0 };

	setenv("TZ", "UTC", true);
	strcpy(rig->folder, "/tmp/spur-rig.XXXXXX");
	assert_non_null(mkdtemp(rig->folder));

	SCOPED(config_source) source = { MUST(text_format("%s/slurm.conf", rig->folder)) };
	AUTO_FREE char *gres_path = MUST(text_format("%s/gres.conf", rig->folder));
	AUTO_CLOSE int file = creat(source.file, 0600);
	AUTO_CLOSE int gres = creat(gres_path, 0600);

	dprintf(gres, "%s", gres_lines ? gres_lines + strlen(RIG_GRES) : "");
	dprintf(file,
		"ClusterName=rig\nSlurmctldHost=head\nPluginDir=%s/spur\nDefMemPerCPU=100\n%.*s\n",
		getenv("SPUR_TEST_LIB"), gres_lines ? (int)(gres_lines - config) : -1, config);
	if (!(rig->regime = regime_load(&source, &err)) ||
	    (with_store && !(rig->store = store_open(rig->folder, &err)))) {
		fail_msg("%s", err.text);
		abort(); /* cmocka does not declare that it never returns. */
	}
	rig->simulator = simulator_new(rig->regime->config, rig->regime->plugins, rig->store,
				       RIG_START, &events, rig);
	return rig;
}

void rig_free(struct rig *rig)
{
	static const char *const files[] = { "slurm.conf", "gres.conf", "spur.mdb", "spur.mdb-lock",
					     "spur.reserve" };
	AUTO_CLOSE int folder = open(rig->folder, O_DIRECTORY);

	simulator_free(rig->simulator);
	store_close(rig->store);
	regime_release(rig->regime);
	strings_clear(&rig->mails);
	ARRAY_FOREACH (file, files)
		unlinkat(folder, *file, 0);
	rmdir(rig->folder);
	free(rig);
}

static int ask(struct rig *rig, uint32_t user, const struct message *message, const void *body,
	       void *reply)
{
	void *copy = MUST(record_copy(message->body, body));
	struct error err;
	int status = simulator_ask(rig->simulator, user, message, copy, reply, &err);

	record_free(message->body, copy);
	if (!rig->is_busy || random_below(3) == 0)
		rig_pass(rig, 0);
	return status < 0 ? -err.code : 0;
}

int rig_ask(struct rig *rig, const struct message *message, const void *body)
{
	void *reply = message->reply ? MUST(record_new(message->reply)) : NULL;
	int status = ask(rig, ROOT, message, body, reply);

	if (reply)
		record_free(message->reply, reply);
	return status;
}

static struct job_needs needs_of(const struct wish *wish)
{
	struct job_needs needs = job_needs_unset();

	needs.min_nodes = needs.max_nodes = GIVEN_OR(wish->nodes, NO_VAL);
	needs.bitflags = wish->bitflags;
	needs.num_tasks = GIVEN_OR(wish->tasks, NO_VAL);
	needs.cpus_per_task = GIVEN_OR(wish->cpus_per_task, NO_VAL16);
	needs.pn_min_memory = GIVEN_OR(wish->memory_mb, NO_VAL64);
	needs.time_limit = GIVEN_OR(wish->minutes, NO_VAL);
	needs.time_min = GIVEN_OR(wish->least_minutes, NO_VAL);
	needs.shared = wish->exclusive ? JOB_SHARED_NONE : NO_VAL16;
	needs.partition = (char *)wish->partition;
	needs.account = (char *)wish->account;
	needs.qos = (char *)wish->qos;
	needs.reservation = (char *)wish->reservation;
	needs.req_nodes = (char *)wish->node_list;
	needs.tres_per_node = (char *)wish->gres;
	needs.licenses = (char *)wish->licenses;
	return needs;
}

int64_t rig_submit(struct rig *rig, struct wish wish)
{
	static char script[] = "#!/bin/sh\nwork\n";
	AUTO_FREE char *fate = MUST(text_format("%ld %u %u", wish.seconds ? wish.seconds : EVER_S,
						wish.exit_code, wish.sound_tasks));
	struct job_needs needs = needs_of(&wish);
	struct job_details details = job_details_unset();
	struct submission submission = {
		.name = (char *)text_or(wish.name, "job"),
		.needs = &needs,
		.details = &details,
		.batch = true,
		.script = { script, strlen(script) },
		.array = (char *)wish.array,
		.dependency = (char *)wish.dependency,
		.begin_time = wish.begin_time,
		.deadline = wish.deadline,
		.hold = wish.hold,
	};
	SCOPED(receipt) receipt = receipt_unset();

	details.comment = fate;
	details.mail_type = wish.mail_type;
	details.mail_user = "someone";
	details.requeue = !wish.no_requeue;

	int status = ask(rig, GIVEN_OR(wish.user, ALICE), &msg_submit, &submission, &receipt);

	return status < 0 ? status : (int64_t)receipt.job_id;
}

int rig_act(struct rig *rig, uint32_t user, const char *jobs, struct job_action action)
{
	SCOPED(job_filter) targets = job_filter_unset();
	SCOPED(job_outcomes) outcomes = job_outcomes_unset();
	struct error err;

	assert_int_equal(job_selector_parse(MUST(VEC_PUSH(&targets.jobs)), jobs, &err), 0);
	action.targets = &targets;

	int status = ask(rig, user, &msg_act_on_jobs, &action, &outcomes);

	VEC_FOREACH (outcome, &outcomes.all)
		status = status ? status : -outcome->code;
	return status;
}

int rig_act_on(struct rig *rig, uint32_t user, uint32_t job_id, enum job_verb verb)
{
	AUTO_FREE char *name = MUST(text_format("%u", job_id));

	return rig_act(rig, user, name, (struct job_action){ verb, .signal = SIGKILL });
}

void rig_pass(struct rig *rig, time_t seconds)
{
	simulator_run_until(rig->simulator, rig_cluster(rig)->now + seconds);
}

void rig_restart(struct rig *rig)
{
	struct error err;

	rig_pass(rig, 0);
	if (simulator_restart(rig->simulator, &err) < 0)
		fail_msg("%s", err.text);
	rig_pass(rig, 0);
}

struct listed_job rig_job(struct rig *rig, uint32_t job_id)
{
	struct listed_job listed = { job_find(rig_cluster(rig), job_id) };
	struct view *view = view_take(rig_cluster(rig));

	assert_non_null(listed.job);
	view_explain(view, rig_cluster(rig)->now, &listed);
	view_release(view);
	return listed;
}

void rig_put_state(struct buffer *out, struct rig *rig, uint32_t job_id)
{
	if (!job_find(rig_cluster(rig), job_id)) {
		buffer_puts(out, "gone");
		return;
	}

	struct listed_job listed = rig_job(rig, job_id);

	buffer_puts(out, job_state_name(job_state(listed.job)));
	if (listed.reason)
		buffer_printf(out, " %s", job_reason_name(listed.reason));
}
