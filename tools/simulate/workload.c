#include "simulate/workload.h"

#include <search.h>
#include <stdio.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "base/times.h"
#include "common/cli.h"

enum { MOST_FIELDS = 256, LONGEST_LINE = 1 << 20 };

/* The columns of sacct that are read. */
enum column {
	ID,
	USER,
	ACCOUNT,
	PARTITION,
	QOS,
	SUBMIT,
	START,
	ELAPSED,
	ELAPSED_RAW,
	LIMIT,
	CPUS,
	NODES,
	TRES,
	COLUMN_COUNT
};

struct reader {
	struct workload *workload;
	const char *path;
	size_t line_number;
	bool is_sacct;
	size_t title_count;
	size_t places[COLUMN_COUNT]; /* from 1; 0 if it is absent */
	char *fields[MOST_FIELDS];
	size_t field_count;
};

static int refuse(const struct reader *reader, const char *what, const char *value)
{
	return cli_error("%s:%zu: %s%.60s", reader->path, reader->line_number, what, value);
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(a, b);
}

static const char *share_name(struct workload *workload, const char *name)
{
	char **found = text_is_empty(name) ? NULL : tfind(name, &workload->names, compare_names);

	if (!found && !text_is_empty(name))
		found = MUST(tsearch(must_strdup(name), &workload->names, compare_names));
	return found ? *found : NULL;
}

/* The Standard Workload Format: eighteen numbers a line, of which -1 is unknown */

static const char *numbered_name(struct workload *workload, const char *stem, double number)
{
	char name[64];

	snprintf(name, sizeof(name), "%s%.0f", stem, MAX(number, 0));
	return share_name(workload, name);
}

static int read_swf(struct reader *reader, char *line)
{
	enum {
		SUBMITTED = 1,
		RUN_S = 3,
		GIVEN_CPUS,
		ASKED_CPUS = 7,
		ASKED_S,
		ASKED_KB,
		USER_ID = 11,
		GROUP_ID,
		FIELDS
	};
	struct workload *workload = reader->workload;
	double values[FIELDS];

	for (size_t i = 0; i < FIELDS; i++) {
		const char *start = line;

		values[i] = strtod(start, &line);
		if (line == start || !(values[i] >= -1 && values[i] < INT32_MAX))
			return refuse(
				reader,
				"expected SWF's numbers, or the titles of sacct -P, at: ", start);
	}

	double cpus = values[ASKED_CPUS] > 0 ? values[ASKED_CPUS] : values[GIVEN_CPUS];

	if (values[RUN_S] < 0 || cpus < 1) {
		workload->skipped++;
		return 0;
	}
	VEC_MUST_ADD(&workload->jobs,
		     (spur_workload_job_t){
			     .user = numbered_name(workload, "user", values[USER_ID]),
			     .account = numbered_name(workload, "group", values[GROUP_ID]),
			     /* Its times count from 0, which Spur takes for "never". */
			     .submit_time = (time_t)365 * DAY_S + (time_t)values[SUBMITTED],
			     .run_s = (uint32_t)values[RUN_S],
			     .time_limit = values[ASKED_S] > 0 ?
						   howmany((uint32_t)values[ASKED_S], MINUTE_S) :
						   0,
			     .cpus = (uint32_t)cpus,
			     .memory_mb = values[ASKED_KB] > 0 ?
						  MEM_PER_CPU | howmany((uint32_t)values[ASKED_KB],
									1024) :
						  0,
		     });
	return 0;
}

/* sacct -P */

static void split(struct reader *reader, char *line)
{
	for (reader->field_count = 0; line && reader->field_count < MOST_FIELDS;)
		reader->fields[reader->field_count++] = strsep(&line, "|");
}

static int read_titles(struct reader *reader, char *line)
{
	static const struct {
		const char *title;
		enum column column;
	} titles[] = {
		{ "JobID", ID },
		{ "JobIDRaw", ID },
		{ "User", USER },
		{ "Account", ACCOUNT },
		{ "Partition", PARTITION },
		{ "QOS", QOS },
		{ "Submit", SUBMIT },
		{ "Start", START },
		{ "Elapsed", ELAPSED },
		{ "ElapsedRaw", ELAPSED_RAW },
		{ "Timelimit", LIMIT },
		{ "NCPUS", CPUS },
		{ "AllocCPUS", CPUS },
		{ "ReqCPUS", CPUS },
		{ "NNodes", NODES },
		{ "AllocNodes", NODES },
		{ "AllocTRES", TRES },
		{ "ReqTRES", TRES },
	};
	const size_t *places = reader->places;

	split(reader, line);
	reader->is_sacct = true;
	reader->title_count = reader->field_count;
	for (size_t i = 0; i < reader->field_count; i++)
		ARRAY_FOREACH (row, titles)
			if (strcasecmp(reader->fields[i], row->title) == 0)
				reader->places[row->column] = i + 1;
	if (places[USER] && places[SUBMIT] && (places[ELAPSED] || places[ELAPSED_RAW]) &&
	    (places[CPUS] || places[TRES]))
		return 0;
	return refuse(reader,
		      "the columns must include User, Submit, Elapsed and NCPUS or AllocTRES", "");
}

