#include "exchange.h"

#include <pmix.h>
#include <pthread.h>
#include <sys/queue.h>

#include "base/cleanup.h"

enum purpose { ARRIVAL, FETCH, ANSWER };

/* It opens each message. A step's nodes have one byte order, as its tasks need them to. */
struct header {
	uint64_t ticket; /* names the question */
	uint32_t purpose;
	union {
		uint32_t node_count; /* ARRIVAL: that take part */
		uint32_t rank;	     /* FETCH */
		int32_t status;	     /* ANSWER */
	};
};

/* A fence's ticket is a hash of its ranks, on which every node agrees. A fetch's is a count. */
#define FENCE_BIT (UINT64_C(1) << 63)

/* Of this node's libpmix. */
struct question {
	LIST_ENTRY(question) link;
	uint64_t ticket;
	pmix_modex_cbfunc_t answer;
	void *asker;
};

/* A fence for which this node is the first. Only exchange_receive touches one. */
struct meeting {
	LIST_ENTRY(meeting) link;
	uint64_t ticket;
	pmix_status_t status;
	char *data;
	size_t size;
	uint32_t expected, arrived;
	uint32_t nodes[];
};

/* Of another node. */
struct errand {
	uint64_t ticket;
	uint32_t node;
};

/* libpmix gives its callbacks no context, and a process has one server. */
static const struct spur_mpi_step *step;
static uint32_t *node_of_rank;
static LIST_HEAD(, meeting) meetings;
static LIST_HEAD(, question) questions;
static pthread_mutex_t questions_lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic uint64_t fetch_count;

int exchange_open(const struct spur_mpi_step *opened)
{
	step = opened;
	if (!(node_of_rank = calloc(step->task_count, sizeof(*node_of_rank))))
		return -1;
	for (uint32_t node = 0; node < step->node_count; node++)
		for (uint32_t i = 0; i < step->nodes[node].rank_count; i++)
			node_of_rank[step->nodes[node].ranks[i]] = node;
	return 0;
}

static bool post(uint32_t node, struct header header, struct spur_bytes data)
{
	AUTO_FREE char *message = malloc(sizeof(header) + data.size);

	if (!message)
		return false;
	memcpy(message, &header, sizeof(header));
	if (data.size)
		memcpy(message + sizeof(header), data.data, data.size);
	return spur_mpi_send(step->link, node,
			     (struct spur_bytes){ message, sizeof(header) + data.size });
}

static void post_answer(uint32_t node, uint64_t ticket, pmix_status_t status,
			struct spur_bytes data)
{
	if (!post(node, (struct header){ ticket, ANSWER, .status = status }, data))
		post(node, (struct header){ ticket, ANSWER, .status = PMIX_ERR_OUT_OF_RESOURCE },
		     (struct spur_bytes){ 0 });
}

/* Asking */

/* The caller frees the result. NULL if nobody waits for that answer. */
static struct question *take_question(uint64_t ticket)
{
	struct question *question;

	pthread_mutex_lock(&questions_lock);
	LIST_FOREACH (question, &questions, link)
		if (question->ticket == ticket)
			break;
	if (question)
		LIST_REMOVE(question, link);
	pthread_mutex_unlock(&questions_lock);
	return question;
}

static pmix_status_t ask(uint32_t node, struct header header, struct spur_bytes data,
			 pmix_modex_cbfunc_t answer, void *asker)
{
	struct question *question = malloc(sizeof(*question));

	if (!question)
		return PMIX_ERR_NOMEM;
	*question = (struct question){ .ticket = header.ticket, answer, asker };
	pthread_mutex_lock(&questions_lock);
	LIST_INSERT_HEAD(&questions, question, link);
	pthread_mutex_unlock(&questions_lock);
	if (post(node, header, data))
		return PMIX_SUCCESS;
	free(take_question(header.ticket));
	return PMIX_ERR_OUT_OF_RESOURCE;
}

static bool is_of_step(const pmix_proc_t *proc)
{
	return strncmp(proc->nspace, step->name, PMIX_MAX_NSLEN) == 0;
}

static bool mark_ranks(bool *ranks, const pmix_proc_t procs[], size_t count)
{
	for (const pmix_proc_t *proc = procs; proc < procs + count; proc++) {
		if (is_of_step(proc) && proc->rank == PMIX_RANK_WILDCARD)
			memset(ranks, true, step->task_count);
		else if (is_of_step(proc) && proc->rank < step->task_count)
			ranks[proc->rank] = true;
		else
			return false;
	}
	return count > 0;
}

/* Fills in an ARRIVAL, and returns the first node that takes part. The hash is FNV-1a. */
static uint32_t plan_fence(struct header *header, const bool *ranks)
{
	uint64_t hash = UINT64_C(0xcbf29ce484222325);
	uint32_t first = 0;

	for (uint32_t node = step->node_count; node-- > 0;) {
		bool takes_part = false;

		for (uint32_t i = 0; i < step->nodes[node].rank_count; i++) {
			bool has_rank = ranks[step->nodes[node].ranks[i]];

			hash = (hash ^ has_rank) * UINT64_C(0x100000001b3);
			takes_part |= has_rank;
		}
		header->node_count += takes_part;
		first = takes_part ? node : first;
	}
	header->ticket = hash | FENCE_BIT;
	return first;
}

