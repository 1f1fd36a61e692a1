/* dump: the QOS and the tree of associations, as a file that `load` and Slurm read. */
#include "base/text.h"
#include "common/cli.h"
#include "sacctmgr/sacctmgr.h"

/* Settings in the order that Slurm writes them. A quote marks those whose values it quotes. */
static const char qos_keys[] =
	"'Description 'Flags GraceTime GrpJobs GrpJobsAccrue GrpSubmitJobs GrpTRES GrpTRESMins "
	"GrpTRESRunMins GrpWall LimitFactor MaxJobsPerAccount MaxJobsPerUser MaxJobsAccruePerAccount "
	"MaxJobsAccruePerUser MaxSubmitJobsPerAccount MaxSubmitJobsPerUser MaxTRESMinsPerJob "
	"MaxTRESPerAccount MaxTRESPerJob MaxTRESPerNode MaxTRESPerUser MaxTRESRunMinsPerAccount "
	"MaxTRESRunMinsPerUser MaxWallDurationPerJob MinPrioThreshold MinTRESPerJob 'Preempt "
	"'PreemptMode PreemptExemptTime Priority UsageFactor UsageThreshold";
static const char assoc_keys[] =
	"'Partition 'Description 'Organization 'DefaultAccount 'AdminLevel 'Coordinator 'Comment "
	"'DefaultQOS Fairshare GrpTRESMins GrpTRESRunMins GrpTRES GrpJobs GrpJobsAccrue GrpSubmitJobs "
	"GrpWall MaxTRESMinsPerJob MaxTRESRunMins MaxTRESPerJob MaxTRESPerNode MaxJobs MaxJobsAccrue "
	"MaxSubmitJobs MaxWallDurationPerJob MinPrioThreshold Priority 'QOS";

struct dump {
	struct manager *manager;
	list_t *clusters, *account_list, *user_list, *assoc_list;
	const slurmdb_cluster_rec_t *cluster;
	struct pointers accounts, users; /* by name */
	struct pointers assocs;		 /* each parent before its children */
	struct buffer out;
};

static void dump_clear(struct dump *dump)
{
	list_t *lists[] = { dump->clusters, dump->account_list, dump->user_list, dump->assoc_list };

	ARRAY_FOREACH (list, lists)
		slurm_list_destroy(*list);
	pointers_clear(&dump->accounts);
	pointers_clear(&dump->users);
	pointers_clear(&dump->assocs);
	buffer_clear(&dump->out);
}

static void put_setting(struct dump *dump, const struct row *row, const char *key)
{
	bool is_quoted = *key == '\'';
	const struct property *property =
		property_find(&record_properties, row_sources(row), key + is_quoted, true);
	SCOPED(buffer) value = { 0 };

	if (property)
		property_put(&value, dump->manager, property, row, true);
	if (value.size == 0)
		return;

	const char *quote = strchr(value.data, '\'')		 ? "\"" :
			    is_quoted || strchr(value.data, ':') ? "'" :
								   "";

	buffer_printf(&dump->out, ":%s=%s%s%s", key + is_quoted, quote, value.data, quote);
}

static void put_line(struct dump *dump, const char *title, const char *name, struct row row)
{
	SCOPED(strings) keys = { 0 };

	must_succeed(strings_split(&keys, row.of[OF_QOS] ? qos_keys : assoc_keys, " "));
	buffer_printf(&dump->out, "%s - '%s'", title, name);
	VEC_FOREACH (key, &keys)
		put_setting(dump, &row, *key);
	buffer_putc(&dump->out, '\n');
}

static int compare_with_account(const void *name, const void *item)
{
	return strcmp(name, (*(slurmdb_account_rec_t *const *)item)->name);
}

static int compare_with_user(const void *name, const void *item)
{
	return strcmp(name, (*(slurmdb_user_rec_t *const *)item)->name);
}

static void *find(const struct pointers *all, const char *name,
		  int (*compare)(const void *, const void *))
{
	void **place = bsearch(name, all->items, all->count, sizeof(*place), compare);

	return place ? *place : NULL;
}

