/* Showing, creating, changing and deleting nodes. */
#include <sys/utsname.h>

#include "base/cleanup.h"
#include "base/names.h"
#include "base/text.h"
#include "base/times.h"
#include "common/cli.h"
#include "common/json_print.h"
#include "scontrol/form.h"
#include "scontrol/listing.h"

/* Showing */

static void print_json(const void *const *records, size_t count, time_t last_update)
{
	json_print_nodes((const node_info_t *const *)records, count, last_update);
}

static const struct listing_kind nodes = {
	"Node",
	"No nodes in the system",
	LISTING_OF(node_info_t, node_sheet),
	.takes_host_list = true,
	.print_json = print_json,
};

int scontrol_show_nodes(const struct session *session, const char *names)
{
	uint16_t flags = scontrol_show_flags(session) | (names ? SHOW_ALL | SHOW_FUTURE : 0);
	node_info_msg_t *msg;

	if (slurm_load_node(0, &msg, flags | SHOW_MIXED) < 0)
		return scontrol_fail_to_load(session, "slurm_load_node");

	struct listing listing = { &nodes, msg->node_array, msg->record_count, msg->last_update };
	int status = listing_show(session, listing, names);

	slurm_free_node_info_msg(msg);
	return status;
}

int scontrol_show_aliases(const struct session *session, const char *host)
{
	SCOPED(buffer) names = { 0 };
	struct utsname machine;
	node_info_msg_t *msg;

	if (!host && uname(&machine) == 0)
		host = strtok(machine.nodename, ".");
	if (slurm_load_node(0, &msg, SHOW_ALL | SHOW_FUTURE) < 0)
		return scontrol_fail_to_load(session, "slurm_load_node");
	for (node_info_t *node = msg->node_array; node < msg->node_array + msg->record_count;
	     node++)
		if (node->name && text_equal(text_or(node->node_hostname, node->name), host))
			buffer_printf(&names, "%s%s", names.size ? " " : "", node->name);
	slurm_free_node_info_msg(msg);
	cli_say("%s", text_or(buffer_text(&names), host));
	return 0;
}

/* Changing */

static const struct state_word {
	struct keyword keyword;
	uint32_t state;
} state_words[] = {
	{ { "DOWN", 0 }, NODE_STATE_DOWN },	{ { "DRAIN", 0 }, NODE_STATE_DRAIN },
	{ { "DRAINED", 6 }, NODE_STATE_DRAIN }, { { "DRAINING", 6 }, NODE_STATE_DRAIN },
	{ { "FAIL", 0 }, NODE_STATE_FAIL },	{ { "IDLE", 0 }, NODE_STATE_IDLE },
	{ { "RESUME", 0 }, NODE_RESUME },	{ { "UNDRAIN", 0 }, NODE_STATE_UNDRAIN },
};

static bool read_state(const struct form_entry *entry)
{
	const struct state_word *word = KEYWORD_FIND(state_words, entry->value);

	if (word)
		*(uint32_t *)entry->member = word->state;
	else
		cli_hint("a node can be set DOWN, DRAIN, FAIL, IDLE, RESUME or UNDRAIN");
	return word;
}

/* Scripts often quote a reason once more than the shell needs. */
static bool read_quotable(const struct form_entry *entry)
{
	char *text = entry->value;
	size_t length = strlen(text);

	if (length >= 2 && text[0] == '"' && text[length - 1] == '"') {
		text[length - 1] = '\0';
		text++;
	}
	*(char **)entry->member = text;
	return true;
}

/* -1 calls off an earlier one. */
static bool read_resume_after(const struct form_entry *entry)
{
	*(uint32_t *)entry->member = INFINITE;
	return text_equal(entry->value, "-1") || form_read_u32(entry);
}

#define FORM_REQUEST update_node_msg_t
static const struct form_key change_keys[] = {
	FORM_KEY("NodeName", 3, node_names),
	FORM_KEY("ActiveFeatures", 0, features_act),
	FORM_KEY("AvailableFeatures", 0, features),
	FORM_AS("Comment", 0, comment, read_quotable),
	FORM_AS("Extra", 0, extra, read_quotable),
	FORM_KEY("Features", 0, features),
	FORM_KEY("Gres", 0, gres),
	FORM_KEY("NodeAddr", 0, node_addr),
	FORM_KEY("NodeHostname", 0, node_hostname),
	FORM_AS("Reason", 1, reason, read_quotable),
	FORM_AS("ResumeAfter", 0, resume_after, read_resume_after),
	FORM_AS("State", 0, node_state, read_state),
	FORM_KEY("Weight", 0, weight),

	FORM_LACKING("CertToken"),
	FORM_LACKING("CpuBind"),
	FORM_LACKING("InstanceId"),
	FORM_LACKING("InstanceType"),
	FORM_LACKING("Topology"),
};
#undef FORM_REQUEST
const struct form scontrol_node_form = FORM_OF(change_keys);

static bool needs_reason(uint32_t state)
{
	return state == NODE_STATE_DOWN || state == NODE_STATE_DRAIN || state == NODE_STATE_FAIL;
}

int scontrol_update_nodes(struct session *session, struct words words)
{
	SCOPED(form) form = scontrol_node_form;
	update_node_msg_t changes;

	slurm_init_update_node_msg(&changes);
	if (form_fill(&form, words, &changes) < 0)
		return -1;
	if (words.count == 1)
		return cli_complain("No changes specified");
	if (needs_reason(changes.node_state) && text_is_empty(changes.reason))
		return cli_complain(
			"You must specify a reason when DOWNING or DRAINING a node. Request denied");
	return slurm_update_node(&changes) < 0 ? scontrol_fail("slurm_update error") : 0;
}

/* Each word stays one pair, whatever blanks its value has. */
static int put_pair(struct buffer *line, const char *word)
{
	const char *equals = strchr(word, '=');

	if (!equals)
		return cli_error("%s is not Key=Value", word);
	if (strchr(word, '"'))
		return cli_error("a node's description cannot hold a double quote: %s", word);
	buffer_printf(line, "%.*s=\"%s\" ", (int)(equals - word), word, equals + 1);
	return 0;
}

/* The words are a line of slurm.conf, which the controller reads. */
int scontrol_create_nodes(struct session *session, struct words words)
{
	SCOPED(buffer) line = { 0 };
	update_node_msg_t request;

	for (size_t i = 0; i < words.count; i++)
		if (put_pair(&line, words.items[i]) < 0)
			return -1;
	slurm_init_update_node_msg(&request);
	request.extra = MUST(line.failed ? NULL : line.data);
	return slurm_create_node(&request) < 0 ? scontrol_fail("Error creating node(s)") : 0;
}

int scontrol_delete_nodes(char *names)
{
	update_node_msg_t request;

	slurm_init_update_node_msg(&request);
	request.node_names = names;
	return slurm_delete_node(&request) < 0 ? scontrol_fail("delete_node NodeName=%s", names) :
						 0;
}
