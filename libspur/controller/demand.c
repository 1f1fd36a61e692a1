#include "controller/demand.h"

#include "base/text.h"
#include "controller/bookings.h"
#include "controller/hosts.h"
#include "controller/parts.h"
#include "controller/venue.h"

enum { MOST_TASKS_ON_A_NODE = NO_VAL16 - 1 };

void demand_free(struct demand *demand)
{
	if (!demand)
		return;
	VEC_FOREACH (venue, &demand->venues)
		amounts_clear(&venue->least_tres);
	vec_release(&demand->venues);
	free(demand->required);
	free(demand->excluded);
	constraint_clear(&demand->constraint);
	tres_list_clear(&demand->per_node);
	tres_list_clear(&demand->per_task);
	tres_list_clear(&demand->per_job);
	tres_list_clear(&demand->licenses);
	free(demand->gpu_type);
	free(demand);
}

/* A list of more nodes than the job can use is one to choose from. */
static void loosen_node_list(struct demand *demand, const struct cluster *cluster,
			     struct error *err)
{
	const struct job_needs *needs = demand->needs;
	uint32_t most =
		MIN(GIVEN_OR(needs->max_nodes, INFINITE), GIVEN_OR(needs->num_tasks, INFINITE));

	if (!demand->required || bitmap_count(demand->required) <= most)
		return;
	free(EXCHANGE(demand->excluded, hosts_parse(cluster, "ALL", err)));
	bitmap_subtract(demand->excluded, demand->required);
	free(TAKE(demand->required));
}

static int compile_node_lists(struct demand *demand, const struct cluster *cluster,
			      struct error *err)
{
	const struct job_needs *needs = demand->needs;

	if (!text_is_empty(needs->req_nodes) &&
	    !(demand->required = hosts_parse(cluster, needs->req_nodes, err)))
		return -1;
	if (!text_is_empty(needs->exc_nodes) &&
	    !(demand->excluded = hosts_parse(cluster, needs->exc_nodes, err)))
		return -1;
	if (demand->required && demand->excluded &&
	    bitmap_overlaps(demand->required, demand->excluded))
		return error_set(err, ESLURM_INVALID_NODE_NAME,
				 "a node is both required and excluded");
	loosen_node_list(demand, cluster, err);
	return 0;
}

/* The preferred nodes are tried first, and without --constraint, as Slurm does. */
static int compile_features(struct demand *demand, const struct cluster *cluster, struct error *err)
{
	const struct job_needs *needs = demand->needs;
	struct constraint *constraint = &demand->constraint;
	SCOPED(constraint) preferred = { 0 };

	if (!text_is_empty(needs->features) &&
	    constraint_parse(constraint, cluster, needs->features, err) < 0)
		return -1;
	if (text_is_empty(needs->prefer))
		return 0;
	if (constraint_parse(&preferred, cluster, needs->prefer, err) < 0)
		return error_recode(err, ESLURM_INVALID_PREFER);
	if (preferred.quotas.count > 0)
		return error_set(err, ESLURM_INVALID_PREFER, "--prefer takes no counts");

	if (constraint->choices.count == 0)
		VEC_MUST_ADD(&constraint->choices, hosts_parse(cluster, "ALL", err));
	VEC_FOREACH (choice, &constraint->choices)
		VEC_MUST_ADD(&preferred.choices, TAKE(*choice));
	host_sets_clear(&constraint->choices);
	constraint->choices = TAKE(preferred.choices);
	return 0;
}

/* Adds `factor` times each item but the CPUs, which tres_per_task may repeat. */
static int add_gres(struct tres_list *list, const struct cluster *cluster, const char *text,
		    uint32_t factor, struct error *err)
{
	SCOPED(tres_list) items = { 0 };

	if (tres_list_parse(&items, text, err) < 0)
		return error_recode(err, ESLURM_INVALID_GRES);
	VEC_FOREACH (item, &items.all) {
		if (text_equal(item->name, "cpu") || item->count == 0)
			continue;
		if (!text_list_has(cluster->config->gres_types, item->name))
			return error_set(err, ESLURM_INVALID_GRES,
					 "\"%s\" is not a generic resource here; GresTypes has %s",
					 item->name, text_or(cluster->config->gres_types, "none"));
		must_succeed(tres_list_add(list, item->name, item->type, item->count * factor));
	}
	return 0;
}

static int compile_gres(struct demand *demand, const struct cluster *cluster, struct error *err)
{
	const struct job_needs *needs = demand->needs;

	if (add_gres(&demand->per_node, cluster, needs->tres_per_node, 1, err) < 0 ||
	    add_gres(&demand->per_node, cluster, needs->tres_per_socket,
		     GIVEN_OR(needs->sockets_per_node, 1), err) < 0 ||
	    add_gres(&demand->per_task, cluster, needs->tres_per_task, 1, err) < 0 ||
	    add_gres(&demand->per_job, cluster, needs->tres_per_job, 1, err) < 0)
		return -1;
	if (demand->per_job.all.count > 1)
		return error_set(err, ESLURM_NOT_SUPPORTED,
				 "--gpus takes one type; ask for several with --gpus-per-node");
	return 0;
}

