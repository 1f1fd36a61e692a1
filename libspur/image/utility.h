/* Running the programs that fetch, pack and unpack images. */
#pragma once
#include "base/buffer.h"
#include "base/error.h"
#include "image/path.h"

/* Who a program takes itself for. It has the caller's rights to other users' files at most. */
enum guise {
	GUISE_NONE,
	GUISE_ROOT,  /* it reads the caller's files whatever their modes */
	GUISE_PLAIN, /* it makes no device and gives no file away, even if the caller is root */
};

struct utility {
	const char *const *argv;
	const char *folder;	/* or NULL */
	int input;		/* 0 for none */
	int progress;		/* takes its output; 0 or less for nowhere */
	struct buffer *printed; /* takes its output instead */
	int kept;		/* another descriptor that it holds, or 0 */
	enum guise guise;
	bool deaf; /* to all but SIGKILL */
};

#define WORDS_OF(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* A failure names the package that has the program. */
int utility_find(const char *name, struct path *found, struct error *err);

/*
 * Waits for the program, which dies with the caller. A failure has its last words. If a signal is
 * caught meanwhile, the program is killed, and the failure is EINTR.
 */
int utility_run(const struct utility *utility, struct error *err);

/* Like rm -rf, for a tree whose folders may have any modes. It follows no link. */
int utility_remove_tree(const char *path, struct error *err);
