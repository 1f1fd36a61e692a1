#include "api/conf_forms.h"

#include <ctype.h>

#include "base/integer.h"
#include "base/names.h"
#include "base/record.h"
#include "base/text.h"
#include "base/times.h"
#include "config/flag_words.h"
#include "config/values.h"

#define MEMBER_AT(type, conf, offset) (*(type *)((char *)(conf) + (offset)))

static uint64_t number_of(const struct conf_member *member, const slurm_conf_t *conf)
{
	return integer_read((const char *)conf + member->offset, member->size);
}

/* A number that does not fit is as good as no limit. */
static int set_number(const struct conf_member *member, slurm_conf_t *conf, uint64_t number)
{
	field_set_number(&(struct field){ .offset = member->offset, .size = member->size }, conf,
			 MIN(number, integer_infinite(member->size)));
	return 0;
}

/* Texts */

static int read_text(const struct conf_member *member, slurm_conf_t *conf, const char *text)
{
	char **place = &MEMBER_AT(char *, conf, member->offset);

	free(EXCHANGE(*place, text ? strdup(text) : NULL));
	return text && !*place ? -1 : 0;
}

static void put_text(const struct conf_member *member, const slurm_conf_t *conf, struct buffer *out)
{
	buffer_puts(out, text_or(MEMBER_AT(char *, conf, member->offset), ""));
}

static void release_text(const struct conf_member *member, slurm_conf_t *conf)
{
	free(MEMBER_AT(char *, conf, member->offset));
}

const struct conf_form text_form = { read_text, put_text, release_text };

/* Numbers */

static int read_number(const struct conf_member *member, slurm_conf_t *conf, const char *text)
{
	if (!text)
		return 0;
	return set_number(member, conf,
			  isdigit((unsigned char)*text) ? strtoull(text, NULL, 10) : INFINITE64);
}

static void put_number(const struct conf_member *member, const slurm_conf_t *conf,
		       struct buffer *out)
{
	uint64_t number = number_of(member, conf);

	if (number == integer_infinite(member->size))
		buffer_puts(out, "UNLIMITED");
	else
		buffer_printf(out, "%" PRIu64 "%s%s", number, member->unit ? " " : "",
			      text_or(member->unit, ""));
}

const struct conf_form number_form = { read_number, put_number };

static int read_duration(const struct conf_member *member, slurm_conf_t *conf, const char *text)
{
	int64_t seconds;

	return text && duration_parse(text, &seconds) ? set_number(member, conf, seconds) : 0;
}

static void put_duration(const struct conf_member *member, const slurm_conf_t *conf,
			 struct buffer *out)
{
	uint64_t seconds = number_of(member, conf);

	duration_put(out, seconds == INFINITE ? DURATION_UNLIMITED : (int64_t)seconds);
}

const struct conf_form duration_form = { read_duration, put_duration };

static void put_date(const struct conf_member *member, const slurm_conf_t *conf, struct buffer *out)
{
	date_put(out, (time_t)number_of(member, conf));
}

/* It comes as a number. */
const struct conf_form date_form = { read_number, put_date };

static int read_memory(const struct conf_member *member, slurm_conf_t *conf, const char *text)
{
	return set_number(member, conf, strtoull(text_or(text, ""), NULL, 10) | member->bits);
}

static void put_memory(const struct conf_member *member, const slurm_conf_t *conf,
		       struct buffer *out)
{
	uint64_t megabytes = number_of(member, conf) ^ member->bits;

	if (megabytes == 0)
		buffer_puts(out, "UNLIMITED");
	else if (!(megabytes & MEM_PER_CPU))
		buffer_printf(out, "%" PRIu64, megabytes);
}

const struct conf_form memory_form = { read_memory, put_memory };

/* Words */

static int read_flag(const struct conf_member *member, slurm_conf_t *conf, const char *text)
{
	bool is_on = text && strchr("yYtT1", *text);

	return set_number(member, conf, number_of(member, conf) | (is_on ? member->bits : 0));
}

static void put_flag(const struct conf_member *member, const slurm_conf_t *conf, struct buffer *out)
{
	buffer_puts(out, number_of(member, conf) & member->bits ? "yes" : "no");
}

const struct conf_form flag_form = { read_flag, put_flag };

static int read_words(const struct conf_member *member, slurm_conf_t *conf, const char *text)
{
	uint64_t bits = 0;

	words_parse(member->words, text, &bits);
	return set_number(member, conf, number_of(member, conf) | (bits ^ member->bits));
}

static void put_words(const struct conf_member *member, const slurm_conf_t *conf,
		      struct buffer *out)
{
	words_put(out, member->words, number_of(member, conf) ^ member->bits);
}

const struct conf_form words_form = { read_words, put_words };

