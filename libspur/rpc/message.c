#include "rpc/message.h"

#include <arpa/inet.h>
#include <string.h>

#include "base/text.h"

struct header {
	uint8_t version, flags;
	uint16_t id;
	uint32_t size;
};
_Static_assert(sizeof(struct header) == FRAME_HEADER_SIZE, "the header has no padding");

struct refusal {
	int32_t code;
	char *text;
	bool in_slurm;
};
DECLARE_RECORD(refusal);

#define RECORD struct refusal
static const struct field refusal_fields[] = {
	FIELD(1, code),
	FIELD(2, text),
	FIELD(3, in_slurm),
};
#undef RECORD
DEFINE_RECORD(refusal);

void frame_put(struct buffer *out, uint16_t id, uint8_t flags, const struct record_type *type,
	       const void *record)
{
	struct header header = { PROTOCOL_VERSION, flags, htons(id), 0 };
	size_t start = out->size;

	buffer_append(out, &header, sizeof(header));
	if (type)
		record_encode(type, record, out);
	if (out->failed)
		return;
	header.size = htonl(MIN(out->size - start - sizeof(header), UINT32_MAX));
	memcpy(out->data + start, &header, sizeof(header));
}

void frame_put_encoded(struct buffer *out, uint16_t id, uint8_t flags, struct span body)
{
	struct header header = { PROTOCOL_VERSION, flags, htons(id), htonl(body.size) };

	buffer_append(out, &header, sizeof(header));
	buffer_append(out, body.data, body.size);
}

void frame_put_refusal(struct buffer *out, uint16_t id, const struct error *refusal)
{
	struct refusal record = { refusal->code, (char *)refusal->text, refusal->in_slurm };

	frame_put(out, id, FRAME_REFUSAL, &refusal_record, &record);
}

ssize_t frame_parse(struct frame *frame, struct span bytes, struct error *err)
{
	struct header header;

	if (bytes.size > 0 && (uint8_t)bytes.data[0] != PROTOCOL_VERSION)
		return error_set(err, SLURM_PROTOCOL_VERSION_ERROR,
				 "the peer does not speak this release's protocol");
	if (bytes.size < sizeof(header))
		return 0;
	memcpy(&header, bytes.data, sizeof(header));

	size_t size = ntohl(header.size);

	if (size > FRAME_MAX_SIZE)
		return error_set(err, SLURM_PROTOCOL_INSANE_MSG_LENGTH,
				 "a message of %zu bytes is over the limit of %d", size,
				 FRAME_MAX_SIZE);
	if (bytes.size < sizeof(header) + size)
		return 0;
	*frame = (struct frame){ ntohs(header.id),
				 header.flags,
				 { bytes.data + sizeof(header), size } };
	return (ssize_t)(sizeof(header) + size);
}

int frame_decode(const struct frame *frame, const struct record_type *type, void *record,
		 struct error *err)
{
	if (!(frame->flags & FRAME_REFUSAL))
		return type ? record_decode(type, record, frame->body, err) : 0;

	SCOPED(refusal) refusal = refusal_unset();

	if (record_decode(&refusal_record, &refusal, frame->body, err) < 0)
		return -1;
	error_set(err, refusal.code ? refusal.code : SLURM_ERROR, "%s",
		  text_or(refusal.text, slurm_strerror(refusal.code)));
	err->in_slurm = refusal.in_slurm;
	return -1;
}
