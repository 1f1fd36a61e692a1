/* The jobs that a filter selects, as pages of msg_list_jobs. */
#pragma once
#include "controller/requests/request.h"
#include "store/store.h"

struct listing;

/* Takes over the request's filter. Only the loop opens and closes a listing. */
struct listing *listing_open(struct cluster *cluster, struct request *request, struct error *err);
void listing_close(struct listing *listing);
DEFINE_CLEANUP(listing, listing_close);

/* Appends the whole answer from memory if few jobs are in question, and else returns false. */
bool listing_answer_now(struct listing *listing, const struct cluster *cluster,
			struct buffer *frames);

/*
 * Appends the next page, from a snapshot of its own, so a slow reader pins nothing. Any thread may.
 * Returns whether there is more.
 */
bool listing_read_page(struct listing *listing, struct store *store, struct buffer *frames);