static int read_choice(const struct conf_member *member, slurm_conf_t *conf, const char *text)
{
	struct error unknown;
	const struct choice *choice = choice_parse(member->choices, text_or(text, ""), &unknown);

	return choice ? set_number(member, conf, choice->value) : 0;
}

static void put_choice(const struct conf_member *member, const slurm_conf_t *conf,
		       struct buffer *out)
{
	buffer_puts(out, text_or(choice_name(member->choices, number_of(member, conf)), ""));
}

const struct conf_form choice_form = { read_choice, put_choice };

static int read_preemption(const struct conf_member *member, slurm_conf_t *conf, const char *text)
{
	uint16_t mode;

	return text && preempt_mode_parse(text, &mode) ? set_number(member, conf, mode) : 0;
}

static void put_preemption(const struct conf_member *member, const slurm_conf_t *conf,
			   struct buffer *out)
{
	preempt_mode_put(out, number_of(member, conf));
}

const struct conf_form preemption_form = { read_preemption, put_preemption };

/* Lists, and what has two parts */

static int append_part(char ***array, uint32_t count, const char *text, size_t length)
{
	char **longer = reallocarray(*array, count + 1, sizeof(**array));

	if (!longer)
		return -1;
	*array = longer;
	return (longer[count] = strndup(text, length)) ? 0 : -1;
}

static void free_array(char **array, uint32_t count)
{
	for (uint32_t i = 0; array && i < count; i++)
		free(array[i]);
	free(array);
}

static int read_paths(const struct conf_member *member, slurm_conf_t *conf, const char *text)
{
	uint32_t *count = &MEMBER_AT(uint32_t, conf, member->partner);

	for (size_t length; text && *(text += strspn(text, ",")); text += length, ++*count) {
		length = strcspn(text, ",");
		if (append_part(&MEMBER_AT(char **, conf, member->offset), *count, text, length) <
		    0)
			return -1;
	}
	return 0;
}

static void put_paths(const struct conf_member *member, const slurm_conf_t *conf,
		      struct buffer *out)
{
	for (uint32_t i = 0; i < MEMBER_AT(uint32_t, conf, member->partner); i++)
		buffer_printf(out, "%s%s", i ? "," : "",
			      MEMBER_AT(char **, conf, member->offset)[i]);
}

static void release_paths(const struct conf_member *member, slurm_conf_t *conf)
{
	free_array(MEMBER_AT(char **, conf, member->offset),
		   MEMBER_AT(uint32_t, conf, member->partner));
}

const struct conf_form paths_form = { read_paths, put_paths, release_paths };

/* What is in the brackets of "NAME(MORE)", or else the name. */
static const char *second_part(const char *text)
{
	const char *bracket = strchr(text, '(');

	return bracket ? bracket + 1 : text;
}

static int read_user(const struct conf_member *member, slurm_conf_t *conf, const char *text)
{
	if (!text)
		return 0;

	AUTO_FREE char *name = strndup(text, strcspn(text, "("));

	MEMBER_AT(uint32_t, conf, member->partner) = strtoul(second_part(text), NULL, 10);
	return name ? read_text(member, conf, name) : -1;
}

static void put_user(const struct conf_member *member, const slurm_conf_t *conf, struct buffer *out)
{
	put_text(member, conf, out);
	buffer_printf(out, "(%u)", MEMBER_AT(uint32_t, conf, member->partner));
}

const struct conf_form user_form = { read_user, put_user, release_text };

static int read_controller(const struct conf_member *member, slurm_conf_t *conf, const char *text)
{
	if (!text)
		return 0;

	const char *address = second_part(text);

	if (append_part(&conf->control_machine, conf->control_cnt, text, strcspn(text, "(")) < 0)
		return -1;
	if (append_part(&conf->control_addr, conf->control_cnt, address, strcspn(address, ")")) <
	    0) {
		free(conf->control_machine[conf->control_cnt]);
		return -1;
	}
	conf->control_cnt++;
	return 0;
}

static void put_controllers(const struct conf_member *member, const slurm_conf_t *conf,
			    struct buffer *out)
{
	for (uint32_t i = 0; i < conf->control_cnt; i++) {
		buffer_printf(out, "%s%s", i ? "," : "", conf->control_machine[i]);
		if (!text_equal(conf->control_machine[i], conf->control_addr[i]))
			buffer_printf(out, "(%s)", conf->control_addr[i]);
	}
}

static void release_controllers(const struct conf_member *member, slurm_conf_t *conf)
{
	free_array(conf->control_machine, conf->control_cnt);
	free_array(conf->control_addr, conf->control_cnt);
}

const struct conf_form controllers_form = { read_controller, put_controllers, release_controllers };
