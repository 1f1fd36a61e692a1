#include "srun/binding.h"

#include <ctype.h>
#include <slurm/spur.h>
#include <stdio.h>
#include <strings.h>

#include "base/cleanup.h"
#include "base/masks.h"
#include "base/text.h"
#include "common/cli.h"

struct word {
	const char *spellings; /* the first is shown; a list follows those that end in a colon */
	uint16_t sets, clears;
	const char *help;
};

#define CPU_CHOICES (CPU_BIND_T_TO_MASK | CPU_BIND_T_MASK)

static const struct word cpu_words[] = {
	{ "quiet,q", 0, CPU_BIND_VERBOSE, "say nothing" },
	{ "verbose,v", CPU_BIND_VERBOSE, 0, "have each task report its binding" },
	{ "none,no", CPU_BIND_NONE, CPU_CHOICES, "do not bind" },
	{ "threads,thread,rank", CPU_BIND_TO_THREADS, CPU_CHOICES, "bind to hardware threads" },
	{ "cores,core", CPU_BIND_TO_CORES, CPU_CHOICES, "bind to cores" },
	{ "sockets,socket", CPU_BIND_TO_SOCKETS, CPU_CHOICES, "bind to sockets" },
	{ "ldoms,ldom", CPU_BIND_TO_LDOMS, CPU_CHOICES, "bind to NUMA nodes" },
	{ "rank_ldom", CPU_BIND_LDRANK, CPU_CHOICES, "give each task the next NUMA node" },
	{ "map_cpu:,mapcpu:", CPU_BIND_MAP, CPU_CHOICES, "list a CPU for each task" },
	{ "mask_cpu:,maskcpu:", CPU_BIND_MASK, CPU_CHOICES, "list a mask of CPUs for each" },
	{ "map_ldom:", CPU_BIND_LDMAP, CPU_CHOICES, "list a NUMA node for each" },
	{ "mask_ldom:", CPU_BIND_LDMASK, CPU_CHOICES, "list a mask of NUMA nodes for each" },
	{ NULL },
};

static const struct word memory_words[] = {
	{ "quiet,q,nosort", 0, MEM_BIND_VERBOSE, "say nothing" },
	{ "verbose,v", MEM_BIND_VERBOSE, 0, "have each task report its binding" },
	{ "prefer,p", MEM_BIND_PREFER, 0, "use other memory when the first node's is full" },
	{ "none,no", MEM_BIND_NONE, MEM_BIND_TYPE_MASK, "do not bind" },
	{ "local", MEM_BIND_LOCAL, MEM_BIND_TYPE_MASK, "use the memory nearest the task's CPUs" },
	{ "rank", MEM_BIND_RANK, MEM_BIND_TYPE_MASK, "give each task the next NUMA node" },
	{ "map_mem:,mapmem:", MEM_BIND_MAP, MEM_BIND_TYPE_MASK, "list a NUMA node for each task" },
	{ "mask_mem:,maskmem:", MEM_BIND_MASK, MEM_BIND_TYPE_MASK, "list a mask of them for each" },
	{ NULL },
};

static _Noreturn void print_help(const char *option, const struct word *words)
{
	for (const struct word *word = words; word->spellings; word++)
		printf("--%s=%-12.*s%s\n", option, (int)strcspn(word->spellings, ","),
		       word->spellings, word->help);
	_exit(cli_finish(0));
}

/* The word with which a piece of the option begins. */
static const struct word *find_word(const struct word *words, const char *piece)
{
	size_t length = strcspn(piece, ":");
	AUTO_FREE char *name = MUST(strndup(piece, length + (piece[length] == ':')));

	for (char *letter = name; *letter; letter++)
		*letter = (char)tolower((unsigned char)*letter);
	while (words->spellings && !text_list_has(words->spellings, name))
		words++;
	return words->spellings ? words : NULL;
}

/* A list has commas of its own, so it runs on until the next word. */
static int read_words(struct binding *binding, struct job_options *options, const char *option,
		      const struct word *words, const char *text)
{
	SCOPED(strings) pieces = { 0 };
	SCOPED(buffer) list = { 0 };
	const struct word *lister = NULL;
	struct error err;

	must_succeed(strings_split(&pieces, text, ","));
	VEC_FOREACH (piece, &pieces) {
		const struct word *word = find_word(words, *piece);

		if (strcasecmp(*piece, "help") == 0)
			print_help(option, words);
		if (!word && !lister)
			return job_options_fail(options, "unrecognized --%s argument \"%s\"",
						option, *piece);
		if (!word) {
			buffer_printf(&list, ",%s", *piece);
			continue;
		}
		binding->type = (binding->type & ~word->clears) | word->sets;
		if (word->sets && word->clears) {
			lister = strchr(*piece, ':') ? word : NULL;
			buffer_clear(&list);
			buffer_puts(&list, lister ? strchr(*piece, ':') + 1 : "");
		}
	}
	if (!lister)
		return 0;
	binding->list = job_options_keep(options, buffer_take_text(&list));
	if (masks_pick(binding->list,
		       text_after(lister->spellings, "mask") ? MASKS_AS_HEX : MASKS_AS_IDS, 0,
		       &(cpu_set_t){ 0 }, &err) < 0)
		return job_options_fail(options, "--%s: %s", option, err.text);
	return 0;
}

int binding_read_cpus(struct binding *binding, struct job_options *options, const char *text)
{
	return read_words(binding, options, "cpu-bind", cpu_words, text);
}

int binding_read_memory(struct binding *binding, struct job_options *options, const char *text)
{
	return read_words(binding, options, "mem-bind", memory_words, text);
}

void binding_warn_if_unsupported(const struct binding *cpus, const struct binding *memory)
{
	if (!(cpus->type & CPU_CHOICES & ~CPU_BIND_NONE) &&
	    !(memory->type & MEM_BIND_TYPE_MASK & ~MEM_BIND_NONE))
		return;

	AUTO_FREE char *plugins = spur_local_setting("TaskPlugin");

	if (plugins && !strstr(plugins, "affinity") && !strstr(plugins, "cgroup"))
		cli_note("warning: cluster configuration lacks support for cpu binding");
}
