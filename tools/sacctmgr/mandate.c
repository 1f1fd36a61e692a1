/* The entities, and reading a command's words into the library's conditions and records. */
#include "base/text.h"
#include "common/cli.h"
#include "sacctmgr/sacctmgr.h"

#define WITH_ASSOC(source) (1 << (source) | 1 << OF_ASSOC)

static const struct entity {
	const char *name, *names;
	size_t least;
	unsigned sources;
	const char *own_key; /* what a bare word, or Name=, gives */
} entities[KIND_COUNT] = {
	[KIND_ACCOUNT] = { "account", "accounts acct", 2, WITH_ASSOC(OF_ACCOUNT), "Accounts" },
	[KIND_ASSOC] = { "association", "associations", 2, 1 << OF_ASSOC, "IDs" },
	[KIND_CLUSTER] = { "cluster", "clusters", 2, WITH_ASSOC(OF_CLUSTER), "Clusters" },
	[KIND_COORDINATOR] = { "coordinator", "coordinators", 3, 1 << OF_ASSOC, "Users" },
	[KIND_PROBLEM] = { "problem", "problems", 1, 1 << OF_ASSOC, "Users" },
	[KIND_QOS] = { "qos", "qos", 1, 1 << OF_QOS, "Names" },
	[KIND_TRES] = { "tres", "tres", 3, 1 << OF_TRES, "Names" },
	[KIND_TXN] = { "txn", "txn transactions", 2, 1 << OF_AUDIT, "Names" },
	[KIND_USER] = { "user", "users", 1, WITH_ASSOC(OF_USER), "Users" },
};

const char *entity_name(enum entity_kind kind)
{
	return entities[kind].name;
}

unsigned entity_sources(enum entity_kind kind)
{
	return entities[kind].sources;
}

int entity_parse(const struct sentence *sentence, const char *verb, enum entity_kind *kind)
{
	static const char lacking[] = "configuration events federations instances jobs resources "
				      "reservations runawayjobs stats wckeys";

	if (sentence->count == 0)
		return cli_complain("too few arguments for keyword:%s", verb);
	for (*kind = 0; *kind < KIND_COUNT; ++*kind)
		if (word_is(sentence->items, entities[*kind].names, entities[*kind].least))
			return 0;
	if (word_is(sentence->items, lacking, 3))
		return cli_complain("Spur's sacctmgr lacks the entity '%s'", sentence->items->key);
	return cli_complain("No valid entity in %s command: '%s' is none of account, association, "
			    "cluster, coordinator, problem, qos, tres, txn and user",
			    verb, sentence->items->key);
}

struct mandate mandate_new(struct manager *manager, enum entity_kind kind)
{
	struct mandate mandate = {
		.manager = manager,
		.kind = kind,
		.assoc_cond = MUST_NEW(slurmdb_assoc_cond_t),
		.qos_cond = MUST_NEW(slurmdb_qos_cond_t),
		.cluster_cond = MUST_NEW(slurmdb_cluster_cond_t),
		.tres_cond = MUST_NEW(slurmdb_tres_cond_t),
		.audit_cond = MUST_NEW(spur_audit_cond_t),
		.addition = MUST_NEW(slurmdb_add_assoc_cond_t),
		.account = MUST_NEW(slurmdb_account_rec_t),
		.user = MUST_NEW(slurmdb_user_rec_t),
		.qos = MUST_NEW(slurmdb_qos_rec_t),
	};

	mandate.account_cond.assoc_cond = mandate.user_cond.assoc_cond = mandate.assoc_cond;
	slurmdb_init_add_assoc_cond(mandate.addition, false);
	slurmdb_init_qos_rec(mandate.qos, false, NO_VAL);
	return mandate;
}

