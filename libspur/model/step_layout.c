#include "model/step_layout.h"

#include "base/hostlist.h"
#include "base/text.h"
#include "model/step_room.h"

/* One of the run's nodes, while a step is being fitted. */
struct seat {
	const char *name;
	struct step_room room;
	bool listed, excluded, chosen;
	uint32_t comfort;  /* the tasks that it holds with CPUs for each */
	uint32_t capacity; /* the most that it may be given */
	int lack;	   /* the code for what bounds its capacity */
	uint32_t tasks;
	struct numbers ranks;
};

struct fitting {
	const struct step_needs *needs;
	const struct step_ground *ground;
	struct step_demand demand;
	struct seat *seats;
	uint32_t seat_count;
	struct numbers listed; /* the seats of req_nodes, in its order and with its repeats */
	uint32_t least_nodes, most_nodes;
	uint32_t tasks; /* 0 until the nodes decide it */
};

#define SEATS_FOREACH(item, fitting)                                                               \
	for (struct seat *item = (fitting)->seats;                                                 \
	     item < (fitting)->seats + (fitting)->seat_count; item++)

static void fitting_clear(struct fitting *fitting)
{
	SEATS_FOREACH (seat, fitting) {
		step_room_clear(&seat->room);
		numbers_clear(&seat->ranks);
	}
	free(fitting->seats);
	numbers_clear(&fitting->listed);
	step_demand_clear(&fitting->demand);
}

static uint32_t method_of(const struct step_needs *needs)
{
	bool given = GIVEN(needs->task_dist) && !(needs->task_dist & SLURM_DIST_UNKNOWN);

	return given ? needs->task_dist & SLURM_DIST_NODEMASK : SLURM_DIST_BLOCK;
}

/* Reading the request */

static struct seat *find_seat(const struct fitting *fitting, const char *name)
{
	SEATS_FOREACH (seat, fitting)
		if (text_equal(seat->name, name))
			return seat;
	return NULL;
}

static int mark_nodes(struct fitting *fitting, struct error *err)
{
	AUTO(hostlist) listed = hostlist_parse(fitting->needs->req_nodes, err);
	AUTO(hostlist) excluded = listed ? hostlist_parse(fitting->needs->exc_nodes, err) : NULL;

	if (!excluded)
		return error_recode(err, ESLURM_INVALID_NODE_NAME);
	SEATS_FOREACH (seat, fitting)
		seat->excluded = seat - fitting->seats < fitting->needs->relative ||
				 seat->room.share->released ||
				 hostlist_find(excluded, seat->name) >= 0;
	for (size_t i = 0; i < hostlist_count(listed); i++) {
		struct seat *seat = find_seat(fitting, hostlist_at(listed, i));

		if (!seat || seat->excluded)
			return error_set(err, ESLURM_REQUESTED_NODE_CONFIG_UNAVAILABLE,
					 "node %s is %s", hostlist_at(listed, i),
					 seat ? "both required and excluded" : "not the job's");
		seat->listed = true;
		must_succeed(numbers_add(&fitting->listed, seat - fitting->seats));
	}
	return 0;
}

/* With no word on it, a step spreads over as many nodes as it has tasks for. */
static int bound_nodes(struct fitting *fitting, struct error *err)
{
	const struct step_needs *needs = fitting->needs;
	uint32_t listed = 0, open = 0;

	SEATS_FOREACH (seat, fitting) {
		listed += seat->listed;
		open += !seat->excluded;
	}
	fitting->tasks = GIVEN_OR(needs->num_tasks, 0);
	fitting->least_nodes = GIVEN_OR(needs->min_nodes, listed ?: fitting->tasks ? 1 : open);
	fitting->most_nodes =
		GIVEN_OR(needs->max_nodes, GIVEN_OR(needs->min_nodes, listed ?: open));
	if (fitting->tasks) {
		fitting->least_nodes = MIN(fitting->least_nodes, fitting->tasks);
		fitting->most_nodes = MIN(fitting->most_nodes, fitting->tasks);
	}
	if (open == 0 || fitting->least_nodes > MIN(open, fitting->most_nodes))
		return error_set(err, ESLURM_INVALID_NODE_COUNT,
				 "the step needs %u nodes, and may use %u of the job's",
				 MAX(fitting->least_nodes, 1), MIN(open, fitting->most_nodes));
	/* A list that is long enough is all that there is to choose from. */
	if (listed >= fitting->most_nodes)
		SEATS_FOREACH (seat, fitting)
			seat->excluded = !seat->listed;
	return 0;
}

