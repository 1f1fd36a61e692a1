#include "agent/pmi.h"

#include <fcntl.h>
#include <sys/socket.h>

#include "agent/pmi_store.h"
#include "agent/pmi_wire.h"
#include "base/text.h"
#include "model/job_env.h"
#include "rpc/conduit.h"

/* What a node puts between two barriers must fit in one frame. */
enum { MOST_FRESH_BYTES = FRAME_MAX_SIZE / 2 };

struct peer {
	struct pmi *pmi;
	uint32_t rank;
	int version;
	struct conduit conduit; /* for its bytes, which are no frames */
	/* It has one request at a time, which stays here until it is answered. */
	const struct command *command;
	struct buffer request;
	bool at_barrier;
};

struct pmi {
	const struct step *step;
	const struct pmi_events *events;
	void *owner;
	struct pmi_store shared, of_node;
	struct buffer fresh;
	uint32_t at_barrier, peer_count;
	struct peer peers[];
};

enum outcome { DONE, FAILED, WAITS };

struct command {
	int version;
	const char *name, *answer;
	/* Appends the answer's own fields. A request that WAITS is served again after any change.
	 */
	enum outcome (*serve)(struct peer *peer, struct buffer *answer);
};

#define PEERS_FOREACH(peer, pmi)                                                                   \
	for (struct peer *peer = (pmi)->peers; peer < (pmi)->peers + (pmi)->peer_count; peer++)

static const char *field(const struct peer *peer, const char *name)
{
	return job_env_get(buffer_span(&peer->request), name);
}

static void put_name(struct buffer *out, const char *name, const struct step *step)
{
	buffer_printf(out, "%s=%u.%u%c", name, step->job_id, step->id, '\0');
}

/* Commands */

static bool asks_for_version_2(const struct peer *peer)
{
	return text_equal(field(peer, "pmi_version"), "2");
}

static enum outcome serve_init(struct peer *peer, struct buffer *answer)
{
	job_env_put_number(answer, "pmi_version", asks_for_version_2(peer) ? 2 : 1);
	job_env_put_number(answer, "pmi_subversion", asks_for_version_2(peer) ? 0 : 1);
	return DONE;
}

static enum outcome serve_full_init(struct peer *peer, struct buffer *answer)
{
	job_env_put_number(answer, "pmi-version", 2);
	job_env_put_number(answer, "pmi-subversion", 0);
	job_env_put_number(answer, "rank", peer->rank);
	job_env_put_number(answer, "size", step_tasks(peer->pmi->step));
	job_env_put_number(answer, "appnum", 0);
	job_env_put_text(answer, "debugged", "FALSE");
	job_env_put_text(answer, "pmiverbose", "FALSE");
	return DONE;
}

static enum outcome serve_maxes(struct peer *peer, struct buffer *answer)
{
	job_env_put_number(answer, "kvsname_max", 256);
	job_env_put_number(answer, "keylen_max", PMI_LONGEST_KEY);
	job_env_put_number(answer, "vallen_max", PMI_LONGEST_VALUE);
	return DONE;
}

static enum outcome serve_appnum(struct peer *peer, struct buffer *answer)
{
	job_env_put_number(answer, "appnum", 0);
	return DONE;
}

static enum outcome serve_size(struct peer *peer, struct buffer *answer)
{
	job_env_put_number(answer, "size", step_tasks(peer->pmi->step));
	return DONE;
}

static enum outcome serve_name(struct peer *peer, struct buffer *answer)
{
	put_name(answer, peer->version == 2 ? "jobid" : "kvsname", peer->pmi->step);
	return DONE;
}

static enum outcome store(const struct peer *peer, struct pmi_store *where)
{
	const char *key = field(peer, "key"), *value = field(peer, "value");

	return !text_is_empty(key) && value && pmi_store_put(where, key, value) ? DONE : FAILED;
}

static enum outcome serve_put(struct peer *peer, struct buffer *answer)
{
	struct pmi *pmi = peer->pmi;

	if (pmi->fresh.size > MOST_FRESH_BYTES || store(peer, &pmi->shared) == FAILED)
		return FAILED;
	buffer_printf(&pmi->fresh, "%s%c%s%c", field(peer, "key"), '\0', field(peer, "value"),
		      '\0');
	return DONE;
}

static enum outcome serve_put_on_node(struct peer *peer, struct buffer *answer)
{
	return store(peer, &peer->pmi->of_node);
}

static enum outcome look_up(const struct peer *peer, const struct pmi_store *where,
			    struct buffer *answer)
{
	const char *value = pmi_store_get(where, field(peer, "key"));

