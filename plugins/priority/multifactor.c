/* priority/multifactor: a weighted sum of age, fair share, size, ranks and resources. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fair_share.h"

enum flag {
	ACCRUE_ALWAYS = 1 << 0,
	NO_FAIR_TREE = 1 << 1,
	DEPTH_OBLIVIOUS = 1 << 2,
	NO_NORMAL_ASSOC = 1 << 3,
	NO_NORMAL_PART = 1 << 4,
	NO_NORMAL_QOS = 1 << 5,
	NO_NORMAL_TRES = 1 << 6,
	SMALL_RELATIVE_TO_TIME = 1 << 7,
};

enum { MOST_TRES_WEIGHTS = 64 };

struct settings {
	double age, association, fair_share, size, partition, qos; /* the weights */
	double max_age_s, dampening;
	bool favor_small;
	unsigned flags;
	struct tres_weight {
		char tres[128];
		double weight;
	} tres_weights[MOST_TRES_WEIGHTS];
	size_t tres_count;
};

/* Settings */

static int start(void **state)
{
	return (*state = calloc(1, sizeof(struct settings))) ? 0 : ENOMEM;
}

static void read_flags(struct settings *settings, const char *list)
{
	static const struct {
		const char *name;
		unsigned bits;
	} flags[] = {
		{ "ACCRUE_ALWAYS", ACCRUE_ALWAYS },
		{ "DEPTH_OBLIVIOUS", DEPTH_OBLIVIOUS | NO_FAIR_TREE },
		{ "NO_FAIR_TREE", NO_FAIR_TREE },
		{ "NO_NORMAL_ALL",
		  NO_NORMAL_ASSOC | NO_NORMAL_PART | NO_NORMAL_QOS | NO_NORMAL_TRES },
		{ "NO_NORMAL_ASSOC", NO_NORMAL_ASSOC },
		{ "NO_NORMAL_PART", NO_NORMAL_PART },
		{ "NO_NORMAL_QOS", NO_NORMAL_QOS },
		{ "NO_NORMAL_TRES", NO_NORMAL_TRES },
		{ "SMALL_RELATIVE_TO_TIME", SMALL_RELATIVE_TO_TIME },
	};

	for (size_t i = 0; i < sizeof(flags) / sizeof(*flags); i++)
		if (strcasestr(list, flags[i].name))
			settings->flags |= flags[i].bits;
}

static int read_tres_weights(struct settings *settings, const char *list, struct spur_fault *fault)
{
	for (int length; *list; list += length + (list[length] == ',')) {
		struct tres_weight *item = &settings->tres_weights[settings->tres_count];

		if (settings->tres_count == MOST_TRES_WEIGHTS ||
		    sscanf(list, "%127[^=,]=%lf%n", item->tres, &item->weight, &length) != 2 ||
		    !isfinite(item->weight)) {
			snprintf(fault->text, sizeof(fault->text),
				 "expected up to %d weights, such as CPU=1000,GRES/gpu=3000",
				 MOST_TRES_WEIGHTS);
			return -1;
		}
		for (char *letter = item->tres; *letter && *letter != '/'; letter++)
			*letter |= 'a' - 'A';
		settings->tres_count++;
	}
	return 0;
}

/* "[D-]HH:MM:SS" */
static double read_duration(const char *text)
{
	char *rest = (char *)text;
	double seconds = strchr(text, '-') ? 86400 * strtod(text, &rest) : 0;

	for (int unit = 3600; unit > 0 && *rest; unit /= 60)
		seconds += unit * strtod(rest + (rest != text), &rest);
	return seconds;
}

static int configure(void *state, const char *key, const char *value, struct spur_fault *fault)
{
	struct settings *settings = state;
	const struct {
		const char *key;
		double *number;
	} numbers[] = {
		{ "FairShareDampeningFactor", &settings->dampening },
		{ "PriorityWeightAge", &settings->age },
		{ "PriorityWeightAssoc", &settings->association },
		{ "PriorityWeightFairshare", &settings->fair_share },
		{ "PriorityWeightJobSize", &settings->size },
		{ "PriorityWeightPartition", &settings->partition },
		{ "PriorityWeightQOS", &settings->qos },
	};

	for (size_t i = 0; i < sizeof(numbers) / sizeof(*numbers); i++)
		if (strcasecmp(key, numbers[i].key) == 0)
			*numbers[i].number = strtod(value, NULL);
	if (strcmp(key, "PriorityMaxAge") == 0)
		settings->max_age_s = read_duration(value);
	if (strcmp(key, "PriorityFavorSmall") == 0)
		settings->favor_small = strcmp(value, "yes") == 0;
	if (strcmp(key, "PriorityFlags") == 0)
		read_flags(settings, value);
	return strcmp(key, "PriorityWeightTRES") == 0 ? read_tres_weights(settings, value, fault) :
							0;
}

