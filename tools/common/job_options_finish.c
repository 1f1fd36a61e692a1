/* What can be settled only once every option is known: conflicts, and members that several feed. */
#include <inttypes.h>
#include <slurm/spur.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "base/users.h"
#include "common/cli.h"
#include "common/job_options_values.h"
#include "common/plugin_options.h"

static int fail_fatally(struct job_options *options, const char *text)
{
	cli_note("fatal: %s", text);
	options->exit_status = 1;
	return -1;
}

/* Of the three ways to ask for memory, the one from the strongest source stands. */
static int settle_memory(struct job_options *options)
{
	enum option_source node = job_options_source(options, "mem");
	enum option_source cpu = job_options_source(options, "mem-per-cpu");
	enum option_source gpu = job_options_source(options, "mem-per-gpu");
	enum option_source strongest = MAX(node, MAX(cpu, gpu));
	job_desc_msg_t *desc = &options->desc;

	if (strongest == FROM_NOWHERE)
		return 0;
	if ((node == strongest) + (cpu == strongest) + (gpu == strongest) > 1)
		return fail_fatally(
			options, "--mem, --mem-per-cpu, and --mem-per-gpu are mutually exclusive.");
	if (gpu == strongest) {
		desc->mem_per_tres = job_options_keep(
			options, text_format("gres/gpu:%" PRIu64, options->mem_per_gpu_mb));
		return 0;
	}
	desc->pn_min_memory = cpu == strongest ? options->mem_per_cpu_mb | MEM_PER_CPU :
						 options->mem_per_node_mb;
	desc->bitflags |= JOB_MEM_SET;
	return 0;
}

/* Appends each item of a list to *resources, behind the prefix unless it has "gres/" already. */
static void add_resources(struct job_options *options, char **resources, const char *prefix,
			  const char *list)
{
	SCOPED(strings) items = { 0 };
	SCOPED(buffer) text = { 0 };

	must_succeed(strings_split(&items, list, ","));
	if (!items.count)
		return;
	buffer_puts(&text, text_or(*resources, ""));
	VEC_FOREACH (item, &items) {
		const char *bare = text_after(*item, "gres/") ?: text_after(*item, "gres:");

		buffer_printf(&text, "%s%s%s", text.size ? "," : "", prefix, bare ?: *item);
	}
	*resources = job_options_keep(options, buffer_take_text(&text));
}

/* The "cpu=N" of --tres-per-task is another way to write --cpus-per-task. */
static int split_tres_per_task(struct job_options *options)
{
	enum option_source source = job_options_source(options, "tres-per-task");
	SCOPED(strings) items = { 0 };

	must_succeed(strings_split(&items, options->tres_per_task, ","));
	VEC_FOREACH (item, &items) {
		const char *cpus = text_after(*item, "cpu=") ?: text_after(*item, "cpu:");

		if (text_after(*item, "gres/gpu") &&
		    job_options_source(options, "gpus-per-task") >= source)
			continue;
		if (text_after(*item, "gres/"))
			add_resources(options, &options->desc.tres_per_task, "gres/", *item);
		else if (!cpus)
			return job_options_fail(options,
						"--tres-per-task takes cpu=N and gres/NAME=N: "
						"\"%s\" is not supported",
						*item);
		else if (job_options_source(options, "cpus-per-task") < source &&
			 job_options_set(options, source, "cpus-per-task",
					 job_options_keep(options, strdup(cpus))) < 0)
			return -1;
	}
	return 0;
}

static int settle_cpus_per_gpu(struct job_options *options)
{
	enum option_source gpu = job_options_source(options, "cpus-per-gpu");
	enum option_source task = job_options_source(options, "cpus-per-task");

	if (gpu == FROM_NOWHERE || gpu < task)
		return 0;
	if (gpu == task)
		return fail_fatally(options, "--cpus-per-task, --tres-per-task=cpu:#, and "
					     "--cpus-per-gpu are mutually exclusive");
	options->desc.cpus_per_task = NO_VAL16;
	options->desc.cpus_per_tres =
		job_options_keep(options, text_format("gres/gpu:%u", options->cpus_per_gpu));
	return 0;
}

/* With a count of tasks and none of GPUs, --ntasks-per-gpu says how many GPUs. */
static int settle_tasks_per_gpu(struct job_options *options)
{
	job_desc_msg_t *desc = &options->desc;

	if (desc->ntasks_per_tres == NO_VAL16)
		return 0;
	if (options->gpus_per_task || options->gpus_per_socket)
		return fail_fatally(options, "--ntasks-per-gpu is mutually exclusive with "
					     "--gpus-per-task and --gpus-per-socket");
	if (desc->tres_per_job || strstr(text_or(desc->tres_per_node, ""), "gres/gpu"))
		return 0;
	if (desc->num_tasks == NO_VAL || desc->num_tasks % desc->ntasks_per_tres)
		return job_options_fail(options, "--ntasks-per-gpu needs a count of GPUs, or an "
						 "--ntasks that is a multiple of it");
	desc->tres_per_job = job_options_keep(
		options, text_format("gres/gpu:%u", desc->num_tasks / desc->ntasks_per_tres));
	return 0;
}

