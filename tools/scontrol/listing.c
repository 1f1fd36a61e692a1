#include "scontrol/listing.h"

#include "base/hostlist.h"
#include "base/vec.h"
#include "common/cli.h"

struct entry {
	const char *name;
	const void *record;
};

struct entries {
	VEC_MEMBERS(struct entry);
};

struct selection {
	VEC_MEMBERS(const void *);
	const char *missing; /* the first name that no record has */
};

static void entries_clear(struct entries *entries)
{
	vec_release(entries);
}

static void selection_clear(struct selection *selection)
{
	vec_release(selection);
}

static struct entries entries_of(struct listing listing)
{
	struct entries entries = { 0 };

	for (size_t i = 0; i < listing.count; i++) {
		const char *record = (const char *)listing.records + i * listing.kind->record_size;
		const char *name = *(char *const *)(record + listing.kind->name_offset);

		if (name)
			VEC_MUST_ADD(&entries, (struct entry){ name, record });
	}
	return entries;
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const struct entry *)a)->name, ((const struct entry *)b)->name);
}

/* In the order of the names, up to the first that is missing. */
static void select_named(struct selection *selection, struct entries *entries,
			 const struct hostlist *names)
{
	VEC_SORT(entries, compare_names);
	for (size_t i = 0; i < hostlist_count(names) && !selection->missing; i++) {
		struct entry wanted = { .name = hostlist_at(names, i) };
		const struct entry *found = NULL;

		if (entries->count)
			found = bsearch(&wanted, entries->items, entries->count, sizeof(wanted),
					compare_names);
		if (found)
			VEC_MUST_ADD(selection, found->record);
		else
			selection->missing = wanted.name;
	}
}

static int print_selection(const struct session *session, struct listing listing,
			   const struct selection *selection)
{
	const struct listing_kind *kind = listing.kind;
	SCOPED(sheet) sheet = sheet_for(session);

	if (session->json) {
		kind->print_json(selection->items, selection->count, listing.last_update);
		if (selection->missing)
			return cli_complain("%s %s not found", kind->title, selection->missing);
		return 0;
	}
	VEC_FOREACH (record, selection) {
		sheet_add(&sheet, kind->layout->keys, kind->layout->count, *record);
		sheet_print(&sheet);
	}
	if (selection->missing)
		return scontrol_not_found(session, kind->title, selection->missing);
	return sheet.has_records ? 0 : scontrol_inform(session, "%s", kind->none);
}

int listing_show(const struct session *session, struct listing listing, const char *name)
{
	SCOPED(entries) entries = entries_of(listing);
	SCOPED(selection) selection = { 0 };
	struct error err;
	AUTO(hostlist) names = hostlist_parse(listing.kind->takes_host_list ? name : NULL, &err);

	if (!names)
		return cli_error("%s", err.text);
	if (name && hostlist_count(names) == 0)
		must_succeed(hostlist_append_name(names, name));
	if (name)
		select_named(&selection, &entries, names);
	else
		VEC_FOREACH (entry, &entries)
			VEC_MUST_ADD(&selection, entry->record);
	return print_selection(session, listing, &selection);
}
