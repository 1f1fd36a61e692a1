/* Changing a simulated cluster's registry, as root. Each fails the test if it is refused. */
#pragma once
#include "controller/ledgers.h"
#include "model/registry_edit.h"
#include "rig.h"

/* User 2001 is "u2001". The account is made, beneath `parent`, if it is not there. */
void policy_add_user(struct rig *rig, uint32_t user_id, const char *account, const char *parent);
/* Everyone may use it. */
void policy_add_qos(struct rig *rig, const char *name, uint32_t flags);

/* `owner` is "qos:NAME", "user:ID" or an account. */
void policy_set_cap(struct rig *rig, const char *owner, enum cap_kind kind, const char *tres,
		    uint64_t value);
/* Sets a QOS's priority, and the one QOS that it may preempt unless that is NULL. */
void policy_rank_qos(struct rig *rig, const char *name, uint32_t priority, const char *victim);
void policy_move(struct rig *rig, const char *account, const char *parent);

struct ledger *policy_ledger(const struct rig *rig, const char *account);
