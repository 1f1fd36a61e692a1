#include "controller/specs.h"

#include "controller/demand.h"
#include "controller/queue.h"

enum { LARGEST_LAST_BLOB = 64 << 10 };

struct shared_details {
	struct spec spec;
	struct job_details details;
};

static struct shared_details *shared_of(const struct job_details *details)
{
	return CONTAINER_OF(details, struct shared_details, details);
}

void specs_init(struct cluster *cluster)
{
	cluster->lines = cluster->details = cluster->blobs = MAP_BY(struct spec, id);
}

static void line_free(struct line *line)
{
	demand_free(line->demand);
	heap_clear(&line->waiting);
	vec_release(&line->ledgers);
	job_needs_clear(&line->needs);
	free(line);
}

static void shared_details_free(struct shared_details *shared)
{
	job_details_clear(&shared->details);
	free(shared);
}

void specs_destroy(struct cluster *cluster)
{
	MAP_FOREACH (struct line, line, &cluster->lines)
		line_free(line);
	MAP_FOREACH (struct shared_details, shared, &cluster->details)
		shared_details_free(shared);
	MAP_FOREACH (struct spec, blob, &cluster->blobs)
		free(blob);
	map_clear(&cluster->lines);
	map_clear(&cluster->details);
	map_clear(&cluster->blobs);
	buffer_clear(&cluster->last_script.content);
	buffer_clear(&cluster->last_environment.content);
}

/* `size` is that of a struct that opens with a spec. */
static void *spec_add(struct map *map, size_t size, const struct digest *id, bool stored)
{
	struct spec *spec = must_calloc(1, size);

	*spec = (struct spec){ .id = *id, .stored = stored };
	must_succeed(map_add(map, spec));
	return spec;
}

/* Returns whether that was the last reference, in which case the caller frees it. */
static bool spec_release(struct cluster *cluster, struct map *map, enum store_table table,
			 struct spec *spec)
{
	if (--spec->references > 0)
		return false;
	if (spec->stored)
		batch_delete(&cluster->effects.batch, key_of_digest(table, &spec->id));
	map_remove(map, spec);
	return true;
}

static struct line *line_add(struct cluster *cluster, const struct digest *id, bool stored)
{
	struct line *line = spec_add(&cluster->lines, sizeof(*line), id, stored);

	line->needs = job_needs_unset();
	line_init_waiting(line);
	return line;
}

struct line *line_retain(struct line *line)
{
	line->spec.references++;
	return line;
}

struct line *line_share(struct cluster *cluster, const struct job_needs *needs)
{
	struct digest id = record_digest(&job_needs_record, needs);
	struct line *line = map_get(&cluster->lines, &id);

	if (!line) {
		line = line_add(cluster, &id, false);
		must_succeed(record_merge(&job_needs_record, &line->needs, needs));
	}
	return line_retain(line);
}

void line_release(struct cluster *cluster, struct line *line)
{
	if (line && spec_release(cluster, &cluster->lines, TABLE_NEEDS, &line->spec))
		line_free(line);
}

/* Alike jobs come in runs, and to compare their environments is far quicker than to hash them. */
static struct digest digest_again(struct last_blob *last, struct span content)
{
	if (content.size > LARGEST_LAST_BLOB)
		return digest_of(content);
	if (content.size != last->content.size ||
	    memcmp(content.data, last->content.data, content.size) != 0) {
		buffer_resize(&last->content, 0);
		buffer_append(&last->content, content.data, content.size);
		must_succeed(last->content.failed ? -1 : 0);
		last->id = digest_of(content);
	}
	return last->id;
}

struct digest blob_put(struct cluster *cluster, struct last_blob *last, struct span content)
{
	if (content.size == 0)
		return (struct digest){ 0 };

	struct digest id = digest_again(last, content);

	if (!map_get(&cluster->blobs, &id)) {
		spec_add(&cluster->blobs, sizeof(struct spec), &id, true);
		batch_put(&cluster->effects.batch, key_of_digest(TABLE_BLOBS, &id), content);
	}
	return id;
}

/* Returns whether the blob is there, or none is named. */
static bool blob_retain(struct cluster *cluster, const struct digest *id)
{
	struct spec *blob = map_get(&cluster->blobs, id);

	if (blob)
		blob->references++;
	return blob || !digest_is_set(id);
}

static void blob_release(struct cluster *cluster, const struct digest *id)
{
	struct spec *blob = map_get(&cluster->blobs, id);

	if (blob && spec_release(cluster, &cluster->blobs, TABLE_BLOBS, blob))
		free(blob);
}

const struct job_details *details_retain(const struct job_details *details)
{
	shared_of(details)->spec.references++;
	return details;
}

const struct digest *details_id(const struct job_details *details)
{
	return &shared_of(details)->spec.id;
}

const struct job_details *details_share(struct cluster *cluster, const struct job_details *details)
{
	struct digest id = record_digest(&job_details_record, details);
	struct shared_details *shared = map_get(&cluster->details, &id);

	if (!shared) {
		shared = spec_add(&cluster->details, sizeof(*shared), &id, false);
		shared->details = job_details_unset();
		must_succeed(record_merge(&job_details_record, &shared->details, details));
		blob_retain(cluster, &details->script);
		blob_retain(cluster, &details->environment);
	}
	return details_retain(&shared->details);
}

void details_release(struct cluster *cluster, const struct job_details *details)
{
	if (!details ||
	    !spec_release(cluster, &cluster->details, TABLE_DETAILS, &shared_of(details)->spec))
		return;
	blob_release(cluster, &details->script);
	blob_release(cluster, &details->environment);
	shared_details_free(shared_of(details));
}

void specs_save(struct cluster *cluster, const struct job *job)
{
	struct batch *batch = &cluster->effects.batch;

	if (!EXCHANGE(line_of(job)->spec.stored, true))
		batch_put_record(batch, key_of_digest(TABLE_NEEDS, &job->needs_id),
				 &job_needs_record, job->needs);
	if (!EXCHANGE(shared_of(job->details)->spec.stored, true))
		batch_put_record(batch, key_of_digest(TABLE_DETAILS, &job->details_id),
				 &job_details_record, job->details);
}

void specs_restore_blob(struct cluster *cluster, const struct digest *id)
{
	spec_add(&cluster->blobs, sizeof(struct spec), id, true);
}

void specs_restore_needs(struct cluster *cluster, const struct digest *id, struct job_needs *needs)
{
	line_add(cluster, id, true)->needs = TAKE(*needs);
}

int specs_restore_details(struct cluster *cluster, const struct digest *id,
			  struct job_details *details, struct error *err)
{
	if (!blob_retain(cluster, &details->script) || !blob_retain(cluster, &details->environment))
		return error_set(err, EIO, "a job's script or environment is missing");

	struct shared_details *shared = spec_add(&cluster->details, sizeof(*shared), id, true);

	shared->details = TAKE(*details);
	return 0;
}

int specs_join(struct cluster *cluster, struct job *job, struct error *err)
{
	struct line *line = map_get(&cluster->lines, &job->needs_id);
	struct shared_details *shared = map_get(&cluster->details, &job->details_id);

	if (!line || !shared)
		return error_set(err, EIO, "what job %u was submitted with is missing", job->id);
	job->needs = &line_retain(line)->needs;
	job->details = details_retain(&shared->details);
	return 0;
}
