/* The flags and choices of slurm_conf_t as words. */
#include "api/db.h"
#include "api/pyslurm/exports.h"
#include "api/result.h"
#include "base/text.h"
#include "config/flag_words.h"
#include "config/globals.h"

enum { BINDING_ROOM = 256 };

static char *new_words(const struct key *words, uint64_t bits)
{
	struct buffer text = { 0 };

	words_put(&text, words, bits);
	return text.data ? buffer_take_text(&text) : NULL;
}

static void write_words(char *buf, int size, const struct key *words, uint64_t bits,
			const char *none)
{
	AUTO_FREE char *text = new_words(words, bits);

	text_copy_out(buf, size, text_or(text, none));
}

char *debug_flags2str(uint64_t flags)
{
	return new_words(debug_flag_words, flags);
}

int debug_str2flags(const char *text, uint64_t *flags)
{
	uint64_t found = 0;

	if (!flags)
		return FAIL_NULL();
	*flags = 0;
	if (!words_parse(debug_flag_words, text, &found))
		return FAIL_SAYING(EINVAL, "%.100s is not a list of debug flags", text);
	*flags = found;
	return 0;
}

char *health_check_node_state_str(uint32_t states)
{
	return new_words(health_check_words, states);
}

char *priority_flags_string(uint16_t flags)
{
	return new_words(priority_flag_words, flags ^ PRIORITY_FLAGS_FAIR_TREE);
}

char *prolog_flags2str(uint16_t flags)
{
	return new_words(prolog_words, flags);
}

char *reconfig_flags2str(uint16_t flags)
{
	return new_words(reconfig_words, flags);
}

char *select_type_param_string(uint16_t flags)
{
	static _Thread_local char text[160];

	write_words(text, sizeof(text), select_words, flags, "NONE");
	return text;
}

void private_data_string(uint16_t flags, char *buf, int size)
{
	write_words(buf, size, private_data_words, flags, "none");
}

void slurm_sprint_cpu_bind_type(char *buf, cpu_bind_type_t type)
{
	write_words(buf, BINDING_ROOM, public_binding_words, type, "(null type)");
}

char *job_defaults_str(list_t *defaults)
{
	struct buffer text = { 0 };

	LIST_EACH (job_defaults_t, item, defaults)
		buffer_printf(&text, "%s%s=%" PRIu64, text.size ? "," : "",
			      item->type == JOB_DEF_CPU_PER_GPU ? "DefCpuPerGPU" : "DefMemPerGPU",
			      item->value);
	return text.data ? buffer_take_text(&text) : NULL;
}

char *parse_part_enforce_type_2str(uint16_t enforcement)
{
	return (char *)text_or(choice_name(part_limit_choices, enforcement), "unknown");
}

char *log_num2string(uint16_t level)
{
	return (char *)text_or(choice_name(log_level_choices, level), "(null)");
}

uint16_t log_string2num(const char *text)
{
	struct error unknown;
	const struct choice *level = choice_parse(log_level_choices, text_or(text, ""), &unknown);

	return level ? level->value : NO_VAL16;
}
