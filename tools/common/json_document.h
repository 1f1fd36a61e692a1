/*
 * Prints a document whose first member is a list, item by item, so that the list is never in
 * memory. It is indented unless $SLURM_JSON is "compact".
 */
#pragma once
#include <jansson.h>
#include <stdbool.h>

#include "base/buffer.h"

#define JSON_SCHEMA "v0.0.44"

/* Set `list`, and zero the rest. Nothing is printed until an item is added, or the end. */
struct json_document {
	const char *list; /* the list's key; NULL if the document has none */
	size_t count;
	struct buffer out;
};

/* Each takes over the reference that it is given. */
void json_document_add(struct json_document *document, json_t *item);
/* Prints the members of `rest`, an object, and then "meta", "errors" and "warnings". */
void json_document_end(struct json_document *document, json_t *rest);

/* The caller owns each result. The second is a value for "errors". */
json_t *json_document_meta(void);
json_t *json_from_error(int code, const char *text, const char *source);

/* For a process that speaks for another: it lends what is to replace parts of every "meta". */
void json_document_amend_meta(json_t *amendments);