static int compile_licenses(struct demand *demand, const struct cluster *cluster, struct error *err)
{
	if (demand->needs->licenses && strchr(demand->needs->licenses, '|'))
		return error_set(err, ESLURM_NOT_SUPPORTED,
				 "a choice of licenses (|) is not supported");
	if (tres_list_parse(&demand->licenses, demand->needs->licenses, err) < 0)
		return error_recode(err, ESLURM_INVALID_LICENSES);
	VEC_FOREACH (license, &demand->licenses.all) {
		uint64_t total = tres_list_count(&cluster->config->licenses, license->name);

		if (license->type || license->count > total || total == 0)
			return error_set(err, ESLURM_INVALID_LICENSES,
					 "the cluster has %" PRIu64 " of the license \"%s\"", total,
					 license->name);
	}
	return 0;
}

/* A count of GPUs for the whole job says how many tasks or nodes it has, if it also has a rate. */
static int divide_job_gpus(struct demand *demand, uint32_t *max_nodes, struct error *err)
{
	const struct tres *total = demand->per_job.all.items;
	uint64_t per_task = total ? tres_list_count(&demand->per_task, total->name) : 0;
	uint64_t per_node = total ? tres_list_count(&demand->per_node, total->name) : 0;
	uint64_t each = per_task ? per_task : per_node;

	if (each == 0)
		return 0;

	uint64_t parts = total->count / each;

	if (total->count % each || parts >= NO_VAL ||
	    (per_task ? demand->tasks && demand->tasks != parts :
			parts < demand->min_nodes || parts > *max_nodes))
		return error_set(err, ESLURM_INVALID_GRES,
				 "the GPUs for the job do not agree with those for each %s",
				 per_task ? "task" : "node");
	if (per_task)
		demand->tasks = parts;
	else
		demand->min_nodes = *max_nodes = parts;
	tres_list_clear(&demand->per_job);
	return 0;
}

/* --ntasks-per-gpu finds the tasks from the GPUs, or the GPUs from the tasks. */
static void relate_tasks_to_gpus(struct demand *demand, uint32_t tasks_per_gpu)
{
	uint64_t per_node = tres_list_count(&demand->per_node, "gpu");
	uint64_t per_job = tres_list_count(&demand->per_job, "gpu");

	if (per_node) {
		demand->least_tasks = demand->most_tasks =
			MIN(per_node * tasks_per_gpu, MOST_TASKS_ON_A_NODE);
		return;
	}
	if (per_job) {
		demand->tasks = MAX(demand->tasks, MIN(per_job * tasks_per_gpu, NO_VAL - 1));
		demand->gpu_type = must_strdup(demand->per_job.all.items->type);
		tres_list_clear(&demand->per_job);
	}
	demand->tasks_per_gpu = tasks_per_gpu;
}

static void count_tasks(struct demand *demand)
{
	const struct job_needs *needs = demand->needs;
	uint32_t per_node = GIVEN_OR(needs->ntasks_per_node, 0);

	/* A bare count of CPUs is placed as that many tasks would be. */
	if (GIVEN(needs->min_cpus) && !GIVEN(needs->overcommit)) {
		uint32_t tasks =
			howmany((uint64_t)needs->min_cpus, GIVEN_OR(needs->cpus_per_task, 1));

		if (tasks > (demand->tasks ? demand->tasks : demand->min_nodes * MAX(per_node, 1)))
			demand->tasks = tasks;
	}
	demand->least_tasks = !demand->tasks && per_node ? per_node : 1;
	demand->most_tasks = per_node ? per_node : MIN(MAX(demand->tasks, 1), MOST_TASKS_ON_A_NODE);
	if (GIVEN(needs->ntasks_per_tres))
		relate_tasks_to_gpus(demand, needs->ntasks_per_tres);
	if (demand->tasks_per_gpu && demand->tasks && !per_node)
		demand->most_tasks = MIN(demand->tasks, MOST_TASKS_ON_A_NODE);
}