	if (!value && text_equal(field(peer, "wait"), "TRUE"))
		return WAITS;
	if (peer->version == 2)
		job_env_put_text(answer, "found", value ? "TRUE" : "FALSE");
	if (value)
		buffer_printf(answer, "value=%s%c", value, '\0');
	return value || peer->version == 2 ? DONE : FAILED;
}

static enum outcome serve_get(struct peer *peer, struct buffer *answer)
{
	return look_up(peer, &peer->pmi->shared, answer);
}

static enum outcome serve_get_on_node(struct peer *peer, struct buffer *answer)
{
	return look_up(peer, &peer->pmi->of_node, answer);
}

static enum outcome serve_barrier(struct peer *peer, struct buffer *answer)
{
	struct pmi *pmi = peer->pmi;

	if (!EXCHANGE(peer->at_barrier, true) && ++pmi->at_barrier == pmi->peer_count) {
		must_succeed(pmi->fresh.failed ? -1 : 0);
		pmi->events->fenced(pmi->owner, buffer_span(&pmi->fresh));
		buffer_clear(&pmi->fresh);
	}
	if (pmi->at_barrier > 0)
		return WAITS;
	peer->at_barrier = false;
	return DONE;
}

static enum outcome serve_abort(struct peer *peer, struct buffer *answer)
{
	uint64_t code = EXIT_FAILURE;

	text_to_number(text_or(field(peer, "exitcode"), ""), UINT8_MAX, &code);
	peer->pmi->events->aborted(peer->pmi->owner, peer->rank, (int)code);
	return DONE;
}

static enum outcome serve_nothing(struct peer *peer, struct buffer *answer)
{
	return DONE;
}

static enum outcome serve_refusal(struct peer *peer, struct buffer *answer)
{
	job_env_put_text(answer, peer->version == 2 ? "errmsg" : "msg", "not_supported");
	return FAILED;
}

/* In PMI-2, every answer is named after its request. A row with no name is for all the rest. */
static const struct command commands[] = {
	{ 1, "init", "response_to_init", serve_init },
	{ 1, "get_maxes", "maxes", serve_maxes },
	{ 1, "get_appnum", "appnum", serve_appnum },
	{ 1, "get_universe_size", "universe_size", serve_size },
	{ 1, "get_my_kvsname", "my_kvsname", serve_name },
	{ 1, "put", "put_result", serve_put },
	{ 1, "get", "get_result", serve_get },
	{ 1, "barrier_in", "barrier_out", serve_barrier },
	{ 1, "finalize", "finalize_ack", serve_nothing },
	{ 1, "abort", NULL, serve_abort },
	{ 1, "publish_name", "publish_result", serve_refusal },
	{ 1, "unpublish_name", "unpublish_result", serve_refusal },
	{ 1, "lookup_name", "lookup_result", serve_refusal },
	{ 1, "endcmd", "spawn_result", serve_refusal }, /* the last of a spawn's many lines */
	{ 1, "", NULL, serve_nothing },			/* the others */
	{ 1, NULL, "error", serve_refusal },
	{ 2, "fullinit", "", serve_full_init },
	{ 2, "job-getid", "", serve_name },
	{ 2, "kvs-put", "", serve_put },
	{ 2, "kvs-get", "", serve_get },
	{ 2, "kvs-fence", "", serve_barrier },
	{ 2, "info-getjobattr", "", serve_get },
	{ 2, "info-putnodeattr", "", serve_put_on_node },
	{ 2, "info-getnodeattr", "", serve_get_on_node },
	{ 2, "finalize", "", serve_nothing },
	{ 2, "abort", NULL, serve_abort },
	{ 2, NULL, "", serve_refusal },
};

/* Serving */

static const struct command *find_command(const struct peer *peer)
{
	const char *name = text_equal(peer->request.data, "endcmd") ? "endcmd" : field(peer, "cmd");
	const struct command *command = commands;

	while (command->version != peer->version ||
	       (command->name && !text_equal(command->name, name)))
		command++;
	return command;
}

static void send_answer(struct peer *peer, enum outcome outcome, struct span own)
{
	SCOPED(buffer) fields = { 0 };

	if (peer->version == 2)
		buffer_printf(&fields, "cmd=%s-response%c", text_or(field(peer, "cmd"), ""), '\0');
	else
		job_env_put_text(&fields, "cmd", peer->command->answer);
	job_env_put_text(&fields, "thrid", field(peer, "thrid"));
	job_env_put_number(&fields, "rc", outcome == FAILED);
	buffer_append(&fields, own.data, own.size);
	pmi_wire_write(peer->version, buffer_span(&fields), &peer->conduit.output);
	conduit_flush(&peer->conduit);
}

