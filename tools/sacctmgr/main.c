/* sacctmgr: its options, its verbs and its prompt. */
#include "base/text.h"
#include "common/cli.h"
#include "common/command.h"
#include "common/options.h"
#include "sacctmgr/sacctmgr.h"

list_t *manager_tres(struct manager *manager)
{
	if (!manager->tres && !(manager->tres = slurmdb_tres_get(manager->db, NULL)))
		manager_fail();
	return manager->tres;
}

list_t *manager_qoses(struct manager *manager)
{
	if (!manager->qoses && !(manager->qoses = slurmdb_qos_get(manager->db, NULL)))
		manager_fail();
	return manager->qoses;
}

int manager_fail(void)
{
	spur_error_t error = spur_last_error();
	const char *general = slurm_strerror(error.code);

	if (error.in_slurm || text_equal(error.text, general))
		return cli_complain(" error: %s", error.text);
	return cli_complain(" error: %.*s: %s",
			    (int)strlen(general) - (general[strlen(general) - 1] == '.'), general,
			    error.text);
}

static bool confirm(void)
{
	char answer[16];

	printf("Would you like to commit changes?\n(N/y): ");
	fflush(stdout);
	return fgets(answer, sizeof(answer), stdin) && strchr("yY", answer[0]);
}

int manager_commit(struct manager *manager)
{
	bool commits = manager->immediate || confirm();

	if (slurmdb_connection_commit(manager->db, commits) < 0)
		return manager_fail();
	if (!commits)
		cli_say(" Changes Discarded");
	return 0;
}

/* Verbs */

static const struct option_table option_table;

static int run_help(struct manager *manager, const struct sentence *sentence)
{
	options_print_help(&option_table);
	return 0;
}

static int run_version(struct manager *manager, const struct sentence *sentence)
{
	options_print_version();
	return 0;
}

static const struct verb {
	const char *names;
	size_t least;
	verb_function *run; /* NULL for those that serve a database daemon */
	bool writes;
} verbs[] = {
	{ "add create", 2, sacctmgr_add, true },
	{ "delete remove", 3, sacctmgr_delete, true },
	{ "dump", 3, sacctmgr_dump },
	{ "help", 2, run_help },
	{ "load", 2, sacctmgr_load, true },
	{ "modify update", 1, sacctmgr_modify, true },
	{ "show list", 2, sacctmgr_show },
	{ "version", 4, run_version },
	{ "archive clear ping reconfigure rollup shutdown", 4 },
};

static int run_verb(struct manager *manager, const struct verb *verb,
		    const struct sentence *sentence)
{
	struct sentence rest = { sentence->items + 1, sentence->count - 1 };

	if (!verb->run)
		return cli_complain("Spur has no database daemon, and so no '%s'",
				    sentence->items[0].key);
	if (verb->writes && manager->readonly)
		return cli_complain("Can't run this command in readonly mode.");

	int status = verb->run(manager, &rest);

	slurmdb_connection_commit(manager->db, false);
	slurm_list_destroy(TAKE(manager->tres));
	slurm_list_destroy(TAKE(manager->qoses));
	return status;
}

static int run_sentence(struct manager *manager, const struct sentence *sentence)
{
	ARRAY_FOREACH (verb, verbs)
		if (word_is(sentence->items, verb->names, verb->least))
			return run_verb(manager, verb, sentence);
	cli_complain("invalid keyword: %s", sentence->items[0].key);
	cli_hint("the commands are add, modify, delete, show, dump and load");
	return -1;
}

static int converse(struct manager *manager)
{
	AUTO_FREE char *line = NULL;
	size_t size = 0;
	int status = 0;

	for (;;) {
		SCOPED(sentence) sentence = { 0 };

		if (isatty(STDIN_FILENO))
			fputs("sacctmgr: ", stdout);
		fflush(stdout);
		if (getline(&line, &size, stdin) < 0)
			return status;
		if (sentence_split(&sentence, line, " \t\r\n") < 0)
			status = -1;
		else if (sentence.count > 0 && word_is(sentence.items, "exit quit", 4))
			return status;
		else if (sentence.count > 0)
			status |= run_sentence(manager, &sentence);
	}
}

/* Options */

static int ignore_option(void *settings, const struct option_row *row, const char *value)
{
	return 0;
}

static int refuse_option(void *settings, const struct option_row *row, const char *value)
{
	return cli_error("Spur lacks --%s for this command: use --parsable2", row->name);
}

#define FLAG(name, letter, help, member)                                                           \
	{                                                                                          \
		name, letter, NULL, help, option_set_flag, offsetof(struct manager, member)        \
	}
static const struct option_row option_rows[] = {
	FLAG("associations", 's', "show accounts and users with their associations", with_assoc),
	FLAG("immediate", 'i', "commit changes without asking", immediate),
	{ "json", 0, "[PARSER]", NULL, refuse_option },
	RULED_OPTIONS,
	FLAG("quiet", 'Q', "print only errors", quiet),
	FLAG("readonly", 'r', "refuse every change", readonly),
	{ "verbose", 'v', NULL, NULL, ignore_option },
	{ "yaml", 0, "[PARSER]", NULL, refuse_option },
};

static const struct option_table option_table = {
	option_rows,
	ARRAY_SIZE(option_rows),
	.operands = "[COMMAND]",
	.summary = "Show and change accounts, users, their associations and QOS.",
	.more_help =
		"Commands:\n"
		"  add ENTITY NAMES [SETTING...]\n"
		"  modify ENTITY [where] CONDITION... set SETTING...\n"
		"  delete ENTITY [where] CONDITION...\n"
		"  show ENTITY [where] [CONDITION...] [format=FIELDS]\n"
		"  dump [CLUSTER] [file=FILE]\n"
		"  load FILE\n"
		"Entities: account, association, cluster, coordinator, problem, qos, tres, txn, user\n",
};

static int run_sacctmgr(int argc, char **argv, const struct dialect *dialect)
{
	struct manager manager = { 0 };
	SCOPED(sentence) sentence = { 0 };
	int first = options_parse(&option_table, argc, argv, &manager);

	if (first < 0)
		return 1;
	for (int i = first; i < argc; i++)
		sentence_add(&sentence, argv[i]);
	manager.db = MUST(slurmdb_connection_get(NULL));

	int status = sentence.count ? run_sentence(&manager, &sentence) : converse(&manager);

	slurmdb_connection_close(&manager.db);
	return status < 0;
}
DEFINE_COMMAND(accounts, .slurm_name = "sacctmgr",
	       .summary = "manage accounts, users, QOS and their limits", .run = run_sacctmgr);