static int compile_size(struct demand *demand, uint32_t *max_nodes, struct error *err)
{
	const struct job_needs *needs = demand->needs;
	uint32_t least = demand->required ? bitmap_count(demand->required) : 1, quotas = 0;

	VEC_FOREACH (quota, &demand->constraint.quotas)
		quotas += MIN(quota->count, HOSTLIST_MOST_HOSTS);
	demand->min_nodes = MAX(GIVEN_OR(needs->min_nodes, 1), MAX(least, quotas));
	demand->tasks = GIVEN_OR(needs->num_tasks, 0);
	*max_nodes = GIVEN_OR(needs->max_nodes, INFINITE);
	if (*max_nodes < demand->min_nodes)
		return error_set(err, ESLURM_INVALID_NODE_COUNT,
				 "the job needs %u nodes, and allows at most %u", demand->min_nodes,
				 *max_nodes);
	if (divide_job_gpus(demand, max_nodes, err) < 0)
		return -1;
	count_tasks(demand);

	uint64_t gpus = demand->per_job.all.count ? demand->per_job.all.items->count : INFINITE;

	if (gpus < demand->min_nodes)
		return error_set(err, ESLURM_INVALID_GRES, "the job has fewer GPUs than nodes");
	if (demand->tasks && demand->tasks < demand->min_nodes)
		return error_set(err, ESLURM_BAD_TASK_COUNT, "the job has fewer tasks than nodes");
	demand->wants_many_nodes = (*max_nodes != INFINITE && !(needs->bitflags & USE_MIN_NODES)) ||
				   (demand->tasks && (needs->bitflags & SPREAD_JOB));
	*max_nodes = MIN(MIN(*max_nodes, gpus), demand->tasks ? demand->tasks : INFINITE);
	if (demand->tasks)
		demand->min_nodes = MAX(demand->min_nodes,
					howmany((uint64_t)demand->tasks, demand->most_tasks));
	if (*max_nodes < demand->min_nodes)
		return error_set(err, ESLURM_BAD_TASK_COUNT,
				 "%u tasks do not fit on %u nodes at %u each", demand->tasks,
				 *max_nodes, demand->most_tasks);
	return 0;
}

static int compile_venues(struct demand *demand, const struct cluster *cluster, uint32_t max_nodes,
			  struct error *err)
{
	SCOPED(strings) names = { 0 };

	must_succeed(strings_split(&names, demand->needs->partition, ","));
	if (names.count == 0 || names.count > cluster->parts.count)
		return error_set_as_slurm(err, ESLURM_INVALID_PARTITION_NAME,
					  "invalid partition specified: %s",
					  text_or(demand->needs->partition, ""));
	VEC_FOREACH (name, &names) {
		struct venue venue = { .part = part_find(cluster, *name), .max_nodes = max_nodes };

		if (!venue.part)
			return error_set_as_slurm(err, ESLURM_INVALID_PARTITION_NAME,
						  "invalid partition specified: %s", *name);
		if (venue_compile(&venue, cluster, demand, names.count > 1, err) < 0)
			return -1;

		size_t place = demand->venues.count;

		VEC_MUST_ADD(&demand->venues, venue);
		for (struct venue *all = demand->venues.items;
		     place > 0 && all[place - 1].part->partition.priority_tier <
					  venue.part->partition.priority_tier;
		     place--)
			all[place] = EXCHANGE(all[place - 1], venue);
	}
	return 0;
}

static int find_booking(struct demand *demand, const struct cluster *cluster, struct error *err)
{
	const char *name = demand->needs->reservation;

	if (!text_is_empty(name) && !(demand->booking = booking_find(cluster, name)))
		return error_set(err, ESLURM_RESERVATION_INVALID, "there is no reservation \"%s\"",
				 name);
	return 0;
}

static struct demand *demand_new(const struct cluster *cluster, const struct job_needs *needs)
{
	struct demand *demand = MUST_NEW(struct demand);

	demand->layout_version = cluster->layout_version;
	demand->needs = needs;
	return demand;
}

struct demand *demand_compile(const struct cluster *cluster, const struct job_needs *needs,
			      struct error *err)
{
	AUTO(demand) demand = demand_new(cluster, needs);
	uint32_t max_nodes;

	if (compile_node_lists(demand, cluster, err) < 0 ||
	    compile_features(demand, cluster, err) < 0 || compile_gres(demand, cluster, err) < 0 ||
	    compile_licenses(demand, cluster, err) < 0 || find_booking(demand, cluster, err) < 0 ||
	    compile_size(demand, &max_nodes, err) < 0 ||
	    compile_venues(demand, cluster, max_nodes, err) < 0)
		return NULL;
	return TAKE(demand);
}

/* Why a job waits whose needs were valid once. */
static enum job_state_reason obstacle_for(int code)
{
	switch (code) {
	case ESLURM_INVALID_PARTITION_NAME:
		return WAIT_PART_CONFIG;
	case ESLURM_RESERVATION_INVALID:
		return WAIT_RESV_DELETED;
	case ESLURM_INVALID_LICENSES:
		return WAIT_LICENSES;
	default:
		return FAIL_BAD_CONSTRAINTS;
	}
}

struct demand *line_demand(const struct cluster *cluster, struct line *line)
{
	struct error err;

	if (line->demand && line->demand->layout_version == cluster->layout_version)
		return line->demand;
	demand_free(EXCHANGE(line->demand, demand_compile(cluster, &line->needs, &err)));
	if (!line->demand) {
		line->demand = demand_new(cluster, &line->needs);
		line->demand->obstacle = obstacle_for(err.code);
	}
	return line->demand;
}
