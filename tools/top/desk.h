/* What the user has done with the picture: the filter, the selection, and what keys mean now. */
#pragma once
#include <wchar.h>

#include "base/buffer.h"
#include "top/picture.h"

enum desk_mode { MODE_BROWSING, MODE_FILTERING, MODE_CONFIRMING };

struct desk {
	struct picture picture;
	enum desk_mode mode;
	struct buffer filter;
	struct numbers shown; /* places among the picture's jobs */
	uint32_t cursor, top; /* places among those */
	uint32_t page;	      /* how many the screen has room for */

	uint32_t selected_id; /* which the cursor follows as jobs come and go */
	uint32_t doomed_id;   /* while confirming, whatever the cursor is on by then */
	uint32_t explained_id;
	char *explanation;
	struct buffer notice; /* in place of the help, until the next key */
	bool wants_quit;
};

/* NULL past the last. */
const struct job_line *desk_job(const struct desk *desk, uint32_t place);

/* Refreshes the picture. A new reason is no event, so the jobs on the screen are fetched too. */
void desk_refresh(struct desk *desk);

/* Fetches the selected job's explanation, unless it has it. */
void desk_explain(struct desk *desk);

/* Takes a character or, if `is_function`, one of ncurses's KEY_* codes. */
void desk_press(struct desk *desk, wint_t key, bool is_function);

/* Scrolls so that the cursor is among so many lines. */
void desk_fit(struct desk *desk, uint32_t page);

void desk_clear(struct desk *desk);
