/* Adding up the runs of a period, in memory that grows with users and accounts alone. */
#include <ctype.h>
#include <slurm/slurmdb.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "common/cli.h"
#include "sacct/stint_row.h"
#include "sreport/sreport.h"

#define ROOT_ACCOUNT "root"

/* The cluster */

static int choose_tres(struct sreport *sreport, const struct strings *known)
{
	bool wants_all = strcasecmp(text_or(sreport->tres_list, ""), "all") == 0;

	if (!wants_all)
		must_succeed(
			strings_split(&sreport->tres, text_or(sreport->tres_list, "cpu"), ","));
	for (size_t i = 0; wants_all && i < known->count; i++)
		must_succeed(strings_add(&sreport->tres, known->items[i]));
	VEC_FOREACH (name, &sreport->tres) {
		for (char *next = *name; *next && *next != '/'; next++)
			*next = (char)tolower((unsigned char)*next);
		if (!strings_contain(known, *name))
			return cli_error("%s is not a TRES that this cluster counts", *name);
	}
	if (sreport->tres.count == 0 || sreport->tres.count > MOST_TRES)
		return cli_error("name from 1 to %d TRES", MOST_TRES);
	return 0;
}

static int survey_tres(struct sreport *sreport, void *connection)
{
	list_t *list = slurmdb_tres_get(connection, &(slurmdb_tres_cond_t){ 0 });
	SCOPED(strings) known = { 0 };

	if (!list)
		return history_failure();
	for (slurmdb_tres_rec_t *tres; (tres = slurm_list_pop(list));) {
		VEC_MUST_ADD(&known, MUST(text_format("%s%s%s", tres->type,
						      text_is_empty(tres->name) ? "" : "/",
						      text_or(tres->name, ""))));
		slurmdb_destroy_tres_rec(tres);
	}
	slurm_list_destroy(list);
	return choose_tres(sreport, &known);
}

static int survey_accounts(struct sreport *sreport, void *connection)
{
	list_t *list = slurmdb_associations_get(connection, &(slurmdb_assoc_cond_t){ 0 });

	if (!list)
		return history_failure();
	for (slurmdb_assoc_rec_t *assoc; (assoc = slurm_list_pop(list));) {
		if (text_is_empty(assoc->user) && !text_is_empty(assoc->parent_acct)) {
			must_succeed(strings_add(&sreport->parents, assoc->acct));
			must_succeed(strings_add(&sreport->parents, assoc->parent_acct));
		}
		slurmdb_destroy_assoc_rec(assoc);
	}
	slurm_list_destroy(list);
	return 0;
}

static int survey_nodes(struct sreport *sreport)
{
	node_info_msg_t *nodes;

	if (slurm_load_node(0, &nodes, SHOW_ALL) < 0)
		return history_failure();
	for (uint32_t i = 0; i < nodes->record_count; i++) {
		SCOPED(tres_items) has = { 0 };

		tres_items_parse(&has, nodes->node_array[i].tres_fmt_str);
		for (size_t tres = 0; tres < sreport->tres.count; tres++)
			sreport->configured[tres] +=
				text_equal(sreport->tres.items[tres], "node") ?
					1 :
					tres_count(has.list.items, sreport->tres.items[tres]);
	}
	slurm_free_node_info_msg(nodes);
	return 0;
}

int sreport_survey(struct sreport *sreport)
{
	void *connection = slurmdb_connection_get(NULL);

	if (!connection || !(sreport->cluster = spur_local_setting("ClusterName")))
		return history_failure();

	bool failed = survey_tres(sreport, connection) < 0 ||
		      survey_accounts(sreport, connection) < 0 || survey_nodes(sreport) < 0;

	slurmdb_connection_close(&connection);
	for (char *next = sreport->accounts.data; next && *next; next++)
		*next = (char)tolower((unsigned char)*next);
	must_succeed(strings_split(&sreport->roots, sreport->accounts.data, ","));
	return failed ? -1 : 0;
}

