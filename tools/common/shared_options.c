#include "common/shared_options.h"

#include <slurm/spur.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "base/vec.h"
#include "common/cli.h"
#include "common/json_document.h"

int option_check_clusters(void *settings, const struct option_row *row, const char *value)
{
	SCOPED(strings) names = { 0 };
	AUTO_FREE char *cluster = spur_local_setting("ClusterName");

	if (!cluster)
		return cli_error("%s", spur_last_error().text);
	must_succeed(strings_split(&names, value, ","));
	VEC_FOREACH (name, &names)
		if (strcasecmp(*name, "all") != 0 && strcasecmp(*name, cluster) != 0)
			return cli_error("No cluster '%s' is known: this one is '%s'", *name,
					 cluster);
	return 0;
}

int option_set_json(void *settings, const struct option_row *row, const char *value)
{
	const char *schema = value ? text_after(value, "data_parser/") ?: value : JSON_SCHEMA;

	if (text_equal(schema, "list")) {
		cli_say("%s", JSON_SCHEMA);
		_exit(cli_finish(0));
	}
	if (!text_equal(schema, JSON_SCHEMA) && !text_equal(schema, "latest"))
		return cli_error("--json=%s is not supported: the one schema is " JSON_SCHEMA,
				 value);
	return option_set_flag(settings, row, value);
}

int option_refuse_yaml(void *settings, const struct option_row *row, const char *value)
{
	return cli_error("--yaml is not supported: use --json, which YAML readers accept");
}

int option_refuse_federation(void *settings, const struct option_row *row, const char *value)
{
	return cli_error("--%s is not supported: Spur has no federations", row->name);
}

int option_accept(void *settings, const struct option_row *row, const char *value)
{
	return 0;
}
