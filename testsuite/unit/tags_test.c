/* No two messages share an id, and no two fields of any record a tag. */
#include "property.h"
#include "rpc/message.h"

#define MESSAGE(name) extern const struct message msg_##name;
#define STORED(name) extern const struct record_type name##_record;
#include "testsuite/fuzz/messages.def"
#include "testsuite/fuzz/stored.def"
#undef MESSAGE
#undef STORED

static const struct message *const messages[] = {
#define MESSAGE(name) &msg_##name,
#include "testsuite/fuzz/messages.def"
};

static const struct record_type *const stored[] = {
#define STORED(name) &name##_record,
#include "testsuite/fuzz/stored.def"
};

static void check_tags(const struct record_type *type)
{
	if (!type)
		return;
	FIELDS_FOREACH (field, type) {
		for (const struct field *earlier = type->fields; earlier < field; earlier++)
			if (earlier->tag == field->tag)
				fail_msg("%s: %s has the tag of %s", type->name, field->name,
					 earlier->name);
		check_tags(field->inner);
	}
}

static void each_message_has_its_own_id(void **state)
{
	ARRAY_FOREACH (message, messages)
		for (const struct message *const *earlier = messages; earlier < message; earlier++)
			if ((*earlier)->id == (*message)->id)
				fail_msg("%s has the id of %s", (*message)->name, (*earlier)->name);
}

static void each_field_has_its_own_tag(void **state)
{
	ARRAY_FOREACH (type, stored)
		check_tags(*type);
	ARRAY_FOREACH (message, messages) {
		check_tags((*message)->body);
		check_tags((*message)->reply);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_message_has_its_own_id),
		cmocka_unit_test(each_field_has_its_own_tag),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