static int fitting_begin(struct fitting *fitting, struct error *err)
{
	const struct run *run = fitting->ground->run;

	fitting->seats = MUST_NEW_ARRAY(struct seat, run->shares.count);
	VEC_FOREACH (share, &run->shares)
		fitting->seats[fitting->seat_count++] =
			(struct seat){ share->node, .room = step_room_of(share) };
	if (step_demand_read(&fitting->demand, fitting->needs, err) < 0 ||
	    mark_nodes(fitting, err) < 0)
		return -1;
	return bound_nodes(fitting, err);
}

/* Choosing nodes, and how many tasks each gets */

static void limit(struct seat *seat, uint32_t most, int lack)
{
	if (most < seat->capacity) {
		seat->capacity = most;
		seat->lack = lack;
	}
}

static void measure(const struct fitting *fitting, struct seat *seat)
{
	const struct step_needs *needs = fitting->needs;
	bool taken = needs->flags & SSF_WHOLE ? seat->room.cpus_taken > 0 : seat->room.cpus == 0;

	seat->chosen = false;
	seat->tasks = 0;
	seat->capacity = UINT32_MAX;
	seat->comfort = seat->room.cpus / fitting->demand.cpus_per_task;
	if (taken || !(needs->flags & (SSF_OVERCOMMIT | SSF_EXT_LAUNCHER)))
		limit(seat, taken ? 0 : seat->comfort, ESLURM_TOO_MANY_REQUESTED_CPUS);
	limit(seat, step_room_memory_tasks(&seat->room, &fitting->demand),
	      ESLURM_INVALID_TASK_MEMORY);
	limit(seat, step_room_device_tasks(&seat->room, &fitting->demand), ESLURM_INVALID_GRES);
	limit(seat, GIVEN_OR(needs->ntasks_per_node, UINT32_MAX), ESLURM_BAD_TASK_COUNT);
	limit(seat, fitting->ground->max_tasks_per_node, ESLURM_BAD_TASK_COUNT);
}

static struct seat *roomiest_spare(const struct fitting *fitting)
{
	struct seat *best = NULL;

	SEATS_FOREACH (seat, fitting)
		if (!seat->chosen && !seat->excluded && (!best || seat->capacity > best->capacity))
			best = seat;
	return best;
}

/* Earlier nodes come first, and give way to later ones only if the tasks need the room. */
static uint64_t widen(struct fitting *fitting, uint64_t capacity)
{
	for (struct seat *seat = fitting->seats + fitting->seat_count;
	     capacity < fitting->tasks && seat-- > fitting->seats;) {
		struct seat *spare = seat->chosen ? roomiest_spare(fitting) : NULL;

		if (spare && spare->capacity > seat->capacity && spare->listed == seat->listed) {
			capacity += spare->capacity - seat->capacity;
			spare->chosen = TAKE(seat->chosen);
		}
	}
	return capacity;
}

static int refuse(const struct fitting *fitting, struct error *err)
{
	const struct seat *tightest = NULL;

	SEATS_FOREACH (seat, fitting)
		if (!seat->excluded && (!tightest || seat->capacity < tightest->capacity))
			tightest = seat;
	return error_code(err, tightest ? tightest->lack : ESLURM_INVALID_NODE_COUNT);
}

static int choose(struct fitting *fitting, struct error *err)
{
	uint32_t each = fitting->tasks ? 1 : GIVEN_OR(fitting->needs->ntasks_per_node, 1U);
	uint32_t count = 0;
	uint64_t capacity = 0;

	SEATS_FOREACH (seat, fitting)
		measure(fitting, seat);
	for (int listed = 1; listed >= 0; listed--) {
		SEATS_FOREACH (seat, fitting) {
			if (seat->listed != listed || seat->excluded ||
			    count == fitting->most_nodes)
				continue;
			if (seat->capacity < each && listed &&
			    fitting->listed.count <= fitting->most_nodes)
				return error_code(err, seat->lack);
			seat->chosen = seat->capacity >= each;
			capacity += seat->chosen ? seat->capacity : 0;
			count += seat->chosen;
		}
	}
	if (count < fitting->least_nodes || widen(fitting, capacity) < fitting->tasks)
		return refuse(fitting, err);
	return 0;
}

/* Gives each chosen node up to `helping` more tasks. Returns how many are left. */
static uint32_t deal_round(struct fitting *fitting, uint32_t left, uint32_t helping, bool crowd)
{
	SEATS_FOREACH (seat, fitting) {
		uint32_t most = crowd ? seat->capacity : MIN(seat->capacity, seat->comfort);
		uint32_t more = seat->chosen && most > seat->tasks ? most - seat->tasks : 0;

		more = MIN(more, MIN(left, helping));
		for (uint32_t i = 0; i < more; i++)
			must_succeed(numbers_add(&seat->ranks, 0));
		seat->tasks += more;
		left -= more;
	}
	return left;
}

static uint32_t plane_of(const struct step_needs *needs)
{
	return method_of(needs) == SLURM_DIST_PLANE ? GIVEN_OR(needs->plane_size, 1U) : 1;
}