static int gather_resources(struct job_options *options)
{
	job_desc_msg_t *desc = &options->desc;

	add_resources(options, &desc->tres_per_job, "gres/gpu:", options->gpus);
	add_resources(options, &desc->tres_per_node, "gres/gpu:", options->gpus_per_node);
	add_resources(options, &desc->tres_per_node, "gres/", options->gres);
	add_resources(options, &desc->tres_per_socket, "gres/gpu:", options->gpus_per_socket);
	if (job_options_source(options, "gpus-per-task") >=
		    job_options_source(options, "tres-per-task") ||
	    !strstr(options->tres_per_task, "gres/gpu"))
		add_resources(options, &desc->tres_per_task, "gres/gpu:", options->gpus_per_task);
	return split_tres_per_task(options);
}

/* A job that describes its nodes in full, and not its tasks, gets a task for each thread. */
static int count_tasks_by_threads(struct job_options *options)
{
	job_desc_msg_t *desc = &options->desc;
	uint64_t threads = (uint64_t)desc->sockets_per_node * desc->cores_per_socket *
			   desc->threads_per_core;

	if (desc->sockets_per_node == NO_VAL16 || desc->cores_per_socket == NO_VAL16 ||
	    desc->threads_per_core == NO_VAL16 || desc->num_tasks != NO_VAL ||
	    desc->ntasks_per_node != NO_VAL16 || desc->ntasks_per_tres != NO_VAL16 ||
	    desc->cpus_per_task != NO_VAL16 || threads >= NO_VAL16)
		return 0;
	desc->num_tasks =
		MIN(threads * (desc->min_nodes == NO_VAL ? 1 : desc->min_nodes), INT32_MAX);
	return 0;
}

/* A node without a task would be of no use. */
static int fit_nodes_to_tasks(struct job_options *options)
{
	job_desc_msg_t *desc = &options->desc;

	if (desc->num_tasks == NO_VAL || desc->min_nodes == NO_VAL)
		return 0;
	if (desc->min_nodes > desc->num_tasks &&
	    job_options_source(options, "nodes") != FROM_ENVIRONMENT && !options->quiet)
		cli_note("warning: can't run %u processes on %u nodes, setting nnodes to %u",
			 desc->num_tasks, desc->min_nodes, desc->num_tasks);
	desc->min_nodes = MIN(desc->min_nodes, desc->num_tasks);
	desc->max_nodes = MIN(desc->max_nodes, desc->num_tasks);
	return 0;
}

static int check_dates(struct job_options *options)
{
	if (options->desc.deadline && options->desc.begin_time > options->desc.deadline)
		return job_options_fail(options,
					"Incompatible begin and deadline time specification");
	return 0;
}

static int settle_owner(struct job_options *options)
{
	job_desc_msg_t *desc = &options->desc;
	SCOPED(user) user = { 0 };
	struct error err;

	if (desc->user_id != NO_VAL && getuid() != 0)
		return job_options_fail(options, "--uid only permitted by root user");
	if (desc->group_id != NO_VAL && getuid() != 0)
		return job_options_fail(options, "--gid only permitted by root user");
	if (desc->user_id == NO_VAL || desc->group_id != NO_VAL)
		return 0;
	if (user_by_id(&user, desc->user_id, &err) < 0)
		return job_options_fail(options, "--uid needs --gid here: %s", err.text);
	desc->group_id = user.gid;
	return 0;
}

static int set_marks(struct job_options *options)
{
	job_desc_msg_t *desc = &options->desc;

	if (desc->num_tasks != NO_VAL)
		desc->bitflags |= JOB_NTASKS_SET;
	if (desc->cpus_per_task != NO_VAL16)
		desc->bitflags |= JOB_CPUS_SET;
	if (options->hold)
		desc->priority = 0;
	desc->immediate = options->immediate_s == 1;
	return 0;
}

static int compare_given(const void *a, const void *b)
{
	return strcmp(((const struct given_option *)a)->name,
		      ((const struct given_option *)b)->name);
}

static int list_given(struct job_options *options)
{
	static const char rule[] = "-------------------- --------------------";

	if (!options->verbosity)
		return 0;
	VEC_SORT(&options->given, compare_given);
	cli_note("defined options");
	cli_note("%s", rule);
	VEC_FOREACH (given, &options->given)
		cli_note("%-20s: %s", given->name, given->value ?: "set");
	cli_note("%s", rule);
	cli_note("end of defined options");
	return 0;
}

/* A device is either whole or in shards. */
static int check_shards(struct job_options *options)
{
	SCOPED(strings) items = { 0 };

	must_succeed(strings_split(&items, options->desc.tres_per_node, ",:="));
	if (!strings_contain(&items, "gres/gpu") || !strings_contain(&items, "gres/shard"))
		return 0;
	cli_error("%s", slurm_strerror(ESLURM_INVALID_GRES));
	cli_hint("ask for whole GPUs or for shards, and not both");
	return -1;
}

/* Scripts read what Slurm would print, so only a person is warned. */
static int ask_for_warnings(struct job_options *options)
{
	if (isatty(STDERR_FILENO))
		options->desc.bitflags |= SPUR_JOB_WARN_OF_LIMITS;
	return 0;
}

int job_options_finish(struct job_options *options)
{
	static int (*const steps[])(struct job_options *) = {
		list_given,
		job_options_finish_hosts,
		settle_memory,
		gather_resources,
		check_shards,
		settle_cpus_per_gpu,
		settle_tasks_per_gpu,
		count_tasks_by_threads,
		fit_nodes_to_tasks,
		check_dates,
		settle_owner,
		set_marks,
		ask_for_warnings,
		plugin_options_finish,
		job_options_finish_container,
	};

	ARRAY_FOREACH (step, steps)
		if ((*step)(options) < 0)
			return -1;
	return 0;
}
