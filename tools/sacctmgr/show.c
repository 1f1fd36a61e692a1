/* show: choosing fields, fetching rows and lining them up. */
#include <ctype.h>

#include "base/text.h"
#include "common/cli.h"
#include "sacctmgr/sacctmgr.h"

enum { TREE_WIDTH = -20, WIDEST = 4096 };

/* The first of these are ASSOC_COND_FLAG_*. */
enum { SHOW_TREE = 1 << 16, SHOW_ASSOCS = 1 << 17, SHOW_COORDINATORS = 1 << 18 };

static const struct {
	const char *names;
	size_t least;
	uint32_t flag;
} switches[] = {
	{ "OnlyDefaults", 5, ASSOC_COND_FLAG_ONLY_DEFS },
	{ "Tree", 4, SHOW_TREE },
	{ "WithAssociations", 5, SHOW_ASSOCS },
	{ "WithCoordinators", 5, SHOW_COORDINATORS },
	{ "WithRawQOSLevel", 5, ASSOC_COND_FLAG_RAW_QOS },
	{ "WithSubAccounts", 5, ASSOC_COND_FLAG_SUB_ACCTS },
	{ "WOLimits WOPLimits", 4, ASSOC_COND_FLAG_WOPL },
	/* Nothing that has been deleted is kept. */
	{ "Where WithDeleted WOPInfo", 5, 0 },
};

static const struct {
	const char *own, *with_assocs;
} default_formats[KIND_COUNT] = {
	[KIND_ACCOUNT] = { "Account,Descr,Org",
			   "Cluster,ParentName,User,Share,Priority,GrpJobs,GrpNodes,GrpCPUs,GrpMem,"
			   "GrpSubmit,GrpWall,GrpCPUMins,MaxJobs,MaxNodes,MaxCPUs,MaxSubmit,MaxWall,"
			   "MaxCPUMins,QOS,DefaultQOS" },
	[KIND_ASSOC] = { "Cluster,Account,User,Partition,Share,Priority,GrpJobs,GrpTRES,GrpSubmit,"
			 "GrpWall,GrpTRESMins,MaxJobs,MaxTRES,MaxTRESPerNode,MaxSubmit,MaxWall,"
			 "MaxTRESMins,QOS,DefaultQOS,GrpTRESRunMins" },
	[KIND_CLUSTER] = { "Cluster,ControlHost,ControlPort,RPC,Share,GrpJobs,GrpTRES,GrpSubmit,"
			   "MaxJobs,MaxTRES,MaxSubmit,MaxWall,QOS,DefaultQOS" },
	[KIND_PROBLEM] = { "Cluster,Account,User,Problem" },
	[KIND_QOS] = { "Name,Priority,GraceTime,Preempt,PreemptExemptTime,PreemptMode,Flags%40,"
		       "UsageThres,UsageFactor,GrpTRES,GrpTRESMins,GrpTRESRunMins,GrpJobs,GrpSubmit,"
		       "GrpWall,MaxTRES,MaxTRESPerNode,MaxTRESMins,MaxWall,MaxTRESPU,MaxJobsPU,"
		       "MaxSubmitPU,MaxTRESPA,MaxTRESRunMinsPA,MaxTRESRunMinsPU,MaxJobsPA,"
		       "MaxSubmitPA,MinTRES" },
	[KIND_TRES] = { "Type,Name%15,ID" },
	[KIND_TXN] = { "Time,Action,Actor,Where,Info" },
	[KIND_USER] = { "User,DefaultAccount,AdminLevel",
			"Cluster,Account,Partition,Share,Priority,MaxJobs,MaxNodes,MaxCPUs,MaxSubmit,"
			"MaxWall,MaxCPUMins,QOS,DefaultQOS" },
};

struct shown_field {
	const struct property *property;
	int width; /* below 0 to lie at the left */
};

struct report {
	struct mandate mandate;
	uint32_t flags;
	struct strings format;
	VEC(struct shown_field) fields;
	struct buffer out;
};

static void report_clear(struct report *report)
{
	mandate_clear(&report->mandate);
	strings_clear(&report->format);
	vec_release(&report->fields);
	buffer_clear(&report->out);
}

/* The command */

static int read_word(struct report *report, const struct word *word)
{
	ARRAY_FOREACH (row, switches) {
		if (word_is(word, row->names, row->least)) {
			report->flags |= row->flag;
			return 0;
		}
	}
	if (!word->value || !names_begin("Format", word->key, 1))
		return mandate_read_condition(&report->mandate, word);
	must_succeed(strings_split(&report->format, word->value, ","));
	return 0;
}

static int add_field(struct report *report, char *text)
{
	unsigned sources = entity_sources(report->mandate.kind);
	char *name = strsep(&text, "%");
	const struct property *property = property_find(&record_properties, sources, name, true);
	uint64_t width;

	if (!property || !property->title) {
		for (char *next = name; *next; next++)
			*next = tolower((unsigned char)*next);
		return property_unknown(&record_properties, sources, "Unknown field", name);
	}

	struct shown_field field = { property, property->width };

	if (property->form == &account_form && (report->flags & SHOW_TREE))
		field.width = TREE_WIDTH;
	if (text && !text_to_number(text + (*text == '-'), WIDEST, &width))
		return cli_complain("Invalid width '%s' for the field %s", text, name);
	if (text && width)
		field.width = *text == '-' ? -(int)width : (int)width;
	VEC_MUST_ADD(&report->fields, field);
	return 0;
}

