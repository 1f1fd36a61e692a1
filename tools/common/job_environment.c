#include "common/job_environment.h"

#include <slurm/spur.h>
#include <strings.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include "base/cleanup.h"
#include "base/text.h"

void environment_set(struct strings *environment, const char *name, const char *value)
{
	VEC_MUST_ADD(environment, MUST(value ? text_format("%s=%s", name, value) : strdup(name)));
}

static int compare_names(const char *a, const char *b)
{
	while (*a == *b && *a && *a != '=')
		a++, b++;
	return COMPARE(*a == '=' ? 0 : (unsigned char)*a, *b == '=' ? 0 : (unsigned char)*b);
}

struct change {
	char *text;
	uint32_t order;
};

static int compare_changes(const void *a, const void *b)
{
	const struct change *first = a, *second = b;

	return compare_names(first->text, second->text) ?: COMPARE(first->order, second->order);
}

void environment_settle(struct strings *environment)
{
	uint32_t count = TAKE(environment->count);
	AUTO_FREE struct change *changes = MUST_NEW_ARRAY(struct change, count);

	for (uint32_t i = 0; i < count; i++)
		changes[i] = (struct change){ environment->items[i], i };
	qsort(changes, count, sizeof(*changes), compare_changes);
	for (uint32_t i = 0; i < count; i++) {
		char *text = changes[i].text;

		if (strchr(text, '=') &&
		    (i + 1 == count || compare_names(text, changes[i + 1].text)))
			environment->items[environment->count++] = text;
		else
			free(text);
	}
}

/* Splits at commas, except between quotes, which stay in the value as they do in Slurm. */
static struct strings split_export(const char *text)
{
	struct strings items = { 0 };

	while (*text) {
		const char *end = text;

		for (; *end && *end != ','; end++)
			if (strchr("'\"", *end) && strchr(end + 1, *end))
				end = strchr(end + 1, *end);
		if (end > text)
			must_succeed(strings_add_part(&items, text, end - text));
		text = end + (*end == ',');
	}
	return items;
}

static bool has_word(const struct strings *items, const char *word)
{
	VEC_FOREACH (item, items)
		if (strcasecmp(*item, word) == 0)
			return true;
	return false;
}

int job_environment_add_exported(struct job_options *options, struct strings *environment)
{
	SCOPED(strings) items = split_export(text_or(options->export, "ALL"));
	bool all = has_word(&items, "ALL");

	for (char **variable = environ; *variable; variable++)
		if (all || text_after(*variable, "SLURM_"))
			must_succeed(strings_add(environment, *variable));
	VEC_FOREACH (item, &items) {
		if (**item == '=')
			return job_options_fail(options, "--export: \"%s\" names no variable",
						*item);
		if (strchr(*item, '='))
			must_succeed(strings_add(environment, *item));
		else if (getenv(*item))
			environment_set(environment, *item, getenv(*item));
	}
	return 0;
}

bool job_environment_wants_login(const struct job_options *options)
{
	const char *export = text_or(options->export, "ALL");

	return strcasecmp(export, "ALL") != 0 && strcasecmp(export, "NIL") != 0;
}

static const struct limit {
	const char *name;
	int resource;
} limits[] = {
	{ "AS", RLIMIT_AS },	     { "CORE", RLIMIT_CORE },	{ "CPU", RLIMIT_CPU },
	{ "DATA", RLIMIT_DATA },     { "FSIZE", RLIMIT_FSIZE }, { "MEMLOCK", RLIMIT_MEMLOCK },
	{ "NOFILE", RLIMIT_NOFILE }, { "NPROC", RLIMIT_NPROC }, { "RSS", RLIMIT_RSS },
	{ "STACK", RLIMIT_STACK },
};

/* A bit for each row of `limits` that a name stands for, or -1 if it is no name. */
static int limits_named(const char *name)
{
	name = text_after_nocase(name, "RLIMIT_") ?: name;
	if (strcasecmp(name, "ALL") == 0)
		return (1 << ARRAY_SIZE(limits)) - 1;
	ARRAY_FOREACH (limit, limits)
		if (strcasecmp(name, limit->name) == 0)
			return 1 << (limit - limits);
	return strcasecmp(name, "NONE") == 0 ? 0 : -1;
}

static int limits_listed(struct job_options *options, const char *list)
{
	SCOPED(strings) names = { 0 };
	int chosen = 0;

	must_succeed(strings_split(&names, list, ","));
	VEC_FOREACH (name, &names) {
		if (limits_named(*name) < 0)
			return job_options_fail(options, "--propagate=%s is not valid.", list);
		chosen |= limits_named(*name);
	}
	return chosen;
}

static int limits_configured(struct job_options *options)
{
	AUTO_FREE char *wanted = spur_local_setting("PropagateResourceLimits");

	if (wanted && !text_equal(wanted, "(null)"))
		return limits_listed(options, wanted);

	AUTO_FREE char *unwanted = wanted ? spur_local_setting("PropagateResourceLimitsExcept") :
					    NULL;

	if (!unwanted)
		return job_options_fail(options, "%s", spur_last_error().text);
	return limits_named("ALL") &
	       ~(text_equal(unwanted, "(null)") ? 0 : limits_listed(options, unwanted));
}

int job_environment_add_limits(struct job_options *options, struct strings *environment)
{
	int chosen = options->propagate ? limits_listed(options, options->propagate) :
					  limits_configured(options);
	mode_t mask = umask(0);

	umask(mask);
	if (chosen < 0)
		return -1;
	if (!getenv("SLURM_UMASK"))
		VEC_MUST_ADD(environment, MUST(text_format("SLURM_UMASK=%04o", mask)));
	ARRAY_FOREACH (limit, limits) {
		struct rlimit value;

		if (chosen & 1 << (limit - limits) && getrlimit(limit->resource, &value) == 0)
			VEC_MUST_ADD(environment,
				     MUST(text_format("SLURM_RLIMIT_%s=%s%ju", limit->name,
						      options->propagate ? "U" : "",
						      (uintmax_t)value.rlim_cur)));
	}
	return 0;
}

void job_environment_add_submission(const struct job_options *options, struct strings *environment)
{
	static const char *const open_modes[] = {
		[OPEN_MODE_APPEND] = "a", [OPEN_MODE_TRUNCATE] = "t"
	};
	uint8_t open_mode = options->desc.open_mode;
	AUTO_FREE char *folder = getcwd(NULL, 0);
	struct utsname host;
	const char *const variables[][2] = {
		{ "SLURM_SUBMIT_DIR", folder },
		{ "SLURM_SUBMIT_HOST", uname(&host) == 0 ? host.nodename : NULL },
		{ "SLURM_EXPORT_ENV", options->export },
		{ "SLURM_GPU_BIND", options->gpu_bind },
		{ "SLURM_HINT", options->hint },
		{ "SLURM_MEM_BIND", options->mem_bind },
		{ "SLURM_OPEN_MODE",
		  open_mode < ARRAY_SIZE(open_modes) ? open_modes[open_mode] : NULL },
		{ "SLURM_TRES_BIND", options->tres_bind },
	};

	ARRAY_FOREACH (variable, variables)
		if ((*variable)[1])
			environment_set(environment, (*variable)[0], (*variable)[1]);
}

void allow_many_files(void)
{
	struct rlimit files;

	if (getrlimit(RLIMIT_NOFILE, &files) == 0)
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){ files.rlim_max, files.rlim_max });
}