pmix_status_t exchange_fence(const pmix_proc_t procs[], size_t proc_count, const pmix_info_t info[],
			     size_t info_count, char *data, size_t size, pmix_modex_cbfunc_t answer,
			     void *asker)
{
	AUTO_FREE bool *ranks = calloc(step->task_count, sizeof(*ranks));
	struct header header = { .purpose = ARRIVAL };

	if (!ranks)
		return PMIX_ERR_NOMEM;
	if (!mark_ranks(ranks, procs, proc_count))
		return PMIX_ERR_NOT_FOUND;

	uint32_t first = plan_fence(&header, ranks);

	return ask(first, header, (struct spur_bytes){ data, size }, answer, asker);
}

pmix_status_t exchange_fetch(const pmix_proc_t *proc, const pmix_info_t info[], size_t info_count,
			     pmix_modex_cbfunc_t answer, void *asker)
{
	if (!is_of_step(proc) || proc->rank >= step->task_count)
		return PMIX_ERR_NOT_FOUND;
	return ask(node_of_rank[proc->rank],
		   (struct header){ ++fetch_count, FETCH, .rank = proc->rank },
		   (struct spur_bytes){ 0 }, answer, asker);
}

/* Answering */

static struct meeting *find_meeting(const struct header *header)
{
	struct meeting *meeting;

	LIST_FOREACH (meeting, &meetings, link)
		if (meeting->ticket == header->ticket)
			return meeting;
	if (header->node_count == 0 || header->node_count > step->node_count ||
	    !(meeting = malloc(sizeof(*meeting) + header->node_count * sizeof(uint32_t))))
		return NULL;
	*meeting = (struct meeting){ .ticket = header->ticket, .expected = header->node_count };
	LIST_INSERT_HEAD(&meetings, meeting, link);
	return meeting;
}

static void add_to_meeting(struct meeting *meeting, uint32_t node, struct spur_bytes data)
{
	char *all = realloc(meeting->data, meeting->size + data.size + 1);

	meeting->nodes[meeting->arrived++] = node;
	if (!all) {
		meeting->status = PMIX_ERR_NOMEM;
		return;
	}
	memcpy(all + meeting->size, data.data, data.size);
	meeting->data = all;
	meeting->size += data.size;
}

static void end_meeting(struct meeting *meeting)
{
	struct spur_bytes data = { meeting->data, meeting->size };

	if (meeting->arrived == step->node_count)
		post_answer(SPUR_MPI_EVERY_NODE, meeting->ticket, meeting->status, data);
	else
		for (uint32_t i = 0; i < meeting->arrived; i++)
			post_answer(meeting->nodes[i], meeting->ticket, meeting->status, data);
	LIST_REMOVE(meeting, link);
	free(meeting->data);
	free(meeting);
}

static void hear_arrival(uint32_t sender, const struct header *header, struct spur_bytes data)
{
	struct meeting *meeting = find_meeting(header);

	if (!meeting) {
		post_answer(sender, header->ticket, PMIX_ERR_NOMEM, (struct spur_bytes){ 0 });
		return;
	}
	add_to_meeting(meeting, sender, data);
	if (meeting->arrived == meeting->expected)
		end_meeting(meeting);
}

static void finish_errand(pmix_status_t status, char *data, size_t size, void *context)
{
	AUTO_FREE struct errand *errand = context;

	post_answer(errand->node, errand->ticket, status, (struct spur_bytes){ data, size });
}

static void hear_fetch(uint32_t sender, const struct header *header, struct spur_bytes data)
{
	struct errand *errand = malloc(sizeof(*errand));
	pmix_status_t status;
	pmix_proc_t proc;

	if (!errand) {
		post_answer(sender, header->ticket, PMIX_ERR_NOMEM, (struct spur_bytes){ 0 });
		return;
	}
	*errand = (struct errand){ header->ticket, sender };
	PMIX_LOAD_PROCID(&proc, step->name, header->rank);
	if ((status = PMIx_server_dmodex_request(&proc, finish_errand, errand)) != PMIX_SUCCESS)
		finish_errand(status, NULL, 0, errand);
}

/* libpmix reads the answer later, on its own thread, and then frees the copy. */
static void hear_answer(uint32_t sender, const struct header *header, struct spur_bytes data)
{
	AUTO_FREE struct question *question = take_question(header->ticket);
	char *copy = question && data.size ? malloc(data.size) : NULL;

	if (copy)
		question->answer(header->status, memcpy(copy, data.data, data.size), data.size,
				 question->asker, free, copy);
	else if (question)
		question->answer(data.size ? PMIX_ERR_NOMEM : header->status, NULL, 0,
				 question->asker, NULL, NULL);
}

void exchange_receive(void *state, uint32_t sender, struct spur_bytes message)
{
	static void (*const hearers[])(uint32_t, const struct header *, struct spur_bytes) = {
		[ARRIVAL] = hear_arrival,
		[FETCH] = hear_fetch,
		[ANSWER] = hear_answer,
	};
	struct header header;

	if (message.size < sizeof(header))
		return;
	memcpy(&header, message.data, sizeof(header));
	if (header.purpose <= ANSWER)
		hearers[header.purpose](sender, &header,
					(struct spur_bytes){ (char *)message.data + sizeof(header),
							     message.size - sizeof(header) });
}
