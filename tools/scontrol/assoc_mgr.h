/* What the two layouts of `show assoc_mgr` share. */
#pragma once
#include <slurm/slurmdb.h>

#include "base/buffer.h"
#include "common/each.h"

struct usage_sheet {
	const assoc_mgr_info_msg_t *info;
	list_t *users; /* the names asked for, or NULL */
	struct buffer out;
};

/* "N", or the limit. */
void cap_put(struct buffer *out, uint64_t cap, uint64_t none);

/* Whether that user's use of a QOS is to be shown. */
bool sheet_shows_user(const struct usage_sheet *sheet, uint32_t user_id);

/* A line or two for each scope, and one for each of its users. */
void sheet_put_brief(struct usage_sheet *sheet);
/* As Slurm does. `flags` are ASSOC_MGR_INFO_FLAG_*. */
void sheet_put_in_full(struct usage_sheet *sheet, uint32_t flags);