/* The factors, each from 0 to 1 */

static double ratio(double part, double whole)
{
	return whole > 0 ? fmax(0, fmin(1, part / whole)) : 0;
}

static double age_factor(const struct settings *settings, const spur_job_t *job, time_t now)
{
	time_t since = settings->flags & ACCRUE_ALWAYS ? spur_job_submit_time(job) :
							 spur_job_accrue_time(job);

	return since ? ratio((double)(now - since), settings->max_age_s) : 0;
}

static double size_factor(const struct settings *settings, const spur_job_t *job)
{
	double cpus =
		ratio((double)spur_job_tres(job, "cpu"), (double)spur_job_cluster_tres(job, "cpu"));
	double nodes = ratio((double)spur_job_tres(job, "node"),
			     (double)spur_job_cluster_tres(job, "node"));
	double size = settings->flags & SMALL_RELATIVE_TO_TIME ?
			      cpus / fmax(1, spur_job_time_limit(job)) :
			      (cpus + nodes) / 2;

	return settings->favor_small ? 1 - size : size;
}

static double rank_factor(const spur_job_t *job, enum spur_rank rank, bool as_it_is)
{
	double value = spur_job_rank(job, rank);

	return as_it_is ? value : ratio(value, spur_job_highest_rank(job, rank));
}

static double tres_term(const struct settings *settings, const spur_job_t *job)
{
	double sum = 0;

	for (const struct tres_weight *item = settings->tres_weights;
	     item < settings->tres_weights + settings->tres_count; item++) {
		double count = (double)spur_job_tres(job, item->tres);

		sum += item->weight *
		       (settings->flags & NO_NORMAL_TRES ?
				count :
				ratio(count, (double)spur_job_partition_tres(job, item->tres)));
	}
	return sum;
}

/* A factor with no weight is not worth its look-ups. */
#define WEIGHTED(weight, factor) ((weight) > 0 ? (weight) * (factor) : 0)

static void explain(void *state, const spur_job_t *job, time_t now,
		    struct spur_priority_terms *terms)
{
	const struct settings *settings = state;
	unsigned flags = settings->flags;

	terms->age = WEIGHTED(settings->age, age_factor(settings, job, now));
	terms->association = WEIGHTED(settings->association, rank_factor(job, SPUR_RANK_ASSOCIATION,
									 flags & NO_NORMAL_ASSOC));
	terms->fair_share = WEIGHTED(settings->fair_share, spur_job_fair_share(job));
	terms->size = WEIGHTED(settings->size, size_factor(settings, job));
	terms->partition = WEIGHTED(settings->partition,
				    rank_factor(job, SPUR_RANK_PARTITION, flags & NO_NORMAL_PART));
	terms->qos =
		WEIGHTED(settings->qos, rank_factor(job, SPUR_RANK_QOS, flags & NO_NORMAL_QOS));
	terms->tres = tres_term(settings, job);
}

static uint32_t job_priority(void *state, const spur_job_t *job, time_t now)
{
	/* Or 10000 times a fifth might come to 1999. */
	const double slack = 1e-6;
	struct spur_priority_terms terms;

	explain(state, job, now, &terms);

	double sum = terms.age + terms.association + terms.fair_share + terms.size +
		     terms.partition + terms.qos + terms.tres - spur_job_nice(job);

	return (uint32_t)fmax(1, fmin(sum + slack, UINT32_MAX));
}

static int weigh_shares(void *state, struct spur_share *root)
{
	const struct settings *settings = state;

	if (!(settings->flags & NO_FAIR_TREE))
		return weigh_fair_tree(root);
	weigh_classic(root, settings->flags & DEPTH_OBLIVIOUS, settings->dampening);
	return 0;
}

static const struct spur_priority_ops ops = { .size = sizeof(ops),
					      .job_priority = job_priority,
					      .weigh_shares = weigh_shares,
					      .explain = explain };

SPUR_EXPORT const struct spur_plugin spur_plugin = {
	.abi = SPUR_PLUGIN_ABI,
	.kind = "priority",
	.name = "multifactor",
	.ops = &ops,
	.start = start,
	.stop = free,
	.configure = configure,
};
