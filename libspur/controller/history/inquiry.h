/* The runs that a filter selects, as pages of msg_list_history: the plugin's and the live ones. */
#pragma once
#include "controller/requests/request.h"
#include "store/store.h"

struct inquiry;

/* Takes over the request's filter. Only the loop opens and closes an inquiry. */
struct inquiry *inquiry_open(const struct cluster *cluster, struct request *request,
			     struct error *err);
void inquiry_close(struct inquiry *inquiry);
DEFINE_CLEANUP(inquiry, inquiry_close);

/* Like listing_read_page. */
bool inquiry_read_page(struct inquiry *inquiry, struct store *store, struct buffer *frames);
