/* Sub-commands about the controller itself. */
#include <limits.h>
#include <slurm/spur.h>
#include <string.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "base/times.h"
#include "common/cli.h"
#include "common/controllers.h"
#include "common/json_print.h"
#include "scontrol/keyword.h"
#include "scontrol/scontrol.h"

enum { SHUTDOWN_ALL = 0, SHUTDOWN_CONTROLLER = 2 };

/* Numbered from 0, as SlurmctldDebug numbers them. */
static const char *const log_levels[] = {
	"quiet", "fatal",  "error",  "info",   "verbose",
	"debug", "debug2", "debug3", "debug4", "debug5",
};

struct roll_call {
	struct buffer lines;
	bool has_leader, is_refused;
};

static void hear_ping(const spur_controller_info_t *controller, void *context)
{
	struct roll_call *roll = context;

	controller_put_ping(&roll->lines, controller);
	roll->has_leader |= controller->role == SPUR_CONTROLLER_LEADER;
	roll->is_refused |= controller->error_code == SLURM_PROTOCOL_AUTHENTICATION_ERROR;
}

static int print_pings_as_json(void)
{
	int leaders = json_print_pings();

	return leaders < 0 ? cli_error("%s", spur_last_error().text) : leaders - 1;
}

int scontrol_ping(struct session *session, struct words arguments)
{
	struct roll_call roll = { 0 };

	if (session->json)
		return print_pings_as_json();
	if (spur_walk_controllers(hear_ping, &roll) < 0)
		return cli_error("%s", spur_last_error().text);
	/* DOWN alone would send an administrator after the wrong fault. */
	if (roll.is_refused)
		cli_explain();
	if (!roll.has_leader && geteuid() == 0)
		buffer_puts(&roll.lines, "*****************************************\n"
					 "** RESTORE SLURMCTLD DAEMON TO SERVICE **\n"
					 "*****************************************\n");
	cli_print(&roll.lines);
	buffer_clear(&roll.lines);
	return roll.has_leader ? 0 : -1;
}

int scontrol_takeover(struct session *session, struct words arguments)
{
	uint64_t index = 1;

	if (arguments.count && !text_to_number(arguments.items[0], INT_MAX, &index))
		return cli_complain("invalid controller index: %s", arguments.items[0]);
	return slurm_takeover((int)index) < 0 ? cli_error("%s", spur_last_error().text) : 0;
}

static void put_setting(const char *key, const char *value, void *out)
{
	buffer_printf(out, "%-23s = ", key);
	text_put_escaped(out, value ? value : "(null)");
	buffer_putc(out, '\n');
}

/* Slurm too takes a name here, and shows every setting all the same. */
int scontrol_show_config(const struct session *session, const char *name)
{
	SCOPED(buffer) out = { 0 };

	buffer_puts(&out, "Configuration data as of ");
	date_put(&out, time(NULL));
	buffer_putc(&out, '\n');
	if (spur_walk_settings(put_setting, &out) < 0)
		return scontrol_fail_to_load(session, "slurm_load_ctl_conf");
	buffer_putc(&out, '\n');
	cli_print(&out);
	return scontrol_ping(&(struct session){ 0 }, (struct words){ 0 });
}

int scontrol_reconfigure(struct session *session, struct words arguments)
{
	return slurm_reconfigure() < 0 ? scontrol_fail("slurm_reconfigure error") : 0;
}

static bool log_level_parse(const char *text, uint64_t *level)
{
	for (*level = 0; *level < ARRAY_SIZE(log_levels); ++*level)
		if (strcasecmp(text, log_levels[*level]) == 0)
			return true;
	return text_to_number(text, ARRAY_SIZE(log_levels) - 1, level);
}

int scontrol_setdebug(struct session *session, struct words arguments)
{
	uint64_t level;

	if (!log_level_parse(arguments.items[0], &level))
		return cli_complain("invalid debug level: %s", arguments.items[0]);
	return slurm_set_debug_level(level) < 0 ? scontrol_fail("slurm_set_debug_level error") : 0;
}

int scontrol_shutdown(struct session *session, struct words arguments)
{
	static const struct keyword controller_names[] = { { "controller", 10 },
							   { "slurmctld", 9 } };

	if (arguments.count && !KEYWORD_FIND(controller_names, arguments.items[0]))
		return cli_complain("invalid shutdown argument:%s", arguments.items[0]);
	if (slurm_shutdown(arguments.count ? SHUTDOWN_CONTROLLER : SHUTDOWN_ALL) < 0)
		return scontrol_fail("slurm_shutdown error");
	return 0;
}

static bool lifespan_parse(const char *text, uint64_t *seconds)
{
	*seconds = INT_MAX - 1;
	return strcasecmp(text, "infinite") == 0 || strcasecmp(text, "unlimited") == 0 ||
	       (text_to_number(text, INT_MAX, seconds) && *seconds > 0);
}

int scontrol_token(struct session *session, struct words arguments)
{
	const char *user = NULL;
	uint64_t lifespan_s = 0;

	for (size_t i = 0; i < arguments.count; i++) {
		const char *word = arguments.items[i], *value;

		if ((value = text_after_nocase(word, "username=")))
			user = value;
		else if (!(value = text_after_nocase(word, "lifespan=")))
			return cli_complain("Invalid option: `%s`", word);
		else if (!lifespan_parse(value, &lifespan_s))
			return cli_complain("a lifespan is a number of seconds, or infinite: %s",
					    word);
	}

	AUTO_FREE char *token = slurm_fetch_token((char *)user, (int)lifespan_s);

	if (!token)
		return cli_error("%s", spur_last_error().text);
	cli_say("SLURM_JWT=%s", token);
	return 0;
}
