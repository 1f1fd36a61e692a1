/* The calls of slurmdb.h that read and change accounts, users and QOS. */
#include "harness.h"

static list_t *list_of(void *item)
{
	list_t *list = slurm_list_create(NULL);

	slurm_list_append(list, item);
	return list;
}

static int count_and_destroy(list_t *list)
{
	int count = list ? slurm_list_count(list) : -1;

	slurm_list_destroy(list);
	return count;
}

static int add_qos(void *db, char *name, char *max_tres)
{
	slurmdb_qos_rec_t qos;
	list_t *one = list_of(&qos);

	slurmdb_init_qos_rec(&qos, false, NO_VAL);
	qos.name = name;
	qos.max_tres_pj = max_tres;

	int status = slurmdb_qos_add(db, one);

	slurm_list_destroy(one);
	return status;
}

static int count_qos(void *db, char *name)
{
	slurmdb_qos_cond_t cond = { .name_list = list_of(name) };
	int count = count_and_destroy(slurmdb_qos_get(db, &cond));

	slurm_list_destroy(cond.name_list);
	return count;
}

static void a_change_is_private_until_it_is_committed(void)
{
	void *db = slurmdb_connection_get(NULL), *other = slurmdb_connection_get(NULL);

	SUCCEEDS(add_qos(db, "dropped", NULL));
	SUCCEEDS(slurmdb_connection_commit(db, false));
	SUCCEEDS(add_qos(db, "kept", "1=8"));
	FAILS(add_qos(db, "wrong", "999=1"), ESLURM_INVALID_TRES);
	FAILS(add_qos(db, "wrong name", NULL), ESLURM_BAD_NAME);
	CHECK(count_qos(db, "kept") == 1 && count_qos(other, "kept") == 0);
	SUCCEEDS(slurmdb_connection_commit(db, true));
	CHECK(count_qos(other, "kept") == 1);
	CHECK(count_qos(other, "dropped") == 0 && count_qos(other, "wrong") == 0);
	slurmdb_connection_close(&db);
	slurmdb_connection_close(&other);
}

static void deferred_changes_fail_together(void)
{
	void *db = slurmdb_connection_get(NULL);

	SUCCEEDS(spur_db_defer(db, true));
	SUCCEEDS(add_qos(db, "innocent", NULL));
	SUCCEEDS(add_qos(db, "wrong name", NULL));
	FAILS(slurmdb_connection_commit(db, true), ESLURM_BAD_NAME);
	CHECK(count_qos(db, "innocent") == 0);
	slurmdb_connection_close(&db);
}

static void records_are_added_with_their_associations(void)
{
	void *db = slurmdb_connection_get(NULL);
	slurmdb_assoc_rec_t place, membership;
	list_t *places = list_of(&place), *memberships = list_of(&membership);
	slurmdb_account_rec_t account = { .name = "Optics", .assoc_list = places };
	slurmdb_user_rec_t user = { .name = "ada",
				    .default_acct = "optics",
				    .assoc_list = memberships };
	list_t *accounts = list_of(&account), *users = list_of(&user);
	slurmdb_assoc_cond_t cond = { .user_list = list_of("ada") };

	slurmdb_init_assoc_rec(&place, false);
	slurmdb_init_assoc_rec(&membership, false);
	place.max_jobs = 3;
	SUCCEEDS(slurmdb_accounts_add(db, accounts));
	SUCCEEDS(slurmdb_users_add(db, users));

	list_t *found = slurmdb_associations_get(db, &cond);
	slurmdb_assoc_rec_t *assoc = slurm_list_pop(found);

	CHECK(assoc && assoc->max_jobs == 3 && assoc->grp_jobs == INFINITE && assoc->is_def == 1);
	CHECK(strcmp(assoc->lineage, "/optics/0-ada/") == 0);
	CHECK(!slurmdb_associations_remove(db, NULL) && errno == EINVAL);
	CHECK(count_and_destroy(slurmdb_associations_remove(db, &cond)) == 1);
	CHECK(!slurmdb_associations_remove(db, &cond) && errno == SLURM_NO_CHANGE_IN_DATA);

	list_t *lists[] = { places, memberships, accounts, users, cond.user_list, found };

	for (size_t i = 0; i < sizeof(lists) / sizeof(list_t *); i++)
		slurm_list_destroy(lists[i]);
	slurmdb_destroy_assoc_rec(assoc);
	slurmdb_connection_close(&db);
}

const struct test tests[] = {
	TEST(a_change_is_private_until_it_is_committed),
	TEST(deferred_changes_fail_together),
	TEST(records_are_added_with_their_associations),
	{ 0 },
};