void mandate_clear(struct mandate *mandate)
{
	slurm_list_destroy(mandate->account_cond.description_list);
	slurm_list_destroy(mandate->account_cond.organization_list);
	slurm_list_destroy(mandate->user_cond.def_acct_list);
	slurm_list_destroy(mandate->audit_cond->entity_list);
	slurm_list_destroy(mandate->audit_cond->outcome_list);
	slurmdb_destroy_assoc_cond(mandate->assoc_cond);
	slurmdb_destroy_qos_cond(mandate->qos_cond);
	slurmdb_destroy_cluster_cond(mandate->cluster_cond);
	slurmdb_destroy_tres_cond(mandate->tres_cond);
	slurmdb_destroy_txn_cond(mandate->audit_cond);
	slurmdb_destroy_add_assoc_cond(mandate->addition);
	slurmdb_destroy_account_rec(mandate->account);
	slurmdb_destroy_user_rec(mandate->user);
	slurmdb_destroy_qos_rec(mandate->qos);
}

static struct row keep_sources(struct row row, unsigned sources)
{
	for (enum source source = 0; source < SOURCE_COUNT; source++)
		if (!(sources & 1 << source))
			row.of[source] = NULL;
	return row;
}

static bool gives_name(const struct word *word)
{
	return !word->value || names_begin("Names", word->key, 1);
}

static struct word with_key(const struct mandate *mandate, const struct word *word)
{
	if (!gives_name(word))
		return *word;
	return (struct word){ (char *)entities[mandate->kind].own_key, word->sign,
			      word->value ? word->value : word->key };
}

int mandate_read_condition(struct mandate *mandate, const struct word *given)
{
	struct word word = with_key(mandate, given);
	/* A cluster has one association, so there is nothing to choose among. */
	unsigned sources = mandate->kind == KIND_CLUSTER ? 1 << OF_CLUSTER :
							   entity_sources(mandate->kind);
	struct row row = keep_sources(
		(struct row){ { &mandate->account_cond, &mandate->user_cond, mandate->qos_cond,
				mandate->cluster_cond, mandate->tres_cond, mandate->audit_cond,
				mandate->assoc_cond } },
		sources);
	const struct property *property =
		property_find(&condition_properties, sources, word.key, true);

	if (!property)
		return property_unknown(&condition_properties, sources, " Unknown condition",
					word.key);
	if (mandate->kind == KIND_USER && names_begin("Users", word.key, 1) &&
	    !word.value[strspn(word.value, ",")])
		return word_refuse(&word, "a name");
	mandate->conditions++;
	return property_read(mandate->manager, property, &row, &word);
}

int mandate_read_setting(struct mandate *mandate, const struct word *word)
{
	unsigned sources = entity_sources(mandate->kind);
	struct row row = keep_sources(
		(struct row){ { mandate->account, mandate->user,
				mandate->qos, [OF_ASSOC] = &mandate->addition->assoc } },
		sources);
	const struct property *property =
		word->value ?
			property_find(&record_properties, row_sources(&row), word->key, false) :
			NULL;

	if (!property)
		return property_unknown(&record_properties, sources, " Unknown option", word->key);
	if (mandate->kind == KIND_USER && names_have(property->names, "Parent"))
		return cli_complain(" A user has an Account, and no %s", word->key);
	mandate->touched |= 1 << property_source(property, &row);
	return property_read(mandate->manager, property, &row, word);
}

int mandate_read_addition(struct mandate *mandate, const struct word *given)
{
	struct word word = with_key(mandate, given);
	struct row row = keep_sources((struct row){ { mandate->addition, mandate->addition } },
				      entity_sources(mandate->kind));
	const struct property *place =
		strlen(word.key) >= 3 ?
			property_find(&addition_properties, row_sources(&row), word.key, true) :
			NULL;

	if (place)
		return property_read(mandate->manager, place, &row, &word);
	if (gives_name(given) || mandate->kind == KIND_COORDINATOR)
		return mandate_read_condition(mandate, given);
	return mandate_read_setting(mandate, given);
}
