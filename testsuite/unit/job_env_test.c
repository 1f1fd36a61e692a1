#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "agent/environment.h"
#include "base/text.h"
#include "model/job_env.h"

#define BLOCK(text) ((struct span){ text, sizeof(text) - 1 })

/* Job 7, on three nodes. Its members are borrowed, so nothing clears it. */
struct sample {
	struct share shares[3];
	struct run run;
	struct job job;
	struct job_needs needs;
	struct job_details details;
	struct node node;
	struct job_env_source source;
};

static int make_sample(void **state)
{
	static struct sample sample;

	sample = (struct sample){
		.shares = { { .node = "n1", .cpus = 4, .tasks = 1 },
			    { .node = "n2", .cpus = 4, .tasks = 2 },
			    { .node = "n3", .cpus = 2, .tasks = 2 } },
		.run = { .partition = "main",
			 .nodes = "n[1-3]",
			 .shares = { sample.shares, 3, 3 },
			 .time_limit = 10,
			 .start_time = 1000,
			 .pn_min_memory = MEM_PER_CPU | 500 },
		.job = { .id = 7, .task.index = NO_VAL, .name = "a b", .run = &sample.run },
		.needs = job_needs_unset(),
		.details = job_details_unset(),
		.source = { &sample.job, &sample.needs, &sample.details, .node = &sample.node,
			    .user_name = "ann", .cluster_name = "lab", .config_file = "/c" },
	};
	*state = &sample;
	return 0;
}

/* Each of `wanted` is "NAME=VALUE", which must be there once, or "NAME", which must be absent. */
static void check(const struct sample *sample, struct span submitted, struct span wanted)
{
	SCOPED(buffer) block = { 0 };

	job_env_put(&block, &sample->source, submitted);
	VARIABLES_FOREACH (expected, wanted) {
		size_t length = strcspn(expected, "=");
		unsigned count = 0;

		VARIABLES_FOREACH (variable, buffer_span(&block)) {
			if (strncmp(variable, expected, length) != 0 || variable[length] != '=')
				continue;
			assert_string_equal(variable, expected);
			count++;
		}
		if (count != (expected[length] == '='))
			fail_msg("%s is there %u times", expected, count);
	}
}

static void plain_job_is_described(void **state)
{
	check(*state, BLOCK("KEPT=a=b\0"),
	      BLOCK("KEPT=a=b\0SLURM_JOB_ID=7\0SLURM_JOB_NAME=a b\0SLURM_JOB_NODELIST=n[1-3]\0"
		    "SLURM_JOB_CPUS_PER_NODE=4(x2),2\0SLURM_TASKS_PER_NODE=4(x2),2\0"
		    "SLURM_MEM_PER_CPU=500\0SLURM_JOB_END_TIME=1600\0SLURMD_NODENAME=n1\0"
		    "SPUR_CONF=/c\0SLURM_CONF=/c\0TMPDIR=/tmp\0SLURM_NTASKS\0SLURM_CPUS_PER_TASK\0"
		    "SLURM_MEM_PER_NODE\0SLURM_RESTART_COUNT\0SLURM_DISTRIBUTION\0SLURM_OVERCOMMIT\0"));
}

static void requests_are_repeated(void **state)
{
	struct sample *sample = *state;

	sample->needs.num_tasks = 5;
	sample->needs.cpus_per_task = 1;
	sample->needs.task_dist = SLURM_DIST_BLOCK_CFULL | SLURM_DIST_PACK_NODES;
	sample->needs.tres_per_node = "gres/gpu:a100:2,gres/fpga:1,gres/gpu:t4";
	sample->needs.mem_per_tres = "gres/gpu:2048";
	sample->run.pn_min_memory = 1024;
	check(sample, BLOCK(""),
	      BLOCK("SLURM_NTASKS=5\0SLURM_TASKS_PER_NODE=1,2(x2)\0SLURM_CPUS_PER_TASK=1\0"
		    "SLURM_DISTRIBUTION=block:fcyclic,Pack\0SLURM_GPUS_PER_NODE=a100:2,t4:1\0"
		    "SLURM_MEM_PER_GPU=2048\0SLURM_MEM_PER_NODE=1024\0SLURM_MEM_PER_CPU\0"));
}

