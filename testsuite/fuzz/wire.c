/* A stream of frames, each decoded as its message's request and as its reply. */
#include "fuzz.h"
#include "rpc/message.h"
#include "rpc/step_messages.h"

#define MESSAGE(name) extern const struct message msg_##name;
#include "testsuite/fuzz/messages.def"
#undef MESSAGE

static const struct message *const messages[] = {
#define MESSAGE(name) &msg_##name,
#include "testsuite/fuzz/messages.def"
};

static void decode_body(const struct frame *frame, const struct record_type *type)
{
	void *record = type ? MUST(record_new(type)) : NULL;
	struct error err = { 0 };

	if (frame_decode(frame, type, record, &err) < 0)
		REQUIRE(err.code != 0);
	else if (type)
		fuzz_check_record(type, record);
	if (type)
		record_free(type, record);
}

static void decode_frame(const struct frame *frame)
{
	SCOPED(permit) permit = permit_unset();
	struct error err;

	ARRAY_FOREACH (message, messages) {
		if ((*message)->id != frame->id)
			continue;
		decode_body(frame, (*message)->body);
		decode_body(frame, (*message)->reply);
		return;
	}
	/* A permit travels as bytes inside other records, so it has the ids that are left. */
	if (permit_read(&permit, frame->body, &err) == 0 && permit.step)
		REQUIRE(permit_find_part(&permit, "n1") < (ssize_t)permit.step->parts.count);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span rest = { (const char *)data, size };
	struct frame frame;
	struct error err;

	for (ssize_t used; (used = frame_parse(&frame, rest, &err)) > 0;) {
		REQUIRE((size_t)used <= rest.size);
		decode_frame(&frame);
		rest = (struct span){ rest.data + used, rest.size - used };
	}
	/* Few mutations keep a length right, so what is left is tried as if it had. */
	if (rest.size >= FRAME_HEADER_SIZE)
		decode_frame(&(struct frame){
			(uint8_t)rest.data[2] << 8 | (uint8_t)rest.data[3],
			rest.data[1],
			{ rest.data + FRAME_HEADER_SIZE, rest.size - FRAME_HEADER_SIZE } });
	return 0;
}
