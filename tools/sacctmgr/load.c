/* load: each line of a dump is an add and a modify, and the whole file is one commit. */
#include <ctype.h>

#include "base/file.h"
#include "base/text.h"
#include "common/cli.h"
#include "sacctmgr/sacctmgr.h"

enum { LARGEST_FILE = 16 << 20 };

/* Lines may name QOS and accounts that come later, so the file is read once for each of these. */
enum round { ROUND_QOS_NAMES, ROUND_RECORDS, ROUND_COORDINATORS, ROUND_COUNT };

struct loading {
	struct manager *manager;
	enum round round;
	const char *cluster; /* if the command names one, the file's is disregarded */
	char *parent;
};

static void loading_clear(struct loading *loading)
{
	free(loading->parent);
}

/* A colon also comes within a time, and before the type of a generic resource. */
static bool continues(const struct word *before, const struct word *word)
{
	const char *item = before->value ? strrchr(before->value, ',') : NULL;

	item = item ? item + 1 : before->value;
	return item && (isdigit((unsigned char)*word->key) ||
			(text_after_nocase(item, "gres/") && !strpbrk(item, "=:")));
}

static void rejoin(struct sentence *words)
{
	for (uint32_t i = 1; i < words->count;) {
		struct word *word = &words->items[i], *before = word - 1;

		if (!continues(before, word)) {
			i++;
			continue;
		}
		free(EXCHANGE(before->value,
			      MUST(text_format("%s:%s%s%s", before->value, word->key,
					       word->value ? "=" : "", text_or(word->value, "")))));
		free(word->key);
		free(word->value);
		VEC_REMOVE(words, i);
	}
}

static int aim(struct mandate *mandate, const char *key, const char *value)
{
	const struct word word = { (char *)key, 0, (char *)value };

	if (mandate->kind == KIND_ACCOUNT || mandate->kind == KIND_USER)
		if (mandate_read_addition(mandate, &word) < 0)
			return -1;
	return mandate_read_condition(mandate, &word);
}

static bool is_key(const struct word *word, const char *name)
{
	return word->value && names_begin(name, word->key, 4);
}

static int load_coordinator(struct loading *loading, const struct sentence *words)
{
	VEC_FOREACH (word, words) {
		if (!is_key(word, "Coordinator"))
			continue;

		SCOPED(mandate) mandate = mandate_new(loading->manager, KIND_COORDINATOR);

		if (aim(&mandate, "Users", words->items->key) < 0 ||
		    aim(&mandate, "Accounts", word->value) < 0 || mandate_add(&mandate) < 0)
			return -1;
	}
	return 0;
}

static int place(struct mandate *mandate, const struct loading *loading,
		 const struct sentence *words)
{
	const char *partition = "";

	if (mandate->kind != KIND_ACCOUNT && mandate->kind != KIND_USER)
		return 0;
	if (!loading->parent)
		return cli_complain(" A Parent line must come first");
	if (mandate->kind == KIND_ACCOUNT)
		return mandate_read_setting(mandate,
					    &(struct word){ "Parent", 0, loading->parent });
	VEC_FOREACH (word, words)
		if (is_key(word, "Partition"))
			partition = word->value;
	return aim(mandate, "Accounts", loading->parent) < 0 ?
		       -1 :
		       aim(mandate, "Partitions", partition);
}

static int load_record(struct loading *loading, enum entity_kind kind, const struct sentence *words)
{
	SCOPED(mandate) mandate = mandate_new(loading->manager, kind);
	const char *name = words->items->key;

	if (aim(&mandate, "Names", kind == KIND_CLUSTER ? text_or(loading->cluster, name) : name) <
	    0)
		return -1;
	if (loading->round == ROUND_QOS_NAMES)
		return mandate_add(&mandate);
	if (place(&mandate, loading, words) < 0)
		return -1;
	VEC_FOREACH (word, words)
		if (word > words->items && !is_key(word, "Partition") &&
		    !is_key(word, "Coordinator") && mandate_read_setting(&mandate, word) < 0)
			return -1;
	if (kind != KIND_QOS && mandate_add(&mandate) < 0)
		return -1;
	/* Adding has set these, and the default account's association may be yet to come. */
	mandate.touched &= ~(1 << OF_USER);
	return mandate_modify(&mandate);
}

