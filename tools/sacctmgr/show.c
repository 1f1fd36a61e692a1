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

/* A property as the layout sees it. The rows that it is given are struct shown_row. */
struct shown_field {
	struct column column;
	const struct property *property;
};

struct shown_row {
	struct manager *manager;
	struct row row;
};

struct report {
	struct mandate mandate;
	uint32_t flags;
	struct strings format;
	struct shown_field *fields; /* one for each item of the format */
	struct ruled ruled;
	struct buffer out;
};

static void report_clear(struct report *report)
{
	mandate_clear(&report->mandate);
	strings_clear(&report->format);
	ruled_clear(&report->ruled);
	free(report->fields);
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

static void put_field(struct buffer *out, const void *row, const struct column *column)
{
	const struct shown_row *shown = row;

	property_put(out, shown->manager,
		     CONTAINER_OF(column, struct shown_field, column)->property, &shown->row,
		     false);
}

static int add_field(struct report *report, char *text)
{
	unsigned sources = entity_sources(report->mandate.kind);
	char *name = strsep(&text, "%");
	const struct property *property = property_find(&record_properties, sources, name, true);
	uint64_t width = 0;

	if (!property || !property->title) {
		for (char *next = name; *next; next++)
			*next = tolower((unsigned char)*next);
		return property_unknown(&record_properties, sources, "Unknown field", name);
	}

	struct shown_field *field = &report->fields[report->ruled.layout.parts.count];
	int usual = property->form == &account_form && (report->flags & SHOW_TREE) ?
			    TREE_WIDTH :
			    property->width;

	if (text && !text_to_number(text + (*text == '-'), WIDEST, &width))
		return cli_complain("Invalid width '%s' for the field %s", text, name);
	*field = (struct shown_field){ { .title = property->title, .put = put_field }, property };
	VEC_MUST_ADD(&report->ruled.layout.parts,
		     (struct layout_part){ &field->column,
					   .width = width ? width : (size_t)abs(usual),
					   .to_right = width ? *text != '-' : usual > 0 });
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
	report->fields = MUST_NEW_ARRAY(struct shown_field, format->count);
	VEC_FOREACH (text, format)
		if (add_field(report, *text) < 0)
			return -1;
	return 0;
}

/* Printing */

static void print_row(struct report *report, struct row row)
{
	row.in_tree = report->flags & SHOW_TREE;
	ruled_put_row(&report->out, &report->ruled,
		      &(struct shown_row){ report->mandate.manager, row });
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

	SCOPED(report) report = { mandate_new(manager, kind), manager->with_assoc ? SHOW_ASSOCS : 0,
				  .ruled = manager->ruled };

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
	ruled_put_titles(&report.out, &report.ruled);
	EACH (void, record, records)
		print_record(&report, record);
	cli_print(&report.out);
	return 0;
}
