/* What each job option puts into a job's description. */
#include "common/job_options.h"

#include <signal.h>

#include "base/text.h"
#include "common/job_options_values.h"
#include "property.h"

static const struct job_command command = { .table.command = FOR_SBATCH };

/* The words before a "/" come from the script, and the rest from the command line. */
static int read_options(struct job_options *options, const char *text)
{
	enum option_source source = strstr(text, " / ") ? FROM_SCRIPT : FROM_COMMAND_LINE;
	SCOPED_VEC(char *) argv = { 0 };

	job_options_init(options, &command);
	for (char *rest = job_options_keep(options, strdup(text)); rest;
	     source = FROM_COMMAND_LINE) {
		argv.count = 0;
		VEC_MUST_ADD(&argv, "test");
		for (char *word; (word = strsep(&rest, " ")) && !text_equal(word, "/");)
			VEC_MUST_ADD(&argv, word);
		if (job_options_read_words(options, source, (int)argv.count, argv.items) < 0)
			return -1;
	}
	return job_options_finish(options);
}

struct expectation {
	const char *options;
	size_t offset, size;
	uint64_t number;
	const char *text;
};

#define AT(member) offsetof(job_desc_msg_t, member), SIZEOF_MEMBER(job_desc_msg_t, member)

static uint64_t number_at(const void *member, size_t size)
{
	return size == 1 ? *(const uint8_t *)member :
	       size == 2 ? *(const uint16_t *)member :
	       size == 4 ? *(const uint32_t *)member :
			   *(const uint64_t *)member;
}

static void check(const struct expectation *row)
{
	SCOPED(job_options) options = { 0 };
	const void *member = (char *)&options.desc + row->offset;

	if (read_options(&options, row->options) < 0)
		fail_msg("%s: refused", row->options);
	if (row->text && !text_equal(*(char *const *)member, row->text))
		fail_msg("%s: got %s", row->options, text_or(*(char *const *)member, "nothing"));
	if (!row->text && number_at(member, row->size) != row->number)
		fail_msg("%s: got %#jx", row->options, (uintmax_t)number_at(member, row->size));
}

static void numbers_reach_their_members(void **state)
{
	static const struct expectation cases[] = {
		{ "-t 0-2", AT(time_limit), .number = 120 },
		{ "-t 0", AT(time_limit), .number = INFINITE },
		{ "-t 5 / -t 7", AT(time_limit), .number = 7 },
		{ "-N 2", AT(max_nodes), .number = 2 },
		{ "-N 1k", AT(min_nodes), .number = 1024 },
		{ "-N 2-9", AT(max_nodes), .number = 9 },
		{ "-N 2-9 -n 4", AT(max_nodes), .number = 4 },
		{ "-Q -N 3 -n 2", AT(min_nodes), .number = 2 },
		{ "--tasks=3", AT(num_tasks), .number = 3 },
		{ "--tasks-per-node=3", AT(ntasks_per_node), .number = 3 },
		{ "-n2 -c2 --spread-job", AT(bitflags),
		  .number = JOB_NTASKS_SET | JOB_CPUS_SET | SPREAD_JOB },
		{ "--mem=2gb", AT(pn_min_memory), .number = 2048 },
		{ "--mem=0", AT(pn_min_memory), .number = 0 },
		{ "--mem=1G / --mem-per-cpu=5", AT(pn_min_memory), .number = 5 | MEM_PER_CPU },
		{ "--mem=1G / --mem-per-gpu=5", AT(pn_min_memory), .number = NO_VAL64 },
		{ "-c 2 / --cpus-per-gpu=3", AT(cpus_per_task), .number = NO_VAL16 },
		{ "--tres-per-task=cpu=4", AT(cpus_per_task), .number = 4 },
		{ "--tres-per-task=cpu=4 / -c2", AT(cpus_per_task), .number = 2 },
		{ "--tmp=1G", AT(pn_min_tmp_disk), .number = 1024 },
		{ "--nice", AT(nice), .number = NICE_OFFSET + 100 },
		{ "--nice=-5", AT(nice), .number = NICE_OFFSET - 5 },
		{ "-H --priority=5", AT(priority), .number = 0 },
		{ "--priority=top", AT(priority), .number = NO_VAL - 1 },
		{ "--signal=B:SIGUSR1@90", AT(warn_signal), .number = SIGUSR1 },
		{ "--signal=RB:10", AT(warn_flags), .number = KILL_JOB_BATCH | KILL_JOB_RESV },
		{ "--signal B:USR2", AT(warn_time), .number = 60 },
		{ "--mail-type=end,fail", AT(mail_type), .number = MAIL_JOB_END | MAIL_JOB_FAIL },
		{ "--mail-type=ALL / --mail-type=NONE", AT(mail_type), .number = 0 },
		{ "--exclusive", AT(shared), .number = JOB_SHARED_NONE },
		{ "--exclusive=user", AT(shared), .number = JOB_SHARED_USER },
		{ "--exclusive / -s", AT(shared), .number = JOB_SHARED_OK },
		{ "-k / --no-kill=off", AT(kill_on_node_fail), .number = 1 },
		{ "--open-mode=append", AT(open_mode), .number = OPEN_MODE_APPEND },
		{ "--gres-flags=enforce-binding,disable-binding", AT(bitflags),
		  .number = GRES_DISABLE_BIND },
		{ "-m cyclic:block,NoPack", AT(task_dist),
		  .number = SLURM_DIST_CYCLIC_BLOCK | SLURM_DIST_NO_PACK_NODES },
		{ "-m *:fcyclic:*", AT(task_dist), .number = SLURM_DIST_BLOCK_CFULL_CFULL },
		{ "-m plane=4", AT(plane_size), .number = 4 },
		{ "-m arbitrary -w n[1-2],n1", AT(num_tasks), .number = 3 },
		{ "-N2 -B 2:3:1", AT(num_tasks), .number = 12 },
		{ "-B *:4-8", AT(cores_per_socket), .number = 4 },
		{ "--hint=nomultithread", AT(threads_per_core), .number = 1 },
		{ "--hint=nomultithread / --threads-per-core=2", AT(threads_per_core),
		  .number = 2 },
		{ "--threads-per-core=2 / --hint=nomultithread", AT(threads_per_core),
		  .number = 1 },
	};

	ARRAY_FOREACH (row, cases)
		check(row);
}

