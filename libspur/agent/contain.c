#include "agent/contain.h"

#include "agent/contain_binding.h"
#include "agent/contain_cgroups.h"
#include "base/text.h"
#include "plugin/hardware.h"

struct containment {
	struct cpu_list cpus;	    /* empty unless tasks are placed */
	struct cgroup_roots *roots; /* or NULL */
	struct error problem;	    /* its code is 0 if there is none */
};

struct cell {
	const struct site *site;
	struct cgroup *cgroup; /* or NULL */
	struct binder *binder; /* or NULL */
	struct numbers gpus;
	bool frozen;
};

/* The node */

static int list_cpus(struct cpu_list *cpus, const struct config *config, struct error *err)
{
	AUTO_FREE struct spur_cpu *found = MUST_NEW_ARRAY(struct spur_cpu, CPU_SETSIZE);
	ssize_t count = hardware_list_cpus(config->plugin_dir, found, CPU_SETSIZE, err);

	for (ssize_t i = 0; i < count; i++)
		VEC_MUST_ADD(cpus, found[i]);
	return count < 0 ? -1 : 0;
}

struct containment *containment_new(const struct site *site)
{
	const struct contain_settings *settings = &site->config->contain;

	if (!settings->tracks && !settings->task_plugins)
		return NULL;

	struct containment *containment = MUST_NEW(struct containment);
	struct error err;

	if ((contain_places_tasks(settings) &&
	     list_cpus(&containment->cpus, site->config, &err) < 0) ||
	    ((settings->tracks || settings->constraints) &&
	     !(containment->roots = cgroup_roots_find(site, &err))))
		containment->problem = err;
	return containment;
}

void containment_free(struct containment *containment)
{
	if (!containment)
		return;
	vec_release(&containment->cpus);
	cgroup_roots_free(containment->roots);
	free(containment);
}

const char *containment_problem(const struct containment *containment)
{
	return containment && containment->problem.code ? containment->problem.text : NULL;
}

void containment_evict(const struct containment *containment, const struct spool_entry *entry)
{
	if (containment && containment->roots)
		cgroup_destroy(cgroup_of(containment->roots, entry));
}

/* What a job or a step is held to */

/* What either has been given on this node. All of it is borrowed. */
struct holding {
	const char *cpu_ids;
	uint64_t memory_mb; /* 0 where memory is not handed out */
	const struct grant *grants;
	uint32_t grant_count;
};

static struct holding holding_of_share(const struct share *share)
{
	return (struct holding){ share->cpu_ids, share->memory_mb, share->grants.items,
				 share->grants.count };
}

static struct holding holding_of_part(const struct step *step, const struct step_part *part,
				      struct holding holding)
{
	holding.cpu_ids = text_or(part->cpu_ids, holding.cpu_ids);
	holding.memory_mb = part->memory_mb ?: holding.memory_mb;
	if (step_names_devices(step->needs)) {
		holding.grants = part->grants.items;
		holding.grant_count = part->grants.count;
	}
	return holding;
}

static bool is_gpu(const char *name)
{
	return text_equal(name, "gpu") || text_equal(name, "shard");
}

/* Whoever has a shard of a GPU must be able to open all of it. */
static bool holds(const struct holding *holding, const struct device *device)
{
	for (uint32_t i = 0; i < holding->grant_count; i++) {
		const struct grant *grant = &holding->grants[i];

		if (grant->index == device->index &&
		    (text_equal(grant->name, device->name) ||
		     (is_gpu(grant->name) && is_gpu(device->name))))
			return true;
	}
	return false;
}

void devices_list_held(const struct node *node, const struct share *share,
		       const struct step_part *part, struct strings *files, struct numbers *gpus)
{
	struct holding holding = holding_of_share(share);

	if (part)
		holding = (struct holding){ .grants = part->grants.items, part->grants.count };
	VEC_FOREACH (device, &node->devices) {
		if (!device->file || !holds(&holding, device) ||
		    strings_contain(files, device->file))
			continue;
		must_succeed(strings_add(files, device->file));
		if (is_gpu(device->name))
			VEC_MUST_ADD(gpus, device->index);
	}
	numbers_sort_unique(gpus);
}

static void sort_devices(struct cell *cell, const struct holding *holding, struct strings *denied)
{
	VEC_FOREACH (device, &cell->site->node->devices) {
		if (!device->file)
			continue;
		if (!holds(holding, device))
			must_succeed(strings_add(denied, device->file));
		else if (is_gpu(device->name))
			VEC_MUST_ADD(&cell->gpus, device->index);
	}
	numbers_sort_unique(&cell->gpus);
}

static struct cgroup_limits limits_of(const struct site *site, const struct holding *holding)
{
	SCOPED(cpu_list) cpus = { 0 };

	if (site->containment->cpus.count)
		cpu_list_select(&cpus, &site->containment->cpus, site->node, holding->cpu_ids);
	return (struct cgroup_limits){
		cpu_list_mask(&cpus),
		memory_limits_of(&site->config->contain, holding->memory_mb,
				 site->node->real_memory),
	};
}