/* Returns whether the request has been dealt with. */
static bool try_request(struct peer *peer)
{
	SCOPED(buffer) answer = { 0 };
	enum outcome outcome = peer->command->serve(peer, &answer);

	if (outcome == WAITS)
		return false;
	if (peer->command->answer)
		send_answer(peer, outcome, buffer_span(&answer));
	if (peer->command->serve == serve_init && asks_for_version_2(peer))
		peer->version = 2;
	peer->command = NULL;
	buffer_clear(&peer->request);
	return true;
}

static bool take_request(struct peer *peer)
{
	struct buffer *input = &peer->conduit.channel.input;
	ssize_t size = pmi_wire_read(peer->version, buffer_span(input), &peer->request);

	if (size < 0)
		conduit_clear(&peer->conduit);
	if (size <= 0)
		return false;
	buffer_drop(input, size);
	peer->command = find_command(peer);
	return true;
}

/* A task is heard only when it has read its last answer, so nothing piles up. */
static bool is_heard(const struct peer *peer)
{
	return !peer->command && conduit_backlog(&peer->conduit) == 0;
}

static void serve_peer(void *subject)
{
	struct peer *peer = subject;

	conduit_flush(&peer->conduit);
	if (is_heard(peer) && conduit_fill(&peer->conduit) < 0)
		conduit_clear(&peer->conduit);
}

/* Returns whether any request was dealt with, which may be what another waits for. */
static bool serve_requests(struct pmi *pmi)
{
	bool moved = false;

	PEERS_FOREACH (peer, pmi)
		while ((peer->command || (is_heard(peer) && take_request(peer))) &&
		       try_request(peer))
			moved = true;
	return moved;
}

void pmi_gather(struct pmi *pmi, struct poller *poller)
{
	while (serve_requests(pmi))
		continue;
	PEERS_FOREACH (peer, pmi)
		if (!peer->command)
			poller_add(poller, peer->conduit.channel.fd,
				   is_heard(peer) ? POLLIN : POLLOUT, serve_peer, peer);
}

void pmi_learn(struct pmi *pmi, struct span pairs)
{
	const char *key = NULL;

	VARIABLES_FOREACH (text, pairs) {
		if (key)
			pmi_store_put(&pmi->shared, key, text);
		key = key ? NULL : text;
	}
	if (pairs.size > 0)
		return;
	/* All leave this barrier before any can enter the next. */
	pmi->at_barrier = 0;
	PEERS_FOREACH (peer, pmi)
		if (peer->at_barrier)
			try_request(peer);
}

/* Beginning and ending */

struct pmi *pmi_new(const struct step *step, uint32_t part, const struct pmi_events *events,
		    void *owner)
{
	const struct numbers *ranks = &step->parts.items[part].ranks;
	struct pmi *pmi = must_calloc(1, sizeof(*pmi) + ranks->count * sizeof(struct peer));
	AUTO_FREE char *size = MUST(text_format("%u", step_tasks(step)));
	SCOPED(buffer) mapping = { 0 };

	*pmi = (struct pmi){ step, events, owner, .peer_count = ranks->count };
	for (uint32_t i = 0; i < ranks->count; i++)
		pmi->peers[i] = (struct peer){ pmi, ranks->items[i], 1, .conduit = CONDUIT_ON(-1) };
	pmi_store_put(&pmi->shared, "universeSize", size);
	/* Without it, the library works out for itself which tasks share a node. */
	pmi_put_mapping(&mapping, step);
	if (mapping.size < PMI_LONGEST_VALUE)
		pmi_store_put(&pmi->shared, "PMI_process_mapping", buffer_text(&mapping));
	return pmi;
}

void pmi_free(struct pmi *pmi)
{
	if (!pmi)
		return;
	PEERS_FOREACH (peer, pmi) {
		conduit_clear(&peer->conduit);
		buffer_clear(&peer->request);
	}
	pmi_store_clear(&pmi->shared);
	pmi_store_clear(&pmi->of_node);
	buffer_clear(&pmi->fresh);
	free(pmi);
}

int pmi_connect(struct pmi *pmi, uint32_t local_id, struct buffer *environment, struct error *err)
{
	struct peer *peer = &pmi->peers[local_id];
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) < 0)
		return error_errno(err, "cannot make the PMI socket of task %u", peer->rank);
	fcntl(ends[0], F_SETFL, O_NONBLOCK);
	peer->conduit.channel.fd = ends[0];
	job_env_put_number(environment, "PMI_FD", ends[1]);
	job_env_put_number(environment, "PMI_RANK", peer->rank);
	job_env_put_number(environment, "PMI_SIZE", step_tasks(pmi->step));
	put_name(environment, "PMI_JOBID", pmi->step);
	return ends[1];
}
