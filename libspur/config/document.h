/*
 * The syntax that slurm.conf, gres.conf and cgroup.conf share: lines of Key=Value, with comments,
 * continuations, quotes and Include. Nothing here knows what a key means.
 */
#pragma once
#include "base/cleanup.h"
#include "config/notes.h"

struct pair {
	const char *key, *value;
};

struct line {
	struct place place;	/* where it begins */
	VEC(struct pair) pairs; /* at least one */
	bool generated;		/* Spur wrote it, for a personal cluster */
};

/* Zero it, set the first group of members, then read one or more files into it. */
struct document {
	const char *folder;	  /* of a relative Include */
	const char *cluster_name; /* for %c in an Include; a ClusterName line changes it */
	struct strings *notes;
	bool (*skips)(const char *text); /* may be NULL; a skipped line is not even split */
	bool generated;			 /* copied to each line that is read */

	VEC(struct line) lines;
	struct strings storage; /* the paths and texts that the lines point into */
	size_t bytes, files;
};

/* Appends the lines of a file, with those of each file that it includes in their place. */
int document_read(struct document *document, const char *path, struct error *err);
/* The same for a file in the document's folder. Returns 1, or 0 if there is no such file. */
int document_read_optional(struct document *document, const char *name, struct error *err);
/* Appends one line, in which "#" is no comment. Its place is `source`, which must outlast it. */
int document_read_line(struct document *document, const char *source, const char *text,
		       struct error *err);
/* Appends the lines of another document, which must outlast this one. */
int document_borrow(struct document *document, const struct document *from, struct error *err);
void document_clear(struct document *document);

/* Whether the line's first key is that one, in any case. */
bool line_opens_with(const struct line *line, const char *key);
/* Whether any of its keys is. */
bool line_has(const struct line *line, const char *key);

/* Puts the line's place and its first pair before the sentence. Returns -1. */
int line_blame(const struct line *line, struct error *err);
