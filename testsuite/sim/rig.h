/* A simulated cluster for a test: made from lines of slurm.conf, and checked after every round. */
#pragma once
#include "../unit/property.h"
#include "base/times.h"
#include "controller/jobs.h"
#include "controller/server/regime.h"
#include "controller/simulator.h"
#include "rpc/job_messages.h"

enum { ROOT = 0, ALICE = 2001, BOB, CAROL };

/* A Monday, at midnight in UTC. */
#define RIG_START ((time_t)1893974400)

/* In a configuration, what follows this is gres.conf. */
#define RIG_GRES "# gres.conf\n"

struct rig {
	char folder[64];
	struct regime *regime;
	struct store *store;
	struct simulator *simulator;
	struct strings mails; /* their subjects */
	uint32_t launches;
	/* Whether a request may, by chance, share its round with the next, as on a busy server. */
	bool is_busy;
	/* Optional: a further check of each round. */
	void (*check)(struct rig *rig, const struct effects *effects);
};

/* Only a rig with a store can restart. It fails the test if any node is ever overbooked. */
struct rig *rig_new(const char *config, bool with_store);
void rig_free(struct rig *rig);
DEFINE_CLEANUP(rig, rig_free);

static inline struct cluster *rig_cluster(const struct rig *rig)
{
	return rig->simulator->cluster;
}

/* A batch job. Whatever is 0 or NULL is left to the defaults. */
struct wish {
	uint32_t user; /* ALICE by default */
	uint32_t nodes, tasks, cpus_per_task, memory_mb, minutes, least_minutes;
	time_t seconds; /* that the script takes; by default, for ever */
	uint32_t exit_code;
	uint32_t sound_tasks; /* a bit for each index that exits with 0 all the same */
	const char *name, *partition, *account, *qos, *reservation, *node_list, *gres, *licenses,
		*array, *dependency;
	time_t begin_time, deadline;
	uint16_t mail_type;
	uint64_t bitflags;
	bool exclusive, hold, no_requeue;
};

/* Each of these returns an id or 0, or else the negated code of the refusal, and lets no time pass.
 */
int64_t rig_submit(struct rig *rig, struct wish wish);
#define SUBMIT(rig, ...) rig_submit(rig, (struct wish){ __VA_ARGS__ })
/* On "12" or "12_[3-5]". The first refusal counts. */
int rig_act(struct rig *rig, uint32_t user, const char *jobs, struct job_action action);
int rig_act_on(struct rig *rig, uint32_t user, uint32_t job_id, enum job_verb verb);
/* Any request of root's. The body is copied. */
int rig_ask(struct rig *rig, const struct message *message, const void *body);

void rig_pass(struct rig *rig, time_t seconds);
void rig_restart(struct rig *rig);

/* The job with its reason and plan, borrowed until the next change. Fails the test if it is gone.
 */
struct listed_job rig_job(struct rig *rig, uint32_t job_id);

/* Such as "RUNNING" or "PENDING Resources", or "gone". */
void rig_put_state(struct buffer *out, struct rig *rig, uint32_t job_id);
#define ASSERT_STATE(rig, job_id, expected) ASSERT_PUTS(expected, rig_put_state, rig, job_id)

/* ledger.c: adds up the runs alone, apart from the controller's own counts. */
void ledger_check(const struct cluster *cluster);