/* Cells */

struct cell_plan {
	struct holding of_job, own;
	const struct binding_request *binding; /* or NULL */
};

static int make_cgroup(struct cell *cell, const struct spool_entry *entry,
		       const struct cell_plan *plan, struct error *err)
{
	const struct site *site = cell->site;
	struct cgroup_limits of_job = limits_of(site, &plan->of_job);
	struct cgroup_limits own = limits_of(site, &plan->own);
	SCOPED(strings) denied = { 0 };

	sort_devices(cell, &plan->own, &denied);
	cell->cgroup = cgroup_of(site->containment->roots, entry);
	return cgroup_create(cell->cgroup, &of_job, &own, &denied, err);
}

static int make_binder(struct cell *cell, const struct cell_plan *plan, struct error *err)
{
	const struct cpu_list *machine = &cell->site->containment->cpus;
	SCOPED(cpu_list) own = { 0 };

	cpu_list_select(&own, machine, cell->site->node, plan->own.cpu_ids);
	cell->binder = binder_new(plan->binding, &own, machine, err);
	return cell->binder ? 0 : -1;
}

static int open_cell(struct cell **result, const struct site *site, const struct spool_entry *entry,
		     const struct cell_plan *plan, struct error *err)
{
	if (containment_problem(site->containment)) {
		*err = site->containment->problem;
		return -1;
	}

	struct cell *cell = *result = MUST_NEW(struct cell);

	cell->site = site;
	if (plan->binding && make_binder(cell, plan, err) < 0)
		return -1;
	return site->containment->roots ? make_cgroup(cell, entry, plan, err) : 0;
}

int cell_open_for_script(struct cell **cell, const struct site *site,
			 const struct spool_entry *entry, const struct launch *launch,
			 struct error *err)
{
	/* A task that wants no number of CPUs is bound to all that there are. */
	static const struct binding_request to_all = { .tasks = 1 };
	struct holding holding = holding_of_share(&launch->job->run->shares.items[launch->share]);
	bool binds = site->config->contain.task_plugins & TASK_AFFINITY;

	if (!site->containment)
		return 0;
	return open_cell(cell, site, entry,
			 &(struct cell_plan){ holding, holding, binds ? &to_all : NULL }, err);
}

int cell_open_for_step(struct cell **cell, const struct site *site, const struct spool_entry *entry,
		       const struct permit *permit, const struct task_spec *spec, struct error *err)
{
	if (!site->containment)
		return 0;

	const struct step_part *part =
		&permit->step->parts.items[permit_find_part(permit, site->node->name)];
	struct holding of_job = holding_of_share(&permit->job->run->shares.items[part->share]);
	struct binding_request binding = binding_request_of(site->config, permit, part, spec);
	struct cell_plan plan = { of_job, holding_of_part(permit->step, part, of_job),
				  contain_places_tasks(&site->config->contain) ? &binding : NULL };

	return open_cell(cell, site, entry, &plan, err);
}

void cell_close(struct cell *cell)
{
	if (!cell)
		return;
	cgroup_destroy(cell->cgroup);
	binder_free(cell->binder);
	numbers_clear(&cell->gpus);
	free(cell);
}

int cell_join(const struct cell *cell, struct error *err)
{
	return cell && cell->cgroup ? cgroup_join(cell->cgroup, err) : 0;
}

/* Joining a cpuset undoes any binding, so that comes second. */
int cell_enter(const struct cell *cell, uint32_t local_id, struct error *err)
{
	if (cell_join(cell, err) < 0)
		return -1;
	return cell && cell->binder ? binder_apply(cell->binder, local_id, err) : 0;
}

void cell_report_binding(const struct cell *cell, uint32_t local_id, uint32_t rank)
{
	if (cell && cell->binder)
		binder_report(cell->binder, cell->site->node->name, local_id, rank);
}

void cell_put_variables(const struct cell *cell, struct buffer *block)
{
	if (cell && cell->binder)
		binder_put_variables(cell->binder, block);
}

static bool constrains(const struct cell *cell, unsigned constraints)
{
	return cell && cell->cgroup && cell->site->config->contain.constraints & constraints;
}

const struct numbers *cell_gpus(const struct cell *cell)
{
	return constrains(cell, CONSTRAIN_DEVICES) && cell->gpus.count ? &cell->gpus : NULL;
}

bool cell_freeze(struct cell *cell)
{
	if (!cell || !cell->cgroup || !cell->site->config->contain.tracks)
		return false;
	return cell->frozen = cgroup_set_frozen(cell->cgroup, true) == 0;
}

void cell_thaw(struct cell *cell)
{
	if (cell && TAKE(cell->frozen))
		cgroup_set_frozen(cell->cgroup, false);
}

uint64_t cell_oom_kills(const struct cell *cell)
{
	return constrains(cell, CONSTRAIN_MEMORY) ? cgroup_oom_kills(cell->cgroup) : 0;
}
