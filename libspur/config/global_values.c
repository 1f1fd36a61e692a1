/* The kinds of value that only a global key has. */
#include <ctype.h>
#include <string.h>

#include "base/install.h"
#include "base/names.h"
#include "base/text.h"
#include "base/users.h"
#include "config/globals.h"
#include "model/amounts.h"

static void show_text(struct buffer *out, const struct key *key, const void *target)
{
	text_value.show(out, key, target);
}

static void show_number(struct buffer *out, const struct key *key, const void *target)
{
	number_value.show(out, key, target);
}

static int read_cluster_name(const struct assignment *assignment, struct error *err)
{
	/* It is part of the socket's name, for which the kernel has 107 bytes. */
	enum { LONGEST_NAME = 64 };
	struct config *config = assignment->target;

	if (strlen(assignment->value) > LONGEST_NAME)
		return error_set(err, EINVAL, "shorten it to %d characters", LONGEST_NAME);
	if (value_check_name(assignment->value, "-_.+", err) < 0 ||
	    text_value.read(assignment, err) < 0)
		return -1;
	for (char *at = config->cluster_name; *at; at++)
		*at = isupper(*at) ? (char)(*at - 'A' + 'a') : *at;
	return 0;
}

const struct value_type cluster_name_value = { read_cluster_name, show_text };

static int add_controller(struct config *config, char *text, struct error *err)
{
	char *address = text, *host = strsep(&address, "("),
	     *close = strchr(text_or(address, ""), ')');

	if (address && (!close || close[1]))
		return error_set(err, EINVAL, "expected HOST or HOST(ADDRESS)");
	if (close)
		*close = '\0';
	if (value_check_name(host, "-_.", err) < 0 ||
	    (address && value_check_name(address, "-_.:%", err) < 0))
		return -1;
	if (strings_add(&config->controller_hosts, host) < 0 ||
	    strings_add(&config->controller_addresses, text_or(address, host)) < 0)
		return error_code(err, ENOMEM);
	return 0;
}

static int read_controller(const struct assignment *assignment, struct error *err)
{
	SCOPED(strings) hosts = { 0 };

	if (strings_split(&hosts, assignment->value, ",") < 0)
		return error_code(err, ENOMEM);
	VEC_FOREACH (host, &hosts)
		if (add_controller(assignment->target, *host, err) < 0)
			return -1;
	return 0;
}

const struct value_type controller_value = { read_controller, NULL };

/* Of a range, which spreads Slurm's load, the first is enough. */
static int read_port(const struct assignment *assignment, struct error *err)
{
	const char *text = assignment->value;
	uint64_t port, last;

	if (!text_scan_number(&text, UINT16_MAX, &port) || port < assignment->key->least ||
	    (*text &&
	     (*text != '-' || !text_to_number(text + 1, UINT16_MAX, &last) || last < port)))
		return error_set(err, EINVAL,
				 "expected a port from 1 to 65535, or a range of them");
	key_set_number(assignment->key, assignment->target, port);
	return 0;
}

const struct value_type port_value = { read_port, show_number };

static int read_user(const struct assignment *assignment, struct error *err)
{
	uid_t *uid = key_member(assignment->key, assignment->target);
	uint64_t number = 0;

	/* Every command reads this key, and a lookup may go over the network. */
	if (text_equal(assignment->value, "root") ||
	    text_to_number(assignment->value, NO_VAL - 1, &number)) {
		*uid = (uid_t)number;
		return 0;
	}
	if (user_parse(assignment->value, uid, err) < 0)
		return error_set(err, EINVAL,
				 "there is no such user here: add it, or name another");
	return 0;
}

static void show_user(struct buffer *out, const struct key *key, const void *target)
{
	uid_t uid = (uid_t)key_number(key, target);
	AUTO_FREE char *name = uid ? user_name_of(uid) : NULL;

	buffer_printf(out, "%s(%u)", uid ? text_or(name, "") : "root", uid);
}

const struct value_type user_value = { read_user, show_user };

static int read_plugin(const struct assignment *assignment, struct error *err)
{
	const struct key *key = assignment->key;
	const char *value = assignment->value;
	size_t kind_length = strcspn(key->fallback, "/") + 1;

	if (strncmp(value, key->fallback, kind_length) != 0 || !is_plugin_name(value + kind_length))
		return error_set(err, EINVAL, "expected %s, or %.*sNAME for a plugin in PluginDir",
				 key->text, (int)kind_length, key->fallback);
	if (text_equal(value, "select/cons_res")) {
		place_note(&assignment->loader->config->notes, assignment->place,
			   "select/cons_res is obsolete, and is read as select/cons_tres");
		value = "select/cons_tres";
	}
	if (text_equal(value, "accounting_storage/filetxt"))
		place_note(&assignment->loader->config->notes, assignment->place,
			   "accounting_storage/filetxt is obsolete: history is kept in the store");
	if (text_list_has("accounting_storage/slurmdbd,accounting_storage/filetxt", value))
		value = key->fallback;
	return value_store_text(assignment, strdup(value), err);
}

