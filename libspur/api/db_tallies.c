#include "api/db_tallies.h"

#include <ctype.h>

#include "base/map.h"
#include "base/text.h"
#include "base/users.h"

list_t *charges_new(struct exchange *exchange)
{
	return exchange_got(exchange, slurm_list_create(slurmdb_destroy_tres_rec));
}

slurmdb_tres_rec_t *charges_find(struct exchange *exchange, list_t *list, uint32_t id)
{
	LIST_EACH (slurmdb_tres_rec_t, tres, list)
		if (tres->id == id)
			return tres;
	VEC_FOREACH (known, &exchange_registry(exchange)->tres) {
		if (known->id != id)
			continue;

		slurmdb_tres_rec_t *tres = export_tres(exchange, known);

		exchange_append(exchange, list, tres, slurmdb_destroy_tres_rec);
		return exchange->failed ? NULL : tres;
	}
	return NULL;
}

void charges_charge(struct exchange *exchange, list_t *list, uint32_t id, uint64_t seconds)
{
	slurmdb_tres_rec_t *tres = charges_find(exchange, list, id);

	if (tres)
		tres->alloc_secs += seconds;
}

void charges_add(struct exchange *exchange, list_t *list, list_t *more)
{
	LIST_EACH (slurmdb_tres_rec_t, tres, more)
		charges_charge(exchange, list, tres->id, tres->alloc_secs);
}

/* Accounts */

static void put_path(struct buffer *out, const struct registry *registry, const char *account)
{
	const struct assoc *assoc = assoc_find(registry, account, NULL, NULL);

	if (!text_equal(account, ROOT_ACCOUNT))
		put_path(out, registry, text_or(assoc ? assoc->parent : NULL, ROOT_ACCOUNT));
	buffer_printf(out, "%s/", account);
}

static char *lower_name(const char *account)
{
	char *name = strdup(text_or(account, ROOT_ACCOUNT));

	for (char *next = name; next && *next; next++)
		*next = (char)tolower((unsigned char)*next);
	return name;
}

char *account_path(struct exchange *exchange, const char *account)
{
	AUTO_FREE char *name = exchange_got(exchange, lower_name(account));
	struct buffer path = { 0 };

	if (name)
		put_path(&path, exchange_registry(exchange), name);
	return exchange_got(exchange, buffer_take_text(&path));
}

size_t account_path_find(const char *path, list_t *accounts)
{
	for (const char *part = path, *slash; (slash = strchr(part, '/')); part = slash + 1)
		LIST_EACH (char, account, accounts)
			if (text_after_nocase(part, account) == slash)
				return slash + 1 - path;
	return 0;
}

/* Tallies */

struct gathering {
	struct exchange *exchange;
	struct tallies *tallies;
	struct map by_key;
};

static struct tally *tally_add(struct gathering *gathering, const struct digest *key,
			       uint32_t user_id, const char *account)
{
	struct exchange *exchange = gathering->exchange;
	struct tally **place = exchange_got(exchange, VEC_PUSH(gathering->tallies));
	struct tally *tally = place ? exchange_got(exchange, malloc(sizeof(*tally))) : NULL;

	if (!tally)
		return NULL;
	*tally = (struct tally){ *key,
				 user_id,
				 exchange_got(exchange, user_name_of(user_id)),
				 exchange_strdup(exchange, account),
				 account_path(exchange, account),
				 charges_new(exchange) };
	exchange_check(exchange, map_add(&gathering->by_key, tally));
	return *place = tally;
}

static int count_run(const spur_run_t *run, void *context)
{
	struct gathering *gathering = context;
	struct exchange *exchange = gathering->exchange;
	AUTO_FREE char *account = lower_name(run->account);
	AUTO_FREE char *name = account ? text_format("%u %s", run->user_id, account) : NULL;

	exchange_got(exchange, name);
	if (!name || !run->whole->start_time)
		return exchange->failed;

	struct digest key = digest_of((struct span){ name, strlen(name) });
	struct tally *tally = map_get(&gathering->by_key, &key) ?:
				      tally_add(gathering, &key, run->user_id, account);

	for (const spur_tres_t *tres = run->whole->tres; tally && tres->name; tres++)
		charges_charge(exchange, tally->tres, tres->id,
			       tres->count * run->whole->elapsed_s);
	return exchange->failed;
}

static int compare_tallies(const void *a, const void *b)
{
	const struct tally *first = *(struct tally *const *)a, *second = *(struct tally *const *)b;

	return strcmp(first->path, second->path) ?: strcmp(first->user, second->user);
}

void tallies_gather(struct exchange *exchange, struct tallies *tallies,
		    spur_history_filter_t filter)
{
	struct gathering gathering = { exchange, tallies, MAP_BY(struct tally, key) };

	filter.flags = SPUR_HISTORY_EVERY_RUN | SPUR_HISTORY_NO_STEPS | SPUR_HISTORY_TRUNCATE |
		       SPUR_HISTORY_USAGE;
	exchange_registry(exchange);
	if (!exchange->failed && spur_walk_history(&filter, count_run, &gathering) < 0)
		exchange_fail_as_last(exchange);
	map_clear(&gathering.by_key);
	if (exchange->failed)
		tallies_clear(tallies);
	VEC_SORT(tallies, compare_tallies);
}

void tallies_clear(struct tallies *tallies)
{
	VEC_FOREACH (each, tallies) {
		struct tally *tally = *each;

		if (!tally)
			continue;
		free(tally->user);
		free(tally->account);
		free(tally->path);
		slurm_list_destroy(tally->tres);
		free(tally);
	}
	vec_release(tallies);
}