static int choose_fields(struct report *report)
{
	struct strings *format = &report->format;
	const char *more = default_formats[report->mandate.kind].with_assocs;

	if (format->count == 0) {
		must_succeed(strings_split(format, default_formats[report->mandate.kind].own, ","));
		if (report->flags & SHOW_ASSOCS)
			must_succeed(strings_split(format, more, ","));
		if (more && (report->flags & SHOW_COORDINATORS))
			must_succeed(strings_add(format, "Coordinators"));
	}
	VEC_FOREACH (text, format)
		if (add_field(report, *text) < 0)
			return -1;
	return 0;
}

/* Printing */

/* A value that is cut ends in `mark`, unless that is 0. */
static void put_field(struct report *report, const struct shown_field *field, const char *value,
		      char mark)
{
	const struct manager *manager = report->mandate.manager;
	SCOPED(buffer) text = { 0 };
	size_t width = abs(field->width);

	text_put_escaped(&text, value);
	if (manager->parsable || manager->parsable2) {
		bool is_last = field == report->fields.items + report->fields.count - 1;

		buffer_printf(&report->out, "%s%s", buffer_text(&text),
			      is_last && manager->parsable2 ? "" : "|");
		return;
	}
	if (text.size > width && mark)
		text.data[width - 1] = mark;
	buffer_printf(&report->out, "%*.*s ", field->width, (int)width, buffer_text(&text));
}

static void print_header(struct report *report)
{
	const struct manager *manager = report->mandate.manager;

	VEC_FOREACH (field, &report->fields)
		put_field(report, field, field->property->title, 0);
	buffer_putc(&report->out, '\n');
	if (manager->parsable || manager->parsable2)
		return;
	VEC_FOREACH (field, &report->fields) {
		buffer_repeat(&report->out, '-', abs(field->width));
		buffer_putc(&report->out, ' ');
	}
	buffer_putc(&report->out, '\n');
}

static void print_row(struct report *report, struct row row)
{
	row.in_tree = report->flags & SHOW_TREE;
	VEC_FOREACH (field, &report->fields) {
		SCOPED(buffer) value = { 0 };

		property_put(&value, report->mandate.manager, field->property, &row, false);
		put_field(report, field, buffer_text(&value), '+');
	}
	buffer_putc(&report->out, '\n');
}

static void print_record(struct report *report, void *record)
{
	enum source source = __builtin_ctz(entity_sources(report->mandate.kind));
	list_t *assocs = source == OF_ACCOUNT ? ((slurmdb_account_rec_t *)record)->assoc_list :
			 source == OF_USER    ? ((slurmdb_user_rec_t *)record)->assoc_list :
						NULL;
	struct row row = { 0 };

	row.of[source] = record;
	if (source == OF_CLUSTER)
		row.of[OF_ASSOC] = ((slurmdb_cluster_rec_t *)record)->root_assoc;
	if (slurm_list_count(assocs) == 0)
		print_row(report, row);
	EACH (slurmdb_assoc_rec_t, assoc, assocs) {
		row.of[OF_ASSOC] = assoc;
		print_row(report, row);
	}
}

static list_t *fetch(struct report *report)
{
	struct mandate *mandate = &report->mandate;
	void *db = mandate->manager->db;

	mandate->assoc_cond->flags = report->flags & (SHOW_TREE - 1);
	mandate->user_cond.with_assocs = (report->flags & SHOW_ASSOCS) != 0;
	mandate->user_cond.with_coords = (report->flags & SHOW_COORDINATORS) != 0;
	mandate->account_cond.flags =
		(mandate->user_cond.with_assocs ? SLURMDB_ACCT_FLAG_WASSOC : 0) |
		(mandate->user_cond.with_coords ? SLURMDB_ACCT_FLAG_WCOORD : 0);
	switch (mandate->kind) {
	case KIND_ACCOUNT:
		return slurmdb_accounts_get(db, &mandate->account_cond);
	case KIND_CLUSTER:
		return slurmdb_clusters_get(db, mandate->cluster_cond);
	case KIND_PROBLEM:
		return slurmdb_problems_get(db, mandate->assoc_cond);
	case KIND_QOS:
		return slurmdb_qos_get(db, mandate->qos_cond);
	case KIND_TRES:
		return slurmdb_tres_get(db, mandate->tres_cond);
	case KIND_TXN:
		return spur_audit_get(mandate->audit_cond);
	case KIND_USER:
		return slurmdb_users_get(db, &mandate->user_cond);
	default:
		return slurmdb_associations_get(db, mandate->assoc_cond);
	}
}

int sacctmgr_show(struct manager *manager, const struct sentence *sentence)
{
	enum entity_kind kind;

	if (entity_parse(sentence, "list", &kind) < 0)
		return -1;
	if (kind == KIND_COORDINATOR)
		return cli_complain("Coordinators are listed by 'show account withcoord'");

	SCOPED(report) report = { mandate_new(manager, kind),
				  manager->with_assoc ? SHOW_ASSOCS : 0 };

	for (uint32_t i = 1; i < sentence->count; i++)
		if (read_word(&report, &sentence->items[i]) < 0)
			return -1;
	if (choose_fields(&report) < 0)
		return -1;

	AUTO(xlist) records = fetch(&report);

	if (!records)
		return manager_fail();
	if (!manager_tres(manager) || !manager_qoses(manager))
		return -1;
	if (!manager->no_header)
		print_header(&report);
	EACH (void, record, records)
		print_record(&report, record);
	cli_print(&report.out);
	return 0;
}
