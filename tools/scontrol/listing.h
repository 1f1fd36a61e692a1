/* Showing records that the library loads as one array, and that are asked for by name. */
#pragma once
#include "scontrol/sheet.h"

struct listing_kind {
	const char *title; /* for "TITLE NAME not found" */
	const char *none;  /* what to say if there are no records at all */
	size_t record_size, name_offset;
	bool takes_host_list; /* a name may stand for several */
	const struct sheet_layout *layout;
	void (*print_json)(const void *const *records, size_t count, time_t last_update);
};

#define LISTING_OF(type, layout_)                                                                  \
	.record_size = sizeof(type), .name_offset = offsetof(type, name), .layout = &(layout_)

struct listing {
	const struct listing_kind *kind;
	const void *records; /* those without a name are hidden */
	size_t count;
	time_t last_update;
};

/* Does the work of a show_fn. */
int listing_show(const struct session *session, struct listing listing, const char *name);
