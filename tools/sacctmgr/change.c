/* add, modify and delete. Nothing is committed unless every word and every step is good. */
#include "base/text.h"
#include "common/cli.h"
#include "sacctmgr/sacctmgr.h"

/* Each of these takes a library call's result, and returns 1 for a change and 0 for none. */

static int judge_failure(void)
{
	return errno == SLURM_NO_CHANGE_IN_DATA ? 0 : manager_fail();
}

static void say_list(const struct mandate *mandate, const char *title, list_t *names)
{
	if (mandate->manager->quiet)
		return;
	cli_say(" %s", title);
	EACH (char, name, names)
		cli_say("  %s", name);
}

static int report_list(const struct mandate *mandate, const char *title, list_t *result)
{
	AUTO(xlist) names = result;

	if (!names)
		return judge_failure();
	say_list(mandate, title, names);
	return 1;
}

static int report_summary(const struct mandate *mandate, char *result)
{
	AUTO_FREE char *summary = result;

	/* Slurm says this on standard output. */
	if (!summary && errno == ESLURM_INVALID_ACCOUNT && !mandate->manager->quiet) {
		cli_say(" Cannot add the user: %s", spur_last_error().text);
		return -1;
	}
	if (!summary)
		return judge_failure();
	if (!mandate->manager->quiet)
		fputs(summary, stdout);
	return 1;
}

static int report_status(const struct mandate *mandate, const char *title, list_t *names,
			 int status)
{
	if (status < 0)
		return manager_fail();
	say_list(mandate, title, names);
	return 1;
}

static int refuse(const struct mandate *mandate, const char *verb)
{
	return cli_complain(" Spur cannot %s the entity %s", verb, entity_name(mandate->kind));
}

/* Adding */

static int need(list_t *list, const char *what)
{
	return slurm_list_count(list) > 0 ? 0 : cli_complain(" Need name of %s to add.", what);
}

static int add_users(struct mandate *mandate)
{
	slurmdb_add_assoc_cond_t *addition = mandate->addition;

	if (!addition->acct_list && !text_is_empty(mandate->user->default_acct))
		list_add_text(&addition->acct_list, mandate->user->default_acct);
	if (need(addition->user_list, "user") < 0 ||
	    need(addition->acct_list, "account or wckey") < 0)
		return -1;
	return report_summary(
		mandate, slurmdb_users_add_cond(mandate->manager->db, addition, mandate->user));
}

static bool has_qos(struct manager *manager, const char *name)
{
	EACH (slurmdb_qos_rec_t, qos, manager_qoses(manager))
		if (strcasecmp(qos->name, name) == 0)
			return true;
	return false;
}

static int add_qoses(struct mandate *mandate)
{
	AUTO(xlist) added = NULL;
	AUTO(xlist) one = MUST(slurm_list_create(NULL));
	int status = need(mandate->qos_cond->name_list, "qos");

	if (status < 0 || !manager_qoses(mandate->manager))
		return -1;
	slurm_list_append(one, mandate->qos);
	EACH (char, name, mandate->qos_cond->name_list) {
		if (status < 0 || has_qos(mandate->manager, name))
			continue;
		must_replace(&mandate->qos->name, name);
		list_add_text(&added, name);
		status = slurmdb_qos_add(mandate->manager->db, one);
	}
	free(TAKE(mandate->qos->name));
	return added ? report_status(mandate, "Adding QOS(s)", added, status) : 0;
}

static int add_clusters(struct mandate *mandate)
{
	list_t *names = mandate->cluster_cond->cluster_list;
	slurmdb_cluster_rec_t cluster = { .root_assoc = &mandate->addition->assoc };
	AUTO(xlist) one = MUST(slurm_list_create(NULL));
	int status = need(names, "cluster");

	if (status < 0)
		return -1;
	slurm_list_append(one, &cluster);
	EACH (char, name, names) {
		cluster.name = name;
		status = status < 0 ? status : slurmdb_clusters_add(mandate->manager->db, one);
	}
	return report_status(mandate, "Adding Cluster(s)", names, status);
}