static void resources_become_lists(void **state)
{
	static const struct expectation cases[] = {
		{ "--gres=gpu", AT(tres_per_node), .text = "gres/gpu" },
		{ "--gres=gres/gpu:2,nic:1", AT(tres_per_node), .text = "gres/gpu:2,gres/nic:1" },
		{ "--gres=gpu / --gres=none", AT(tres_per_node), .text = "" },
		{ "--gres=nic --gpus-per-node=a:2", AT(tres_per_node),
		  .text = "gres/gpu:a:2,gres/nic" },
		{ "-G a:1,b:2", AT(tres_per_job), .text = "gres/gpu:a:1,gres/gpu:b:2" },
		{ "--gpus-per-socket=1", AT(tres_per_socket), .text = "gres/gpu:1" },
		{ "-n 6 --ntasks-per-gpu=3", AT(tres_per_job), .text = "gres/gpu:2" },
		{ "--cpus-per-gpu=3", AT(cpus_per_tres), .text = "gres/gpu:3" },
		{ "--mem-per-gpu=2G", AT(mem_per_tres), .text = "gres/gpu:2048" },
		{ "--tres-per-task=cpu=2,gres/gpu=1", AT(tres_per_task), .text = "gres/gpu=1" },
		{ "--tres-per-task=gres/gpu=1 / --gpus-per-task=2", AT(tres_per_task),
		  .text = "gres/gpu:2" },
		{ "--gpus-per-task=2 / --tres-per-task=gres/gpu=1", AT(tres_per_task),
		  .text = "gres/gpu=1" },
	};

	ARRAY_FOREACH (row, cases)
		check(row);
}

static void bad_values_are_refused_with_slurms_status(void **state)
{
	static const struct {
		const char *options;
		int status;
	} cases[] = {
		{ "-t 2h", 255 },
		{ "--mem=1.5G", 255 },
		{ "--mem=2GiB", 255 },
		{ "-N x", 255 },
		{ "-N 3-2", 255 },
		{ "-N 4096m", 255 },
		{ "--nice=x", 255 },
		{ "--nice=2147483646", 255 },
		{ "--priority=-1", 255 },
		{ "--signal=USR1@70000", 255 },
		{ "--signal=B:", 255 },
		{ "--mail-type=end,x", 255 },
		{ "--exclusive=x", 255 },
		{ "-m em=4G", 255 },
		{ "-m plane", 255 },
		{ "-m block:block:block:block", 255 },
		{ "-B 1:2:3:4", 255 },
		{ "--n 1", 255 },
		{ "--immediate", 255 },
		{ "-n 0", 1 },
		{ "-c 70000", 1 },
		{ "-N 0", 1 },
		{ "-N 1,2", 1 },
		{ "--hint=x", 1 },
		{ "-m arbitrary", 1 },
		{ "--mem=1 --mem-per-cpu=1", 1 },
		{ "-c 1 --cpus-per-gpu=1", 1 },
		{ "-n 5 --ntasks-per-gpu=2", 1 },
		{ "--tres-per-task=license/x=1", 1 },
		{ "-b now+2hours --deadline=now+1hour", 1 },
		{ "-F /nonexistent", 1 },
		{ "--reboot", 1 },
		{ "--profile=task", 1 },
	};

	ARRAY_FOREACH (row, cases) {
		SCOPED(job_options) options = { 0 };

		if (read_options(&options, row->options) == 0)
			fail_msg("%s: accepted", row->options);
		if (options.exit_status != row->status)
			fail_msg("%s: status %d", row->options, options.exit_status);
	}
}

static void no_two_rows_share_a_name_or_a_letter(void **state)
{
	const struct option_row *end = job_option_rows + job_option_row_count;

	for (const struct option_row *row = job_option_rows; row < end; row++)
		for (const struct option_row *other = row + 1; other < end; other++)
			if (text_equal(row->name, other->name) ||
			    (row->letter && row->letter == other->letter))
				fail_msg("--%s and --%s", row->name, other->name);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(numbers_reach_their_members),
		cmocka_unit_test(resources_become_lists),
		cmocka_unit_test(bad_values_are_refused_with_slurms_status),
		cmocka_unit_test(no_two_rows_share_a_name_or_a_letter),
	};

	unsetenv("SLURM_DIST_PLANESIZE");
	unsetenv("SLURM_EXIT_ERROR");
	unsetenv("SLURM_HOSTFILE");
	return cmocka_run_group_tests(tests, NULL, NULL);
}
