/* From the words of -j, -u, -t and -w to the library's filter. */
#include "base/hostlist.h"
#include "base/indexes.h"
#include "base/names.h"
#include "base/text.h"
#include "base/users.h"
#include "common/cli.h"
#include "squeue/squeue.h"

static bool is_job_id(const char *text)
{
	SCOPED(indexes) tasks = { 0 };
	struct error err;
	uint64_t id;

	if (!text_scan_number(&text, NO_VAL - 1, &id) || id == 0)
		return false;
	return !*text || text_equal(text, "_*") ||
	       (*text == '_' && indexes_parse(&tasks, text + 1, &err) == 0);
}

/*
 * Commas part jobs, except between brackets: "7,8_[1,3]". A step's ".0" is dropped, and so is
 * the ";CLUSTER" of sbatch --parsable.
 */
static int parse_jobs(struct strings *jobs, const char *text)
{
	for (const char *end; !text_is_empty(text); text = end + (*end == ',')) {
		end = text + strcspn(text, ",[");
		if (*end == '[')
			end = strchrnul(strchrnul(end, ']'), ',');
		if (end == text)
			continue;
		must_succeed(strings_add_part(jobs, text, end - text));

		char *id = jobs->items[jobs->count - 1];

		id[strcspn(id, ".;")] = '\0';
		if (!is_job_id(id))
			return cli_error("Invalid job id: %.*s", (int)(end - text), text);
	}
	return 0;
}

static int parse_users(struct numbers *ids, const char *text)
{
	SCOPED(strings) names = { 0 };
	struct error err;
	uid_t uid;

	must_succeed(strings_split(&names, text, ","));
	VEC_FOREACH (name, &names) {
		if (user_parse(*name, &uid, &err) < 0)
			return cli_error("Invalid user: %s", *name);
		must_succeed(numbers_add(ids, uid));
	}
	return 0;
}

static int refuse_state(const char *word)
{
	SCOPED(buffer) names = { 0 };

	for (uint32_t state = 0; state < JOB_END; state++)
		buffer_printf(&names, "%s,", job_state_name(state));
	cli_error("Invalid job state specified: %s", word);
	return cli_error("Valid job states include: %s%s", buffer_text(&names),
			 job_state_name(JOB_COMPLETING));
}

static int parse_states(struct numbers *states, const char *text)
{
	SCOPED(strings) words = { 0 };
	bool wants_all = false;
	uint32_t state;

	must_succeed(strings_split(&words, text_or(text, "PD,R,S,CG,SO"), ","));
	VEC_FOREACH (word, &words) {
		if (strcasecmp(*word, "all") == 0)
			wants_all = true;
		else if (job_state_parse(*word, &state))
			must_succeed(numbers_add(states, state));
		else
			return refuse_state(*word);
	}
	if (wants_all)
		numbers_clear(states);
	return 0;
}

/* The node of that name or, failing that, the first on a host of that name. */
static const char *node_called(const node_info_msg_t *nodes, const char *name)
{
	char here[HOST_NAME_MAX + 1] = "";
	const char *on_host = NULL;

	if (text_equal(name, "localhost") && gethostname(here, sizeof(here) - 1) == 0)
		*strchrnul(here, '.') = '\0';
	for (uint32_t i = 0; i < nodes->record_count; i++) {
		const node_info_t *node = &nodes->node_array[i];

		if (text_equal(node->name, name))
			return node->name;
		if (!on_host && text_equal(node->node_hostname, text_or(here, name)))
			on_host = node->name;
	}
	return on_host;
}

static int name_nodes(struct buffer *names, const struct hostlist *hosts,
		      const node_info_msg_t *nodes)
{
	for (size_t i = 0; i < hostlist_count(hosts); i++) {
		const char *name = node_called(nodes, hostlist_at(hosts, i));

		if (!name)
			return cli_error("Invalid node name %s", hostlist_at(hosts, i));
		buffer_printf(names, "%s%s", i ? "," : "", name);
	}
	return 0;
}

static int parse_nodes(char **result, const char *text)
{
	if (text_is_empty(text))
		return 0;

	struct error err;
	AUTO(hostlist) hosts = hostlist_parse(text, &err);
	SCOPED(buffer) names = { 0 };
	node_info_msg_t *nodes;

	if (!hosts)
		return cli_error("Invalid node list: %s", err.text);
	if (slurm_load_node(0, &nodes, SHOW_ALL) != 0)
		return report_failure("slurm_load_node error");

	int status = name_nodes(&names, hosts, nodes);

	slurm_free_node_info_msg(nodes);
	*result = MUST(buffer_take_text(&names));
	return status;
}

static bool has_empty_list(const spur_job_filter_t *filter, const struct selection_text *text)
{
	const char *lists[] = { text->jobs,	  text->users,	 text->states,
				text->nodes,	  filter->names, filter->partitions,
				filter->accounts, filter->qos,	 filter->reservations,
				filter->licenses };

	ARRAY_FOREACH (list, lists)
		if (*list && !(*list)[strspn(*list, ",")])
			return true;
	return false;
}

int selection_parse(struct selection *selection, const struct selection_text *text)
{
	spur_job_filter_t *filter = &selection->filter;

	if (parse_jobs(&selection->jobs, text->jobs) < 0 ||
	    parse_users(&selection->user_ids, text->users) < 0 ||
	    parse_states(&selection->states, text->states) < 0 ||
	    parse_nodes(&selection->nodes, text->nodes) < 0)
		return -1;
	filter->jobs = (const char *const *)selection->jobs.items;
	filter->job_count = selection->jobs.count;
	filter->user_ids = selection->user_ids.items;
	filter->user_count = selection->user_ids.count;
	filter->states = selection->states.items;
	filter->state_count = selection->states.count;
	filter->nodes = selection->nodes;
	filter->ignores_case = true;
	selection->is_void = has_empty_list(filter, text);
	/* A job that is asked for by id is shown even in a hidden partition. */
	if (filter->job_count)
		filter->show_flags |= SHOW_ALL;
	return 0;
}

void selection_clear(struct selection *selection)
{
	strings_clear(&selection->jobs);
	numbers_clear(&selection->user_ids);
	numbers_clear(&selection->states);
	free(TAKE(selection->nodes));
}