static void nothing_of_the_submitting_job_is_left(void **state)
{
	check(*state,
	      BLOCK("SLURM_JOB_ID=1\0SLURM_ARRAY_TASK_ID=3\0SLURM_NTASKS=9\0SLURM_STEP_ID=0\0"
		    "CUDA_VISIBLE_DEVICES=1\0SPUR_RUN=x\0SLURM_RLIMIT_CPU=1\0SLURM_SUBMIT_DIR=/d\0"
		    "TMPDIR=/t\0no sign\0\0LAST=unended"),
	      BLOCK("SLURM_JOB_ID=7\0SLURM_ARRAY_TASK_ID\0SLURM_NTASKS\0SLURM_STEP_ID\0"
		    "CUDA_VISIBLE_DEVICES\0SPUR_RUN\0SLURM_RLIMIT_CPU\0SLURM_SUBMIT_DIR=/d\0"
		    "TMPDIR=/t\0LAST=unended\0"));
}

static void personal_cluster_is_the_only_one_named(void **state)
{
	struct sample *sample = *state;

	sample->source.config_file = NULL;
	sample->source.personal_home = "/h";
	check(sample, BLOCK("SPUR_CONF=/a\0SLURM_CONF=/b\0SPUR_HOME=old\0"),
	      BLOCK("SPUR_HOME=/h\0SPUR_CONF\0SLURM_CONF\0"));
}

static void gpus_follow_the_grants(void **state)
{
	struct sample *sample = *state;
	struct span submitted = BLOCK("CUDA_VISIBLE_DEVICES=9\0");
	struct grant grants[] = { { .count = 1 }, { .count = 3 }, { .count = 5 } };
	struct device devices[] = {
		{ .name = "gpu", .index = 2, .environment = DEVICE_ENV_NVIDIA },
		{ .name = "shard", .index = 0, .environment = DEVICE_ENV_NVIDIA },
		{ .name = "bandwidth", .index = NO_VAL },
	};

	check(sample, submitted, submitted);

	sample->node.devices.items = devices;
	sample->node.devices.count = ARRAY_SIZE(devices);
	check(sample, submitted, BLOCK("CUDA_VISIBLE_DEVICES\0SLURM_GPUS_ON_NODE\0"));

	sample->source.devices = devices;
	sample->shares[0].grants.items = grants;
	sample->shares[0].grants.count = ARRAY_SIZE(grants);
	check(sample, submitted,
	      BLOCK("CUDA_VISIBLE_DEVICES=0,2\0SLURM_JOB_GPUS=0,2\0SLURM_GPUS_ON_NODE=1\0"
		    "SLURM_SHARDS_ON_NODE=3\0ROCR_VISIBLE_DEVICES\0"));
}

static void inheritance_takes_only_numbers(void **state)
{
	struct inheritance inheritance = { 0 };

	inheritance_read(&inheritance,
			 BLOCK("SLURM_UMASK=0027\0SLURM_UMASK=9\0SLURM_UMASK=\0"
			       "SLURM_RLIMIT_NOFILE=U500\0SLURM_RLIMIT_CORE=18446744073709551615\0"
			       "SLURM_RLIMIT_CPU=soon\0SLURM_RLIMIT_OTHER=1\0"));
	assert_int_equal(inheritance.umask, 027);
	assert_int_equal(inheritance.limits_given, 1 << RLIMIT_NOFILE | 1 << RLIMIT_CORE);
	assert_int_equal(inheritance.soft_limits[RLIMIT_NOFILE], 500);
	assert_true(inheritance.soft_limits[RLIMIT_CORE] == RLIM_INFINITY);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup(plain_job_is_described, make_sample),
		cmocka_unit_test_setup(requests_are_repeated, make_sample),
		cmocka_unit_test_setup(nothing_of_the_submitting_job_is_left, make_sample),
		cmocka_unit_test_setup(personal_cluster_is_the_only_one_named, make_sample),
		cmocka_unit_test_setup(gpus_follow_the_grants, make_sample),
		cmocka_unit_test(inheritance_takes_only_numbers),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