static void put_assoc(struct dump *dump, slurmdb_assoc_rec_t *assoc)
{
	struct row row = { .of[OF_ASSOC] = assoc };

	if (assoc->user)
		row.of[OF_USER] = find(&dump->users, assoc->user, compare_with_user);
	else
		row.of[OF_ACCOUNT] = find(&dump->accounts, assoc->acct, compare_with_account);
	put_line(dump, assoc->user ? "User" : "Account", text_or(assoc->user, assoc->acct), row);
}

static void put_children(struct dump *dump, uint32_t index)
{
	const slurmdb_assoc_rec_t *parent = dump->assocs.items[index];
	size_t count = 0;

	while (!parent->user && ++index < dump->assocs.count) {
		slurmdb_assoc_rec_t *assoc = dump->assocs.items[index];

		if (!text_after(assoc->lineage, parent->lineage))
			return;
		if (assoc->parent_id != parent->id)
			continue;
		if (count++ == 0)
			buffer_printf(&dump->out, "Parent - '%s'\n", parent->acct);
		put_assoc(dump, assoc);
	}
}

static int fetch(struct dump *dump)
{
	void *db = dump->manager->db;
	slurmdb_assoc_cond_t own_values = { .flags = ASSOC_COND_FLAG_WOPL |
						     ASSOC_COND_FLAG_RAW_QOS };

	if (!(dump->clusters = slurmdb_clusters_get(db, NULL)) ||
	    !(dump->account_list = slurmdb_accounts_get(db, NULL)) ||
	    !(dump->user_list =
		      slurmdb_users_get(db, &(slurmdb_user_cond_t){ .with_coords = 1 })) ||
	    !(dump->assoc_list = slurmdb_associations_get(db, &own_values)))
		return manager_fail();
	EACH (slurmdb_cluster_rec_t, cluster, dump->clusters)
		dump->cluster = cluster;
	dump->accounts = pointers_of(dump->account_list);
	dump->users = pointers_of(dump->user_list);
	dump->assocs = pointers_of(dump->assoc_list);
	return manager_tres(dump->manager) && manager_qoses(dump->manager) ? 0 : -1;
}

static int write_out(const struct buffer *text, const char *path)
{
	FILE *file = fopen(path, "we");
	bool is_written = file && !text->failed && fwrite(text->data, text->size, 1, file) == 1;

	if (!file || fclose(file) != 0 || !is_written)
		return cli_complain(" Cannot write %s: %s", path, strerror(errno));
	return 0;
}

int sacctmgr_dump(struct manager *manager, const struct sentence *sentence)
{
	SCOPED(dump) dump = { manager };
	const char *path = NULL;

	if (fetch(&dump) < 0)
		return -1;

	const slurmdb_cluster_rec_t *cluster = dump.cluster;
	AUTO_FREE char *usual_path = MUST(text_format("%s.cfg", cluster->name));

	VEC_FOREACH (word, sentence) {
		if (word->value && names_begin("File", word->key, 1))
			path = word->value;
		else if (word->value && !names_begin("Cluster", word->key, 1))
			return cli_complain(" Unknown option '%s'", word->key);
		else if (strcasecmp(text_or(word->value, word->key), cluster->name) != 0)
			return cli_complain(" Cluster %s doesn't exist: this one is %s",
					    text_or(word->value, word->key), cluster->name);
	}
	buffer_puts(&dump.out, "# Read this file back with `sacctmgr load`. See sacctmgr(1).\n");
	EACH (slurmdb_qos_rec_t, qos, manager->qoses)
		put_line(&dump, "QOS", qos->name, (struct row){ .of[OF_QOS] = qos });
	put_line(&dump, "Cluster", cluster->name,
		 (struct row){ .of[OF_ASSOC] = dump.assocs.count ? dump.assocs.items[0] : NULL });
	for (uint32_t i = 0; i < dump.assocs.count; i++)
		put_children(&dump, i);
	return write_out(&dump.out, text_or(path, usual_path));
}