const char *account_parent(const struct sreport *sreport, const char *account)
{
	for (size_t i = 0; i < sreport->parents.count; i += 2)
		if (text_equal(sreport->parents.items[i], account))
			return sreport->parents.items[i + 1];
	return text_equal(account, ROOT_ACCOUNT) ? NULL : ROOT_ACCOUNT;
}

bool account_is_under(const struct sreport *sreport, const char *account, const char *ancestor)
{
	while (account && !text_equal(account, ancestor))
		account = account_parent(sreport, account);
	return account;
}

/* The runs */

struct gathering {
	const struct sreport *sreport;
	struct map tallies;
};

static int count_run(const spur_run_t *run, void *context)
{
	struct gathering *gathering = context;
	const struct sreport *sreport = gathering->sreport;
	struct tally_key key = { sreport->grouping & BY_USER ? run->user_id : 0,
				 sreport->grouping & BY_SIZE ? run->whole->cpus : 0 };

	if (!run->whole->start_time)
		return 0;
	/* Accounts are always told apart here, since some may have to be left out. */
	snprintf(key.account, sizeof(key.account), "%s", text_or(run->account, ROOT_ACCOUNT));
	for (char *next = key.account; *next; next++)
		*next = (char)tolower((unsigned char)*next);
	if (sreport->grouping & BY_WCKEY)
		snprintf(key.wckey, sizeof(key.wckey), "%s", text_or(run->wckey, "*"));

	struct tally *tally = map_get(&gathering->tallies, &key);

	if (!tally) {
		tally = MUST_NEW(struct tally);
		tally->key = key;
		must_succeed(map_add(&gathering->tallies, tally));
	}
	tally->jobs++;
	for (size_t i = 0; i < sreport->tres.count; i++)
		tally->seconds[i] += run->whole->elapsed_s *
				     tres_count(run->whole->tres, sreport->tres.items[i]);
	return 0;
}

void tally_add(struct tally *sum, const struct tally *more)
{
	sum->jobs += more->jobs;
	for (size_t i = 0; i < MOST_TRES; i++)
		sum->seconds[i] += more->seconds[i];
}

static bool is_wanted(const struct sreport *sreport, const char *account)
{
	VEC_FOREACH (root, &sreport->roots)
		if (account_is_under(sreport, account, *root))
			return true;
	return sreport->roots.count == 0;
}

static int compare_keys(const void *a, const void *b)
{
	const struct tally_key *first = a, *second = b;

	return strcmp(first->account, second->account)		?:
		       strcmp(first->wckey, second->wckey)	?:
		       COMPARE(first->user_id, second->user_id) ?:
								  COMPARE(first->cpus, second->cpus);
}

/* Sorts, and makes one of those that have the same key. */
static void merge(struct tallies *tallies)
{
	uint32_t kept = 0;

	VEC_SORT(tallies, compare_keys);
	VEC_FOREACH (tally, tallies) {
		if (kept && compare_keys(&tallies->items[kept - 1], tally) == 0)
			tally_add(&tallies->items[kept - 1], tally);
		else
			tallies->items[kept++] = *tally;
	}
	tallies->count = kept;
}

int tallies_gather(struct tallies *tallies, const struct sreport *sreport)
{
	struct gathering gathering = { sreport, MAP_BY(struct tally, key) };
	int status = spur_walk_history(&sreport->wanted.filter, count_run, &gathering);

	MAP_FOREACH (struct tally, tally, &gathering.tallies) {
		if (!is_wanted(sreport, tally->key.account))
			continue;
		if (!(sreport->grouping & BY_ACCOUNT))
			*tally->key.account = '\0';
		VEC_MUST_ADD(tallies, *tally);
	}
	map_free_objects(&gathering.tallies);
	merge(tallies);
	return status < 0 ? history_failure() : 0;
}

void tallies_clear(struct tallies *tallies)
{
	vec_release(tallies);
}