static int add_coordinators(struct mandate *mandate)
{
	const slurmdb_assoc_cond_t *cond = mandate->assoc_cond;

	if (need(cond->user_list, "user") < 0 || need(cond->acct_list, "account") < 0)
		return -1;
	return report_status(
		mandate, "Adding Coordinator User(s)", cond->user_list,
		slurmdb_coord_add(mandate->manager->db, cond->acct_list, &mandate->user_cond));
}

int mandate_add(struct mandate *mandate)
{
	switch (mandate->kind) {
	case KIND_ACCOUNT:
		if (need(mandate->addition->acct_list, "account") < 0)
			return -1;
		return report_summary(mandate, slurmdb_accounts_add_cond(mandate->manager->db,
									 mandate->addition,
									 mandate->account));
	case KIND_USER:
		return add_users(mandate);
	case KIND_QOS:
		return add_qoses(mandate);
	case KIND_CLUSTER:
		return add_clusters(mandate);
	case KIND_COORDINATOR:
		return add_coordinators(mandate);
	default:
		return refuse(mandate, "add");
	}
}

/* Changing */

/*
 * Turns conditions on accounts or users into the names that associations are chosen by, and makes
 * sure that a command about users touches no account. Returns 0 if nothing matches.
 */
static int aim_at_assocs(struct mandate *mandate)
{
	slurmdb_assoc_cond_t *cond = mandate->assoc_cond;
	bool by_user = mandate->user_cond.admin_level || mandate->user_cond.def_acct_list;

	if (mandate->kind == KIND_USER && !cond->user_list)
		cond->user_list = MUST(slurm_list_create(free));
	if (!by_user && !mandate->account_cond.description_list &&
	    !mandate->account_cond.organization_list)
		return 1;

	list_t **names = by_user ? &cond->user_list : &cond->acct_list;
	AUTO(xlist) found =
		by_user ? slurmdb_users_get(mandate->manager->db, &mandate->user_cond) :
			  slurmdb_accounts_get(mandate->manager->db, &mandate->account_cond);

	if (!found)
		return manager_fail();
	slurm_list_destroy(TAKE(*names));
	EACH (void, rec, found)
		list_add_text(names, by_user ? ((slurmdb_user_rec_t *)rec)->name :
					       ((slurmdb_account_rec_t *)rec)->name);
	return *names != NULL;
}

static int modify_assocs(struct mandate *mandate)
{
	int status = aim_at_assocs(mandate);

	if (status <= 0)
		return status;
	return report_list(mandate,
			   mandate->kind == KIND_USER ? "Modified user associations..." :
							"Modified account associations...",
			   slurmdb_associations_modify(mandate->manager->db, mandate->assoc_cond,
						       &mandate->addition->assoc));
}

static int modify_own_record(struct mandate *mandate)
{
	void *db = mandate->manager->db;
	slurmdb_cluster_rec_t cluster = { .root_assoc = &mandate->addition->assoc };

	if (mandate->kind == KIND_CLUSTER)
		return report_list(mandate, "Modified cluster defaults for associations...",
				   slurmdb_clusters_modify(db, mandate->cluster_cond, &cluster));
	if (mandate->touched & 1 << OF_ACCOUNT)
		return report_list(
			mandate, "Modified accounts...",
			slurmdb_accounts_modify(db, &mandate->account_cond, mandate->account));
	if (mandate->touched & 1 << OF_USER)
		return report_list(mandate, "Modified users...",
				   slurmdb_users_modify(db, &mandate->user_cond, mandate->user));
	if (mandate->touched & 1 << OF_QOS)
		return report_list(mandate, "Modified qos...",
				   slurmdb_qos_modify(db, mandate->qos_cond, mandate->qos));
	return 0;
}

int mandate_modify(struct mandate *mandate)
{
	bool with_assocs = mandate->kind != KIND_CLUSTER && (mandate->touched & 1 << OF_ASSOC);
	/* First, since the rest may change what the conditions choose. */
	int assocs = with_assocs ? modify_assocs(mandate) : 0;

	return assocs < 0 || (with_assocs && !mandate->assoc_cond->user_list &&
			      mandate->kind == KIND_USER) ?
		       assocs :
		       assocs | modify_own_record(mandate);
}

/* Deleting */