const struct value_type plugin_value = { read_plugin, show_text };

/* As in slurmdbd.conf: a number of months, unless "hours" or "days" follows it. */
static int read_age(const struct assignment *assignment, struct error *err)
{
	static const struct choice units[] = { { "months", 31 * 24 },
					       { "days", 24 },
					       { "hours", 1 } };
	const char *rest = assignment->value;
	uint64_t count = 0;

	if (strcasecmp(rest, "none") == 0)
		rest = "0";
	if (text_scan_number(&rest, UINT16_MAX, &count)) {
		ARRAY_FOREACH (unit, units) {
			if (text_after_nocase(unit->name, rest)) {
				key_set_number(assignment->key, assignment->target,
					       count * unit->value);
				return 0;
			}
		}
	}
	return error_set(err, EINVAL, "expected NONE, or an age such as 90days or 12months");
}

const struct value_type age_value = { read_age, NULL };

/* Spur's own folder always comes last, because a site's old line names Slurm's. */
static int read_plugin_dir(const struct assignment *assignment, struct error *err)
{
	AUTO_FREE char *own = install_plugin_folder();
	SCOPED(strings) folders = { 0 };

	if (strings_split(&folders, assignment->value, ":") < 0)
		return error_code(err, ENOMEM);
	VEC_FOREACH (folder, &folders)
		if (**folder != '/')
			return error_set(err, EINVAL, "expected absolute paths, joined by colons");
	if (own && !strings_contain(&folders, own) && strings_add(&folders, own) < 0)
		return error_code(err, ENOMEM);
	return value_store_text(assignment, strings_join(&folders, ":"), err);
}

const struct value_type plugin_dir_value = { read_plugin_dir, show_text };

/* Not a choice, since names of plugins have one case. */
static int read_scheduler_type(const struct assignment *assignment, struct error *err)
{
	struct config *config = assignment->target;

	config->scheduler.backfill = text_equal(assignment->value, "sched/backfill");
	if (!config->scheduler.backfill && !text_equal(assignment->value, "sched/builtin"))
		return error_set(err, EINVAL, "expected sched/backfill or sched/builtin");
	return 0;
}

const struct value_type scheduler_type_value = { read_scheduler_type, NULL };

static int read_mail_program(const struct assignment *assignment, struct error *err)
{
	static const char other[] = "/usr/bin/mail";

	if (assignment->value == assignment->key->fallback && access(assignment->value, X_OK) < 0 &&
	    access(other, X_OK) == 0)
		return value_store_text(assignment, strdup(other), err);
	return path_value.read(assignment, err);
}

const struct value_type mail_program_value = { read_mail_program, show_text };

static int read_licenses(const struct assignment *assignment, struct error *err)
{
	struct config *config = assignment->target;
	AUTO_FREE char *text = strdup(assignment->value);

	if (!text)
		return error_code(err, ENOMEM);
	for (char *at = text; (at = strchr(at, ';'));)
		*at = ',';
	if (tres_list_parse(&config->licenses, text, err) < 0)
		return -1;
	VEC_FOREACH (license, &config->licenses.all)
		if (license->type || strpbrk(license->name, "* \t"))
			return error_set(err, EINVAL, "expected NAME[:COUNT], joined by commas");
	return 0;
}

const struct value_type licenses_value = { read_licenses, NULL };

static int read_resource_limits(const struct assignment *assignment, struct error *err)
{
	static const char known[] =
		"ALL,NONE,AS,CORE,CPU,DATA,FSIZE,MEMLOCK,NOFILE,NPROC,RSS,STACK";
	SCOPED(strings) names = { 0 };

	if (strings_split(&names, assignment->value, ", \t") < 0)
		return error_code(err, ENOMEM);
	VEC_FOREACH (name, &names) {
		const char *bare = text_or(text_after_nocase(*name, "RLIMIT_"), *name);

		memmove(*name, bare, strlen(bare) + 1);
		for (char *at = *name; *at; at++)
			*at = *at >= 'a' && *at <= 'z' ? (char)(*at - 'a' + 'A') : *at;
		if (!text_list_has(known, *name))
			return error_set(err, EINVAL, "expected any of %s", known);
	}
	return value_store_text(assignment, strings_join(&names, ","), err);
}

/* PropagateResourceLimits is ALL by default, unless there are exceptions. */
static void show_resource_limits(struct buffer *out, const struct key *key, const void *target)
{
	const struct config *config = target;

	if (key_member(key, config) == &config->propagate_limits && !config->propagate_limits &&
	    !config_written(config, "PropagateResourceLimitsExcept"))
		buffer_puts(out, "ALL");
	else
		show_text(out, key, config);
}

const struct value_type resource_limits_value = { read_resource_limits, show_resource_limits };

static int read_idle_exit(const struct assignment *assignment, struct error *err)
{
	if (!assignment->loader->config->source.home)
		return error_set(err, EINVAL, "only a personal cluster exits when idle: remove it");
	return number_value.read(assignment, err);
}

