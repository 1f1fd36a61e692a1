/* Configurations in a scratch folder, and what the reader makes of them, as lines of text. */
#pragma once
#include "config/config.h"
#include "property.h"

/* Before each test it is empty, and is the working folder. */
extern char *fixture_folder;

int fixture_set_up(void **state);
int fixture_tear_down(void **state);
#define CONFIG_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_set_up, fixture_tear_down)

/* Makes the file's folders too. */
void fixture_write(const char *name, const char *text);

/*
 * Loads the folder's slurm.conf, or the folder as a personal cluster's, and appends either
 * "refused SENTENCE" or lines such as these, with the folder left out of each path:
 *
 *	KillWait=30 sec
 *	node name=n1 cpus=4 ...
 *	device n1 name=gpu count=1 ...
 *	partition name=main nodes=n1 ...
 *	note slurm.conf:3: FastSchedule is not used: ...
 */
void fixture_describe(struct buffer *out, bool personal, enum config_scope scope);

struct config_case {
	const char *text; /* of slurm.conf, whose first line the fixture makes "ClusterName=c" */
	/*
	 * Patterns, one a line, in which only "*" is special. Each must match a line of the
	 * description or, after "!", none.
	 */
	const char *wanted;
	struct {
		const char *name, *text;
	} files[3];
	bool bare; /* without that first line */
	bool personal;
};

void fixture_check(const struct config_case *row);
#define CHECK_CASES(cases)                                                                         \
	ARRAY_FOREACH (row, cases)                                                                 \
	fixture_check(row)