static int delete_assocs(struct mandate *mandate)
{
	int status = aim_at_assocs(mandate);

	if (status <= 0)
		return status;
	return report_list(mandate, "Deleting associations...",
			   slurmdb_associations_remove(mandate->manager->db, mandate->assoc_cond));
}

static int mandate_delete(struct mandate *mandate)
{
	const slurmdb_assoc_cond_t *cond = mandate->assoc_cond;
	void *db = mandate->manager->db;

	switch (mandate->kind) {
	case KIND_ACCOUNT:
		if (cond->user_list || cond->partition_list)
			return delete_assocs(mandate);
		return report_list(mandate, "Deleting accounts...",
				   slurmdb_accounts_remove(db, &mandate->account_cond));
	case KIND_USER:
		if (cond->acct_list || cond->partition_list || cond->id_list || cond->qos_list ||
		    cond->def_qos_id_list)
			return delete_assocs(mandate);
		return report_list(mandate, "Deleting users...",
				   slurmdb_users_remove(db, &mandate->user_cond));
	case KIND_QOS:
		return report_list(mandate, "Deleting QOS(s)...",
				   slurmdb_qos_remove(db, mandate->qos_cond));
	case KIND_COORDINATOR:
		if (!cond->acct_list && !cond->user_list)
			return cli_complain(" Name the coordinators' users or accounts");
		return report_list(mandate, "Removed Coordinators (sub accounts not listed)...",
				   slurmdb_coord_remove(db, cond->acct_list, &mandate->user_cond));
	default:
		return refuse(mandate, "delete");
	}
}

/* The verbs */

static int conclude(struct manager *manager, int status, const char *nothing)
{
	if (status == 0)
		cli_say(" %s", nothing);
	return status > 0 ? manager_commit(manager) : -1;
}

/* Words go to `read` or, between "set" and "where", are settings. */
static int read_mandate(struct mandate *mandate, const struct sentence *sentence, bool may_set,
			int (*read)(struct mandate *mandate, const struct word *word))
{
	bool sets = false;

	for (const struct word *word = sentence->items + 1;
	     word < sentence->items + sentence->count; word++) {
		if (word_is(word, "set", 3) && !may_set)
			return cli_complain(" 'set' has no meaning in this command");
		if (word_is(word, "set where", 5))
			sets = word_is(word, "set", 3) && read == mandate_read_condition;
		else if ((sets ? mandate_read_setting : read)(mandate, word) < 0)
			return -1;
	}
	return 0;
}

int sacctmgr_add(struct manager *manager, const struct sentence *sentence)
{
	enum entity_kind kind;

	if (entity_parse(sentence, "add", &kind) < 0)
		return -1;

	SCOPED(mandate) mandate = mandate_new(manager, kind);

	if (read_mandate(&mandate, sentence, true, mandate_read_addition) < 0)
		return -1;
	return conclude(manager, mandate_add(&mandate), "Nothing new added.");
}

int sacctmgr_modify(struct manager *manager, const struct sentence *sentence)
{
	enum entity_kind kind;

	if (entity_parse(sentence, "modify", &kind) < 0)
		return -1;

	SCOPED(mandate) mandate = mandate_new(manager, kind);

	if (kind != KIND_ACCOUNT && kind != KIND_USER && kind != KIND_QOS && kind != KIND_CLUSTER)
		return refuse(&mandate, "modify");
	if (read_mandate(&mandate, sentence, true, mandate_read_condition) < 0)
		return -1;
	if (!mandate.touched)
		return cli_complain(
			" You didn't give me anything to set: put 'set' before the settings");
	return conclude(manager, mandate_modify(&mandate), "Nothing modified");
}

int sacctmgr_delete(struct manager *manager, const struct sentence *sentence)
{
	enum entity_kind kind;

	if (entity_parse(sentence, "delete", &kind) < 0)
		return -1;

	SCOPED(mandate) mandate = mandate_new(manager, kind);

	if (read_mandate(&mandate, sentence, false, mandate_read_condition) < 0)
		return -1;
	if (mandate.conditions == 0)
		return cli_complain(" No conditions given to remove, not executing.");
	return conclude(manager, mandate_delete(&mandate), "Nothing deleted");
}
