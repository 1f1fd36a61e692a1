/*
 * Messages, and the frames that carry them over any stream.
 *
 * A frame is eight bytes and then one record:
 *	0	PROTOCOL_VERSION
 *	1	flags
 *	2-3	the message's id, high byte first
 *	4-7	the record's length, high byte first
 *
 * A request is answered, under its own id, by a refusal or by replies; each reply but the last has
 * FRAME_MORE. A connection carries one request at a time. A notice is not answered.
 */
#pragma once
#include "base/record.h"

enum {
	/* Records may gain fields freely. This changes only when older peers would misread them. */
	PROTOCOL_VERSION = 0xa1,
	FRAME_HEADER_SIZE = 8,
	FRAME_MAX_SIZE = 32 << 20,
};

enum frame_flags {
	FRAME_REFUSAL = 1 << 0,
	FRAME_MORE = 1 << 1,
};

struct message {
	uint16_t id;
	const char *name;
	const struct record_type *body, *reply; /* NULL if empty */
	/* Sending it twice does no more than sending it once, so a client may after a lost reply.
	 */
	bool repeatable;
};

#define DEFINE_MESSAGE(name_, id_, ...)                                                            \
	const struct message msg_##name_ = { .id = (id_), .name = #name_, __VA_ARGS__ }

struct frame {
	uint16_t id;
	uint8_t flags;
	struct span body;
};

/* Appends a frame. `type` and `record` are NULL for an empty one. */
void frame_put(struct buffer *out, uint16_t id, uint8_t flags, const struct record_type *type,
	       const void *record);
void frame_put_encoded(struct buffer *out, uint16_t id, uint8_t flags, struct span body);
void frame_put_refusal(struct buffer *out, uint16_t id, const struct error *refusal);

/*
 * Looks for a frame at the start of `bytes`. Returns its whole size, 0 if more must be read
 * first, or -1 if these bytes can begin no frame. The frame's body points into `bytes`.
 */
ssize_t frame_parse(struct frame *frame, struct span bytes, struct error *err);

/* Decodes the body into an initialised record. A refusal fails with the error that it carries. */
int frame_decode(const struct frame *frame, const struct record_type *type, void *record,
		 struct error *err);
