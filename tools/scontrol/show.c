/* The table of what `show` can show. */
#include <slurm/slurm.h>
#include <string.h>

#include "base/text.h"
#include "common/cli.h"
#include "scontrol/keyword.h"
#include "scontrol/scontrol.h"

enum { HELP_COLUMN = 32 };

struct entity {
	struct keyword keyword;
	show_fn *show; /* NULL for one of Slurm's that Spur lacks */
	bool has_json;
	const char *operand, *help;
	/* In place of `show`, for one that takes any number of words. */
	int (*show_words)(const struct session *session, struct words arguments);
};

#define LACKING(name, shortest)                                                                    \
	{                                                                                          \
		.keyword = { name, shortest }                                                      \
	}

static const struct entity entities[] = {
	{ { "aliases", 1 },
	  scontrol_show_aliases,
	  false,
	  "[HOST]",
	  "the nodes that run on a host" },
	{ { "assoc_mgr", 2 },
	  NULL,
	  false,
	  "[USER] [KEY=NAMES]",
	  "limits beside their use",
	  scontrol_show_assoc_mgr },
	{ { "cache", 2 }, .show_words = scontrol_show_assoc_mgr },
	{ { "config", 1 }, scontrol_show_config, false, "", "the controller's settings" },
	{ { "hostlist", 5 },
	  scontrol_show_hostlist,
	  false,
	  "NAMES|/FILE",
	  "host names in brackets, as gpu[01-03]" },
	{ { "hostlistsorted", 9 },
	  scontrol_show_hostlistsorted,
	  false,
	  "NAMES|/FILE",
	  "the same, sorted" },
	{ { "hostnames", 5 },
	  scontrol_show_hostnames,
	  false,
	  "[NAMES]",
	  "each name of a list, or of this job's nodes" },
	{ { "jobs", 1 },
	  scontrol_show_jobs,
	  true,
	  "[JOB]",
	  "waiting, running and just ended jobs" },
	{ { "jobid", 1 }, scontrol_show_jobs, true, NULL, NULL },
	{ { "licenses", 2 }, scontrol_show_licenses, true, "[NAME]", "licenses and their use" },
	{ { "nodes", 1 }, scontrol_show_nodes, true, "[NAMES]", "nodes" },
	{ { "nodename", 1 }, scontrol_show_nodes, true, NULL, NULL },
	{ { "partitions", 2 }, scontrol_show_partitions, true, "[NAME]", "partitions" },
	{ { "partitionname", 2 }, scontrol_show_partitions, true, NULL, NULL },
	{ { "reservations", 1 }, scontrol_show_reservations, true, "[NAME]", "reservations" },
	{ { "reservationname", 1 }, scontrol_show_reservations, true, NULL, NULL },
	{ { "steps", 2 },
	  scontrol_show_steps,
	  false,
	  "[JOB[.STEP]]",
	  "the steps that are running" },

	LACKING("bbstat", 2),
	LACKING("burstbuffer", 2),
	LACKING("daemons", 1),
	LACKING("dwstat", 2),
	LACKING("federation", 1),
	LACKING("resources", 4),
	LACKING("slurmd", 2),
	LACKING("topoconf", 5),
	LACKING("topology", 1),
};

void scontrol_list_entities(struct buffer *out)
{
	buffer_puts(out, "Entities:\n");
	ARRAY_FOREACH (entity, entities) {
		const char *name = entity->keyword.name;

		if (entity->help)
			buffer_printf(out, "  %s %-*s%s\n", name,
				      HELP_COLUMN - 3 - (int)strlen(name), entity->operand,
				      entity->help);
	}
}

uint16_t scontrol_show_flags(const struct session *session)
{
	return (session->all ? SHOW_ALL : 0) | (session->details ? SHOW_DETAIL : 0) |
	       (session->future ? SHOW_FUTURE : 0);
}

int scontrol_show(struct session *session, struct words arguments)
{
	if (arguments.count == 0)
		return cli_complain("too few arguments for keyword:show");

	const char *word = arguments.items[0], *equals = strchr(word, '=');
	const struct entity *entity = KEYWORD_FIND(entities, word);

	if (!entity) {
		cli_complain("invalid entity:%s for keyword:show ", word);
		return KEYWORD_SUGGEST(entities, word);
	}
	if (!entity->show && !entity->show_words)
		return scontrol_refuse("showing", entity->keyword.name);
	if (session->json && !entity->has_json)
		return scontrol_refuse("--json for", entity->keyword.name);
	if (entity->show_words)
		return entity->show_words(session, (struct words){ .items = arguments.items + 1,
								   .count = arguments.count - 1 });
	if (arguments.count > (equals ? 1 : 2))
		return cli_complain("too many arguments for keyword:show");
	if (arguments.count == 2)
		return entity->show(session, arguments.items[1]);
	return entity->show(session, equals ? equals + 1 : NULL);
}