static const char *field(const struct reader *reader, enum column column)
{
	return reader->places[column] ? reader->fields[reader->places[column] - 1] : "";
}

static uint32_t count_in(const char *text)
{
	uint64_t count;

	return text_to_number(text, NO_VAL - 1, &count) ? count : 0;
}

static void read_tres(spur_workload_job_t *job, const char *list)
{
	SCOPED(strings) items = { 0 };
	uint64_t memory_mb = 0;

	must_succeed(strings_split(&items, list, ","));
	VEC_FOREACH (item, &items) {
		const char *value;

		if ((value = text_after(*item, "cpu=")))
			job->cpus = count_in(value);
		else if ((value = text_after(*item, "node=")))
			job->nodes = count_in(value);
		else if ((value = text_after(*item, "gres/gpu=")))
			job->gpus = count_in(value);
		else if ((value = text_after(*item, "mem=")))
			text_to_megabytes(value, &memory_mb);
	}
	job->memory_mb = howmany(memory_mb, MAX(job->nodes, 1));
}

static int read_sacct(struct reader *reader, char *line)
{
	struct workload *workload = reader->workload;
	spur_workload_job_t job = { 0 };
	int64_t elapsed_s = 0;
	struct error err;

	split(reader, line);
	if (reader->field_count != reader->title_count)
		return refuse(reader, "the line has more or fewer values than there are titles",
			      "");
	if (strchr(field(reader, ID), '.') || !*field(reader, USER))
		return 0;
	if (date_parse(field(reader, SUBMIT), time(NULL), true, &job.submit_time, &err) < 0)
		return refuse(reader, "not a time: ", field(reader, SUBMIT));
	if (reader->places[ELAPSED] && !duration_parse(field(reader, ELAPSED), &elapsed_s))
		return refuse(reader, "not a length of time: ", field(reader, ELAPSED));
	job.run_s = reader->places[ELAPSED_RAW] ? count_in(field(reader, ELAPSED_RAW)) :
						  MIN(elapsed_s, INT32_MAX);
	job.cpus = count_in(field(reader, CPUS));
	job.nodes = count_in(field(reader, NODES));
	read_tres(&job, field(reader, TRES));
	if (!duration_parse_minutes(field(reader, LIMIT), &job.time_limit))
		job.time_limit = 0;
	job.user = share_name(workload, field(reader, USER));
	job.account = share_name(workload, field(reader, ACCOUNT));
	job.partition = share_name(workload, field(reader, PARTITION));
	job.qos = share_name(workload, field(reader, QOS));
	if (job.cpus == 0 || text_list_has("None,Unknown", field(reader, START)))
		workload->skipped++;
	else
		VEC_MUST_ADD(&workload->jobs, job);
	return 0;
}

/* The file */

static int read_line(struct reader *reader, char *line)
{
	if (++reader->line_number == 1 && text_after(line, "\xef\xbb\xbf"))
		line += 3;
	line[strcspn(line, "\r\n")] = '\0';
	line += strspn(line, " \t");
	if (!*line || *line == ';' || *line == '#')
		return 0;
	if (reader->is_sacct)
		return read_sacct(reader, line);
	return strchr(line, '|') ? read_titles(reader, line) : read_swf(reader, line);
}

static int read_lines(struct reader *reader, FILE *file)
{
	AUTO_FREE char *line = must_calloc(1, LONGEST_LINE + 2);

	while (fgets(line, LONGEST_LINE + 2, file)) {
		if (strlen(line) > LONGEST_LINE)
			return refuse(reader, "the next line is over 1 MiB", "");
		if (read_line(reader, line) < 0)
			return -1;
	}
	return ferror(file) ? cli_error("cannot read %s: %m", reader->path) : 0;
}

static int compare_jobs(const void *a, const void *b)
{
	const spur_workload_job_t *first = a, *second = b;

	return first->submit_time != second->submit_time ?
		       COMPARE(first->submit_time, second->submit_time) :
		       COMPARE(first->tag, second->tag);
}

int workload_read(struct workload *workload, const char *path)
{
	struct reader reader = { workload, path };
	FILE *file = text_equal(path, "-") ? stdin : fopen(path, "r");

	if (!file)
		return cli_error("cannot open %s: %m", path);

	int status = read_lines(&reader, file);

	fclose(file);
	VEC_FOREACH (job, &workload->jobs)
		job->tag = job - workload->jobs.items;
	VEC_SORT(&workload->jobs, compare_jobs);
	return status == 0 && workload->jobs.count == 0 ?
		       cli_error("%s has no job that ran", path) :
		       status;
}

void workload_clear(struct workload *workload)
{
	vec_release(&workload->jobs);
	tdestroy(workload->names, free);
}
