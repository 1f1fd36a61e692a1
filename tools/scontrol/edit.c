/* create, update and delete: the key that names a thing says what kind of thing it is. */
#include "base/cleanup.h"
#include "base/text.h"
#include "base/vec.h"
#include "common/cli.h"
#include "scontrol/form.h"

static int update_log_level(struct session *session, struct words keys)
{
	char *equals = strchr(keys.items[0], '=');

	if (keys.count > 1 || !equals)
		return cli_error("give SlurmctldDebug=LEVEL, and no other key");
	return scontrol_setdebug(session, (struct words){ (char *[]){ equals + 1 }, 1 });
}

/* A job or a reservation may have a PartitionName too, so the first row that fits wins. */
static const struct editor {
	struct keyword key;
	const struct form *form;
	subcommand_fn *update, *create;
	delete_fn *delete;
} editors[] = {
	{ { "JobId", 3 }, &scontrol_job_form, .update = scontrol_update_jobs },
	{ { "JobName", 4 }, &scontrol_job_form, .update = scontrol_update_jobs },
	{ { "Name", 4 }, &scontrol_job_form, .update = scontrol_update_jobs },
	{ { "StepId", 4 }, .update = scontrol_update_step },
	{ { "ReservationName", 3 },
	  &scontrol_reservation_form,
	  scontrol_update_reservation,
	  scontrol_create_reservation,
	  scontrol_delete_reservation },
	{ { "NodeName", 3 },
	  &scontrol_node_form,
	  scontrol_update_nodes,
	  scontrol_create_nodes,
	  scontrol_delete_nodes },
	{ { "PartitionName", 3 },
	  &scontrol_partition_form,
	  scontrol_update_partition,
	  scontrol_create_partition,
	  scontrol_delete_partition },
	{ { "SlurmctldDebug", 2 }, .update = update_log_level },
	{ .key = { "SuspendExcNodes", 11 } },
	{ .key = { "SuspendExcParts", 11 } },
	{ .key = { "SuspendExcStates", 11 } },
};

static const struct editor *editor_for(const struct strings *keys)
{
	ARRAY_FOREACH (editor, editors)
		VEC_FOREACH (key, keys)
			if (keyword_fits(editor->key, *key))
				return editor;
	return NULL;
}

/* A copy of the arguments, in which a leading "job 12" has become "job=12". */
static struct strings keys_of(struct words arguments)
{
	struct strings keys = { 0 };
	char **word = arguments.items;

	if (arguments.count > 1 && !strchr(word[0], '=') && !strchr(word[1], '=')) {
		VEC_MUST_ADD(&keys, MUST(text_format("%s=%s", word[0], word[1])));
		word += 2;
	}
	for (; word < arguments.items + arguments.count; word++)
		must_succeed(strings_add(&keys, *word));
	return keys;
}

int scontrol_list_keys(const char *entity)
{
	const struct editor *editor = editor_for(&(struct strings){ (char **)&entity, .count = 1 });

	if (!editor || !editor->form)
		return cli_error("only job, node, partition and reservation have keys");
	for (size_t i = 0; i < editor->form->count; i++)
		if (editor->form->keys[i].read)
			cli_say("%s=", editor->form->keys[i].keyword.name);
	return 0;
}

int scontrol_create(struct session *session, struct words arguments)
{
	SCOPED(strings) keys = keys_of(arguments);
	const struct editor *editor = editor_for(&keys);

	if (!editor || !editor->create)
		return cli_error("Invalid creation entity: %s", arguments.items[0]);
	return editor->create(session, (struct words){ keys.items, keys.count });
}

int scontrol_update(struct session *session, struct words arguments)
{
	SCOPED(strings) keys = keys_of(arguments);
	const struct editor *editor = editor_for(&keys);

	if (!editor) {
		cli_complain("No valid entity in update command");
		return cli_complain("Input line must include \"NodeName\", \"PartitionName\", "
				    "\"Reservation\", \"JobId\", or \"SlurmctldDebug\"");
	}
	if (!editor->update)
		return scontrol_refuse("updating", editor->key.name);
	return editor->update(session, (struct words){ keys.items, keys.count });
}

int scontrol_delete(struct session *session, struct words arguments)
{
	SCOPED(strings) keys = keys_of(arguments);
	const struct editor *editor = editor_for(&keys);
	char *equals = keys.count == 1 ? strchr(keys.items[0], '=') : NULL;

	if (!equals)
		return cli_error(
			"Proper format is 'delete <ENTITY>=<ID>' or 'delete <ENTITY> <ID>'");
	if (!editor || !editor->delete)
		return cli_complain("Invalid deletion entity: %s", arguments.items[0]);
	return editor->delete (equals + 1);
}
