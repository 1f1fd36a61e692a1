#include "agent/environment.h"

#include <inttypes.h>
#include <slurm/spur.h>

#include "base/file.h"
#include "base/text.h"
#include "model/job_env.h"

void mark_put(struct buffer *block, const struct spool *spool, const struct spool_entry *entry)
{
	buffer_printf(block, JOB_ENV_MARK "=%" PRIx64 ".%u.%u.%x%c", spool->epoch,
		      entry->run.job_id, entry->run.restart_count, entry->step_id, '\0');
}

void variables_index(struct variables *variables, const struct buffer *block)
{
	must_succeed(block->failed ? -1 : 0);
	VARIABLES_FOREACH (variable, buffer_span(block))
		VEC_MUST_ADD(variables, (char *)variable);
	VEC_MUST_ADD(variables, NULL);
}

static void read_limit(struct inheritance *inheritance, const char *assignment)
{
	static const struct {
		const char *name;
		int resource;
	} limits[] = {
		{ "AS=", RLIMIT_AS },	      { "CORE=", RLIMIT_CORE },
		{ "CPU=", RLIMIT_CPU },	      { "DATA=", RLIMIT_DATA },
		{ "FSIZE=", RLIMIT_FSIZE },   { "MEMLOCK=", RLIMIT_MEMLOCK },
		{ "NOFILE=", RLIMIT_NOFILE }, { "NPROC=", RLIMIT_NPROC },
		{ "RSS=", RLIMIT_RSS },	      { "STACK=", RLIMIT_STACK },
	};

	ARRAY_FOREACH (limit, limits) {
		const char *value = text_after(assignment, limit->name);
		uint64_t number;

		/* A "U" says that the user asked for it with --propagate. */
		if (value && text_to_number(value + (*value == 'U'), UINT64_MAX, &number)) {
			inheritance->limits_given |= 1U << limit->resource;
			inheritance->soft_limits[limit->resource] = number;
		}
	}
}

static bool read_integer(const char *text, int base, long *number)
{
	char *end = NULL;

	if (text)
		*number = strtol(text, &end, base);
	return end != text && !*end;
}

void inheritance_read(struct inheritance *inheritance, struct span block)
{
	VARIABLES_FOREACH (variable, block) {
		const char *rest = text_after(variable, "SLURM_");
		long number;

		if (!rest)
			continue;
		if (read_integer(text_after(rest, "UMASK="), 8, &number))
			inheritance->umask = number & 0777;
		else if ((rest = text_after(rest, "RLIMIT_")))
			read_limit(inheritance, rest);
	}
}

void login_put_basics(struct buffer *block, const struct user *user)
{
	const char *const basics[][2] = {
		{ "HOME", user->home },
		{ "LOGNAME", user->name },
		{ "PATH", "/usr/local/bin:/usr/bin:/bin" },
		{ "SHELL", text_or(user->shell, "/bin/sh") },
		{ "USER", user->name },
	};

	ARRAY_FOREACH (basic, basics)
		buffer_printf(block, "%s=%s%c", (*basic)[0], (*basic)[1], '\0');
}

static void read_login(struct buffer *login, int fd, const struct user *user)
{
	static const char marker[] = LOGIN_MARKER "\n";
	const char *found = NULL;

	if (lseek(fd, 0, SEEK_SET) == 0 &&
	    file_read_all(fd, SPUR_MAX_ENVIRONMENT_SIZE, login) == 0 && login->size > 0)
		found = memmem(login->data, login->size, marker, strlen(marker));
	buffer_drop(login, found ? found - login->data + strlen(marker) : login->size);
	if (!found)
		login_put_basics(login, user);
}

static int compare_names(const void *a, const void *b)
{
	const char *first = *(char *const *)a, *second = *(char *const *)b;
	size_t first_length = strcspn(first, "="), second_length = strcspn(second, "=");

	return first_length == second_length ? memcmp(first, second, first_length) :
					       COMPARE(first_length, second_length);
}

void login_merge(struct buffer *block, int login_output, const struct user *user,
		 struct span submitted)
{
	SCOPED(buffer) login = { 0 };
	SCOPED_VEC(const char *) taken = { 0 };

	/* These describe the shell that was asked, and not the job's. */
	VEC_MUST_ADD(&taken, "_");
	VEC_MUST_ADD(&taken, "PWD");
	VEC_MUST_ADD(&taken, "SHLVL");
	VARIABLES_FOREACH (variable, submitted) {
		VEC_MUST_ADD(&taken, variable);
		buffer_append(block, variable, strlen(variable) + 1);
	}
	VEC_SORT(&taken, compare_names);

	read_login(&login, login_output, user);
	VARIABLES_FOREACH (variable, buffer_span(&login))
		if (!bsearch(&variable, taken.items, taken.count, sizeof(*taken.items),
			     compare_names))
			buffer_append(block, variable, strlen(variable) + 1);
	must_succeed(block->failed ? -1 : 0);
}
