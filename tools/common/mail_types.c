#include "common/mail_types.h"

#include <slurm/slurm.h>

#include "base/cleanup.h"
#include "base/vec.h"

static const struct mail_type {
	const char *name;
	uint16_t bits;
	bool only_read;
} mail_types[] = {
	{ "INVALID_DEPEND", .bits = MAIL_INVALID_DEPEND },
	{ "BEGIN", .bits = MAIL_JOB_BEGIN },
	{ "END", .bits = MAIL_JOB_END },
	{ "FAIL", .bits = MAIL_JOB_FAIL },
	{ "REQUEUE", .bits = MAIL_JOB_REQUEUE },
	{ "STAGE_OUT", .bits = MAIL_JOB_STAGE_OUT },
	{ "TIME_LIMIT_50", .bits = MAIL_JOB_TIME50 },
	{ "TIME_LIMIT_80", .bits = MAIL_JOB_TIME80 },
	{ "TIME_LIMIT_90", .bits = MAIL_JOB_TIME90 },
	{ "TIME_LIMIT", .bits = MAIL_JOB_TIME100 },
	{ "ARRAY_TASKS", .bits = MAIL_ARRAY_TASKS },
	{ "NONE", .only_read = true },
	{ "ALL",
	  MAIL_INVALID_DEPEND | MAIL_JOB_BEGIN | MAIL_JOB_END | MAIL_JOB_FAIL | MAIL_JOB_REQUEUE |
		  MAIL_JOB_STAGE_OUT,
	  .only_read = true },
};

static const struct mail_type *mail_type_named(const char *name)
{
	ARRAY_FOREACH (type, mail_types)
		if (strcasecmp(type->name, name) == 0)
			return type;
	return NULL;
}

bool mail_types_parse(const char *text, uint16_t *types)
{
	SCOPED(strings) names = { 0 };

	must_succeed(strings_split(&names, text, ","));
	*types = 0;
	VEC_FOREACH (name, &names) {
		const struct mail_type *type = mail_type_named(*name);

		if (!type)
			return false;
		*types |= type->bits;
	}
	return names.count > 0;
}

void mail_types_put(struct buffer *out, uint16_t types)
{
	size_t start = out->size;

	ARRAY_FOREACH (type, mail_types)
		if (!type->only_read && types & type->bits)
			buffer_printf(out, "%s%s", out->size > start ? "," : "", type->name);
}