static void deal(struct fitting *fitting)
{
	const struct step_needs *needs = fitting->needs;
	bool pack = GIVEN(needs->task_dist) && needs->task_dist & SLURM_DIST_PACK_NODES;
	uint32_t plane = plane_of(needs), left;

	if (!fitting->tasks) {
		deal_round(fitting, UINT32_MAX, GIVEN_OR(needs->ntasks_per_node, 1U), true);
		return;
	}
	left = deal_round(fitting, fitting->tasks, 1, true);
	left = deal_round(fitting, left, plane - 1, false);
	for (int crowd = 0; crowd <= 1; crowd++)
		for (uint32_t before = 0; left && left != before;)
			left = deal_round(fitting, before = left, pack ? left : plane, crowd);
}

/* Numbering the tasks */

static void number_in_turns(struct fitting *fitting)
{
	uint32_t turn = method_of(fitting->needs) == SLURM_DIST_BLOCK ? UINT16_MAX :
									plane_of(fitting->needs);

	for (uint32_t first = 0, rank = 0, before = 1; rank != before; first += turn) {
		before = rank;
		SEATS_FOREACH (seat, fitting)
			for (uint32_t i = first; i < seat->tasks && i < first + turn; i++)
				seat->ranks.items[i] = rank++;
	}
}

/* Under an arbitrary distribution, the list of nodes has an entry for each task. */
static int follow_list(struct fitting *fitting, struct error *err)
{
	uint32_t tasks = fitting->tasks ?: fitting->listed.count;

	if (tasks == 0 || tasks > fitting->listed.count)
		return error_set(
			err, ESLURM_BAD_DIST,
			"an arbitrary distribution needs a node to be listed for each task");
	SEATS_FOREACH (seat, fitting) {
		measure(fitting, seat);
		numbers_clear(&seat->ranks);
	}
	for (uint32_t rank = 0; rank < tasks; rank++) {
		struct seat *seat = &fitting->seats[fitting->listed.items[rank]];

		if (++seat->tasks > seat->capacity)
			return error_code(err, seat->lack);
		must_succeed(numbers_add(&seat->ranks, rank));
	}
	return 0;
}

static int arrange(struct fitting *fitting, struct error *err)
{
	if (method_of(fitting->needs) == SLURM_DIST_ARBITRARY)
		return follow_list(fitting, err);
	if (choose(fitting, err) < 0)
		return -1;
	SEATS_FOREACH (seat, fitting)
		numbers_clear(&seat->ranks);
	deal(fitting);
	number_in_turns(fitting);
	return 0;
}

/* Fills a step that has no parts, even if it then fails. */
static int fit(struct fitting *fitting, struct step *step, struct error *err)
{
	SCOPED_VEC(const char *) names = { 0 };
	SCOPED_VEC(const struct step_room *) rooms = { 0 };
	SCOPED(buffer) nodes = { 0 };

	if (arrange(fitting, err) < 0)
		return -1;
	SEATS_FOREACH (seat, fitting) {
		if (seat->tasks == 0)
			continue;
		VEC_MUST_ADD(&names, seat->name);
		VEC_MUST_ADD(&rooms, &seat->room);
		VEC_MUST_ADD(&step->parts, (struct step_part){ .share = seat - fitting->seats,
							       .ranks = TAKE(seat->ranks) });
	}
	hostlist_put_names(&nodes, names.items, names.count);
	step->nodes = MUST(buffer_take_text(&nodes));
	return step_rooms_furnish(rooms.items, &fitting->demand, step, err);
}

/* Returns whether they take anything. */
static bool subtract_others(struct fitting *fitting)
{
	bool crowded = false;

	for (size_t i = 0; i < fitting->ground->other_count; i++) {
		const struct step *other = fitting->ground->others[i];

		VEC_FOREACH (part, &other->parts) {
			if (part->ended || !step_is_exclusive(other->needs))
				continue;
			step_room_subtract(&fitting->seats[part->share].room, part);
			crowded = true;
		}
	}
	return crowded;
}

static void unfit(struct step *step)
{
	VEC_FOREACH (part, &step->parts)
		step_part_clear(part);
	vec_release(&step->parts);
	free(TAKE(step->nodes));
}

int step_lay_out(struct step *step, const struct step_ground *ground, struct error *err)
{
	SCOPED(fitting) fitting = { step->needs, .ground = ground };

	unfit(step);
	if (fitting_begin(&fitting, err) < 0 || fit(&fitting, step, err) < 0)
		return -1;
	if (!step_is_exclusive(step->needs) || !subtract_others(&fitting))
		return 0;
	unfit(step);
	return fit(&fitting, step, err) < 0 ? error_code(err, ESLURM_NODES_BUSY) : 0;
}