static int load_line(struct loading *loading, char *line)
{
	static const struct {
		const char *title;
		enum entity_kind kind;
	} kinds[] = { { "Account", KIND_ACCOUNT },
		      { "Cluster", KIND_CLUSTER },
		      { "QOS", KIND_QOS },
		      { "User", KIND_USER } };
	SCOPED(sentence) words = { 0 };
	char *title = strsep(&line, "-");

	title[strcspn(title, " \t")] = '\0';
	if (line && sentence_split(&words, line + strspn(line, " \t"), ":") < 0)
		return -1;
	if (words.count == 0 || words.items->value)
		return cli_complain(" Expected a line such as: Account - 'name':Fairshare=1");
	rejoin(&words);
	if (names_have("Parent", title)) {
		must_replace(&loading->parent, words.items->key);
		return 0;
	}
	ARRAY_FOREACH (row, kinds) {
		if (!names_have(row->title, title))
			continue;
		if (loading->round == ROUND_COORDINATORS)
			return row->kind == KIND_USER ? load_coordinator(loading, &words) : 0;
		if (loading->round == ROUND_QOS_NAMES && row->kind != KIND_QOS)
			return 0;
		return load_record(loading, row->kind, &words);
	}
	return cli_complain(" '%s' is none of QOS, Cluster, Parent, Account and User", title);
}

static int load_round(struct loading *loading, const char *path, const struct buffer *content)
{
	AUTO_FREE char *copy = must_strdup(buffer_text(content));
	size_t number = 0;

	free(TAKE(loading->parent));
	slurm_list_destroy(TAKE(loading->manager->qoses));
	for (char *rest = copy, *line; (line = strsep(&rest, "\n"));) {
		number++;
		line += strspn(line, " \t");
		for (char *end = line + strlen(line);
		     end > line && isspace((unsigned char)end[-1]);)
			*--end = '\0';
		if (*line && *line != '#' && load_line(loading, line) < 0)
			return cli_complain(" Problem with line %zu of %s: nothing was loaded",
					    number, path);
	}
	return 0;
}

static int load_file(struct loading *loading, const char *path)
{
	struct manager *manager = loading->manager;
	SCOPED(buffer) content = { 0 };
	int status = 0;

	if (file_read(path, LARGEST_FILE, &content) < 0)
		return cli_complain(" Cannot read %s: %s", path, strerror(errno));
	if (strlen(buffer_text(&content)) != content.size)
		return cli_complain(" %s is not text", path);

	bool was_quiet = EXCHANGE(manager->quiet, true);

	spur_db_defer(manager->db, true);
	for (; status == 0 && loading->round < ROUND_COUNT; loading->round++)
		status = load_round(loading, path, &content);
	spur_db_defer(manager->db, false);
	manager->quiet = was_quiet;
	return status;
}

int sacctmgr_load(struct manager *manager, const struct sentence *sentence)
{
	SCOPED(loading) loading = { manager };
	const char *path = NULL;

	VEC_FOREACH (word, sentence) {
		if (word_is(word, "clean", 5))
			return cli_complain(
				" Spur lacks 'clean': delete what the file should not keep");
		if (word->value && names_begin("Cluster", word->key, 1))
			loading.cluster = word->value;
		else if (!path && (!word->value || names_begin("File", word->key, 1)))
			path = word->value ? word->value : word->key;
		else
			return cli_complain(" Unknown option '%s'", word->key);
	}
	if (!path)
		return cli_complain(" No filename given, specify one with file=''");
	if (load_file(&loading, path) < 0)
		return -1;
	if (!manager->quiet)
		cli_say(" Adding or updating what %s describes", path);
	return manager_commit(manager);
}
