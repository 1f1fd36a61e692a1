#include "controller/history/keepsakes.h"

#include <endian.h>

#include "base/times.h"
#include "controller/specs.h"

enum { MOST_DROPPED_AT_ONCE = 20000 };

static void keep(struct cluster *cluster, const struct digest *id, const struct buffer *content)
{
	struct spec *blob = map_get(&cluster->blobs, id);

	if (blob && !EXCHANGE(blob->is_kept, true))
		batch_put(&cluster->effects.batch, key_of_digest(TABLE_KEEPSAKES, id),
			  buffer_span(content));
}

void keepsakes_put(struct cluster *cluster, const struct submission *submission)
{
	uint16_t kept = cluster->plugins.accounting ? cluster->config->accounting.kept : 0;

	if (kept & CONF_FLAG_SJS)
		keep(cluster, &submission->details->script, &submission->script);
	if (kept & CONF_FLAG_SJE)
		keep(cluster, &submission->details->environment, &submission->environment);
}

void keepsakes_name(struct terms *terms, const struct job_details *details, uint16_t kept)
{
	if (kept & CONF_FLAG_SJS)
		terms->script_id = details->script;
	if (kept & CONF_FLAG_SJE)
		terms->environment_id = details->environment;
}

void keepsakes_note_end(struct cluster *cluster, const struct terms *terms)
{
	const struct digest *ids[] = { &terms->script_id, &terms->environment_id };
	uint64_t now = htobe64(cluster->now);

	ARRAY_FOREACH (id, ids)
		if (digest_is_set(*id))
			batch_put(&cluster->effects.batch, key_of_digest(TABLE_KEEPSAKE_ENDS, *id),
				  (struct span){ (const char *)&now, sizeof(now) });
}

/* A job from before the flag was set has none. Each NUL of an environment becomes a newline. */
static int fetch(struct snapshot *snapshot, const struct digest *id, char **text, struct error *err)
{
	struct buffer copy = { 0 };
	struct span content;

	if (!digest_is_set(id))
		return 0;
	if (snapshot_get(snapshot, key_of_digest(TABLE_KEEPSAKES, id), &content, err) < 0)
		return err->code == ENOENT ? 0 : -1;
	buffer_append(&copy, content.data, content.size);
	for (size_t i = 0; i < copy.size; i++)
		if (!copy.data[i])
			copy.data[i] = '\n';
	*text = MUST(buffer_take_text(&copy));
	return 0;
}

int keepsakes_fetch(struct snapshot *snapshot, struct terms *terms, uint32_t flags,
		    struct error *err)
{
	struct digest script = TAKE(terms->script_id), environment = TAKE(terms->environment_id);

	if (flags & SPUR_HISTORY_SCRIPT && fetch(snapshot, &script, &terms->script, err) < 0)
		return -1;
	return flags & SPUR_HISTORY_ENVIRONMENT ?
		       fetch(snapshot, &environment, &terms->environment, err) :
		       0;
}

struct staleness {
	time_t before;
	struct digests *stale;
};

static int visit_end(void *context, struct span name, struct span value, struct error *err)
{
	struct staleness *search = context;
	uint64_t end_time;

	if (name.size != sizeof(struct digest) || value.size != sizeof(end_time))
		return error_set(err, EIO, "the row of a kept script or environment is damaged");
	memcpy(&end_time, value.data, sizeof(end_time));
	if ((time_t)be64toh(end_time) < search->before)
		memcpy(MUST(VEC_PUSH(search->stale)), name.data, name.size);
	return search->stale->count < MOST_DROPPED_AT_ONCE ? SCAN_ON : SCAN_STOP;
}

int keepsakes_find_stale(struct store *store, time_t before, struct digests *stale,
			 struct error *err)
{
	AUTO(snapshot) snapshot = snapshot_open(store, err);
	/* Runs go by whole days, so some outlast `before`. */
	struct staleness search = { before - DAY_S, stale };

	if (!snapshot ||
	    snapshot_scan(snapshot, key_of_table(TABLE_KEEPSAKE_ENDS), visit_end, &search, err) < 0)
		return -1;
	return 0;
}

void keepsakes_drop(struct cluster *cluster, const struct digests *stale)
{
	VEC_FOREACH (id, stale) {
		if (map_get(&cluster->blobs, id))
			continue;
		batch_delete(&cluster->effects.batch, key_of_digest(TABLE_KEEPSAKES, id));
		batch_delete(&cluster->effects.batch, key_of_digest(TABLE_KEEPSAKE_ENDS, id));
	}
}