static void show_idle_exit(struct buffer *out, const struct key *key, const void *target)
{
	if (((const struct config *)target)->source.home)
		show_number(out, key, target);
}

const struct value_type idle_exit_value = { read_idle_exit, show_idle_exit };

/* AccountingStoreJobComment=YES is the old way to write AccountingStoreFlags=job_comment. */
static int read_job_comment(const struct assignment *assignment, struct error *err)
{
	struct config *config = assignment->target;
	char **flags =
		&config->written[key_find(global_keys, "AccountingStoreFlags") - global_keys];
	const struct key answer = { .size = sizeof(bool) };
	bool wanted = false;

	if (yes_no_value.read(&(struct assignment){ .key = &answer,
						    .value = assignment->value,
						    .target = &wanted },
			      err) < 0)
		return -1;
	place_note(
		&config->notes, assignment->place,
		"AccountingStoreJobComment is obsolete: YES is read as AccountingStoreFlags=job_comment");
	if (!wanted || text_list_has(*flags, "job_comment"))
		return 0;
	free(EXCHANGE(*flags,
		      text_format("%s%sjob_comment", text_or(*flags, ""), *flags ? "," : "")));
	return *flags ? 0 : error_code(err, ENOMEM);
}

const struct value_type job_comment_value = { read_job_comment, NULL };

static int read_tres_names(const struct assignment *assignment, struct error *err)
{
	SCOPED(strings) names = { 0 };

	if (strings_split(&names, assignment->value, ",") < 0)
		return error_code(err, ENOMEM);
	VEC_FOREACH (name, &names)
		if (!tres_name_is_valid(*name))
			return error_set(
				err, EINVAL,
				"expected names such as gres/gpu,gres/gpu:a100,license/matlab");
	return text_value.read(assignment, err);
}

const struct value_type tres_names_value = { read_tres_names, NULL };

static int read_job_submit(const struct assignment *assignment, struct error *err)
{
	struct strings *types = key_member(assignment->key, assignment->target);
	SCOPED(strings) words = { 0 };

	strings_clear(types);
	if (strings_split(&words, assignment->value, ",") < 0)
		return error_code(err, ENOMEM);
	VEC_FOREACH (word, &words) {
		const char *name = text_after(*word, "job_submit/") ?: *word;
		AUTO_FREE char *type = text_format("job_submit/%s", name);

		if (!is_plugin_name(name))
			return error_set(err, EINVAL,
					 "expected names of plugins, joined by commas");
		if (!type || strings_add(types, type) < 0)
			return error_code(err, ENOMEM);
	}
	return 0;
}

const struct value_type job_submit_value = { read_job_submit, NULL };

static int read_mpi(const struct assignment *assignment, struct error *err)
{
	const char *name = mpi_name_of(assignment->value);

	if (!name)
		return error_set(err, EINVAL, "expected none, pmi2, pmix or the name of a plugin");
	return value_store_text(assignment, strdup(name), err);
}

const struct value_type mpi_value = { read_mpi, NULL };

/* "30", or a list such as "task=30,energy=0". */
static int read_sample_interval(const struct assignment *assignment, struct error *err)
{
	const char *task = strcasestr(assignment->value, "task=");
	const char *cursor = task ? task + strlen("task=") : assignment->value;
	uint64_t interval_s = 30;

	if ((task || !strchr(cursor, '=')) &&
	    (!text_scan_number(&cursor, NO_VAL16, &interval_s) || (*cursor && *cursor != ',')))
		return error_set(err, EINVAL, "expected seconds, such as 30 or task=30");
	key_set_number(assignment->key, assignment->target, interval_s);
	return 0;
}

const struct value_type sample_interval_value = { read_sample_interval, NULL };

static int read_programs(const struct assignment *assignment, struct error *err)
{
	if (assignment->value[0] != '/')
		return error_set(err, EINVAL, "write the path in full, from the root");
	if (strings_add(key_member(assignment->key, assignment->target), assignment->value) < 0)
		return error_code(err, ENOMEM);
	return 0;
}

static void show_programs(struct buffer *out, const struct key *key, const void *target)
{
	AUTO_FREE char *paths = strings_join(key_member(key, target), ",");

	buffer_puts(out, text_or(paths, "(null)"));
}

const struct value_type programs_value = { read_programs, show_programs };

static int read_enforcement(const struct assignment *assignment, struct error *err)
{
	struct config *config = assignment->target;
	struct key strict = *assignment->key;
	struct assignment words = *assignment;

	strict.type = &known_words_value;
	words.key = &strict;
	if (known_words_value.read(&words, err) < 0)
		return -1;
	if (config->accounting.enforce & ENFORCE_SAFE)
		config->accounting.enforce |= ENFORCE_LIMITS;
	if (config->accounting.enforce)
		config->accounting.enforce |= ENFORCE_ASSOCIATIONS;
	return 0;
}

static void show_enforcement(struct buffer *out, const struct key *key, const void *target)
{
	known_words_value.show(out, key, target);
}

const struct value_type enforcement_value = { read_enforcement, show_enforcement };
