/*
 * The scripts and environments that AccountingStoreFlags has history keep. Each is copied once,
 * under its digest, and goes when the last run that named it has been purged.
 */
#pragma once
#include "controller/cluster.h"
#include "model/history.h"
#include "rpc/job_messages.h"
#include "store/store.h"

/* Call once blob_put has had the submission's two. */
void keepsakes_put(struct cluster *cluster, const struct submission *submission);

/* Gives the terms the digests that `kept`, the configuration's, asks for. */
void keepsakes_name(struct terms *terms, const struct job_details *details, uint16_t kept);
void keepsakes_note_end(struct cluster *cluster, const struct terms *terms);

/* Drops the digests, and fills in the texts that SPUR_HISTORY_* flags ask for. Any thread may. */
int keepsakes_fetch(struct snapshot *snapshot, struct terms *terms, uint32_t flags,
		    struct error *err);

struct digests {
	VEC_MEMBERS(struct digest);
};

/* Any thread may list those whose runs are all purged. The loop then drops those no job has. */
int keepsakes_find_stale(struct store *store, time_t before, struct digests *stale,
			 struct error *err);
void keepsakes_drop(struct cluster *cluster, const struct digests *stale);
