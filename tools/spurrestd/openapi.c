/* The OpenAPI document, made from the tables that answer requests. */
#include <ctype.h>

#include "base/text.h"
#include "common/json_document.h"
#include "spurrestd/routes.h"

#define SCHEMAS "#/components/schemas/"

/* For a key that may have dots, which json_put would take for a path. */
static void set(json_t *object, const char *key, json_t *value)
{
	must_succeed(json_object_set_new(object, key, value));
}

static json_t *typed(const char *type)
{
	return MUST(json_pack("{ss}", "type", type));
}

/* What is answered */

/* It recurses only as deep as this program's own samples nest. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static json_t *schema_like(json_t *sample)
{
	static const char *const scalars[] = {
		[JSON_STRING] = "string", [JSON_INTEGER] = "integer", [JSON_REAL] = "number",
		[JSON_TRUE] = "boolean",  [JSON_FALSE] = "boolean",
	};
	const char *key;
	json_t *value;

	if (!sample || json_is_null(sample))
		return MUST(json_pack("{sb}", "nullable", true));
	if (json_is_array(sample))
		return MUST(json_pack("{ssso}", "type", "array", "items",
				      schema_like(json_array_get(sample, 0))));
	if (json_is_integer(sample))
		return MUST(json_loads(INTEGER_SCHEMA, 0, NULL));
	if (!json_is_object(sample))
		return typed(scalars[json_typeof(sample)]);
	if (json_object_get(sample, "infinite") &&
	    json_is_integer(json_object_get(sample, "number")))
		return MUST(json_loads(OPTIONAL_SCHEMA, 0, NULL));

	json_t *properties = MUST(json_object());

	json_object_foreach(sample, key, value) set(properties, key, schema_like(value));
	return MUST(json_pack("{ssso}", "type", "object", "properties", properties));
}

static json_t *file_under(json_t *schemas, const char *prefix, const char *name, json_t *schema)
{
	AUTO_FREE char *full_name = MUST(text_format(JSON_SCHEMA "_%s%s", prefix, name));

	set(schemas, full_name, schema);
	return MUST(json_pack("{ss+}", "$ref", SCHEMAS, full_name));
}

static json_t *reply_schema(json_t *schemas, const struct rest_reply *reply)
{
	json_auto_t *sample = reply_blank(reply);

	json_put(sample, reply->key,
		 reply->is_list ? MUST(json_pack("[o]", reply->sample())) : reply->sample());
	json_put(sample, "meta", json_document_meta());
	json_put(sample, "errors", json_from_error(0, "", ""));
	json_put(sample, "warnings", MUST(json_pack("[{ssss}]", "description", "", "source", "")));
	return file_under(schemas, "openapi_", reply->name, schema_like(sample));
}

/* What is asked */

/* NOLINTNEXTLINE(misc-no-recursion) */
static json_t *inputs_schema(json_t *schemas, const struct json_inputs *inputs)
{
	json_t *properties = MUST(json_object());

	for (const struct json_input *input = inputs->rows; input < inputs->rows + inputs->count;
	     input++) {
		json_t *schema = input->type == &object_input ?
					 inputs_schema(schemas, input->inputs) :
					 MUST(json_loads(input->type->schema, 0, NULL));

		if (input->type == &flags_input) {
			json_t *names = MUST(json_array());

			for (const struct json_flag *flag = input->flags; flag->name; flag++)
				json_push(names, json_from_text(flag->name));
			json_put(schema, "items.enum", names);
		}
		set(properties, input->name, schema);
	}
	return file_under(schemas, "", inputs->name,
			  MUST(json_pack("{sssosb}", "type", "object", "properties", properties,
					 "additionalProperties", false)));
}

static json_t *parameters_of(const struct rest_route *route)
{
	const char *brace = strchr(route->path, '{');
	json_t *parameters = MUST(json_array());

	if (brace)
		json_push(parameters,
			  json_pack("{ss%sssbso}", "name", brace + 1, strcspn(brace + 1, "}"), "in",
				    "path", "required", true, "schema", typed("string")));
	for (size_t i = 0; route->query && i < route->query->count; i++)
		json_push(parameters, json_pack("{ssssso}", "name", route->query->rows[i].name,
						"in", "query", "schema", typed("string")));
	return parameters;
}

static json_t *content_of(const char *description, json_t *schema)
{
	return MUST(json_pack("{sss{s{so}}}", "description", description, "content",
			      "application/json", "schema", schema));
}

static json_t *operation_of(json_t *schemas, const struct rest_route *route)
{
	const char *tag = text_after(route->path, "/slurmdb/") ? "slurmdb" : "slurm";
	json_t *reply = reply_schema(schemas, route->reply);
	json_t *operation = MUST(json_pack("{s[s]ssss++so}", "tags", tag, "summary", route->summary,
					   "operationId", tag, "_v0044_", route->operation,
					   "parameters", parameters_of(route)));

	if (route->body)
		json_put(operation, "requestBody",
			 content_of("No field but these is accepted.",
				    inputs_schema(schemas, route->body)));
	json_put(operation, "responses.200", content_of("Success.", json_incref(reply)));
	json_put(operation, "responses.default",
		 content_of("A failure, which errors explains.", reply));
	return operation;
}

static void add_route(json_t *paths, json_t *schemas, const struct rest_route *route)
{
	AUTO_FREE char *method = must_strdup(route->method);

	for (char *at = method; *at; at++)
		*at = (char)tolower(*at);
	if (!json_object_get(paths, route->path))
		set(paths, route->path, json_object());
	set(json_object_get(paths, route->path), method, operation_of(schemas, route));
}

static json_t *header_scheme(const char *name)
{
	return MUST(json_pack("{ssssss}", "type", "apiKey", "in", "header", "name", name));
}

int get_openapi(struct rest_request *request, struct error *err)
{
	json_auto_t *document = MUST(json_pack("{ss}", "openapi", "3.0.3"));
	json_t *paths = MUST(json_object());
	json_t *schemas =
		MUST(json_pack("{s{sss{sososo}}}", "optional_number", "type", "object",
			       "properties", "set", typed("boolean"), "infinite", typed("boolean"),
			       "number", json_loads(INTEGER_SCHEMA, 0, NULL)));

	for (size_t i = 0; i < rest_route_count; i++)
		if (rest_routes[i].reply)
			add_route(paths, schemas, &rest_routes[i]);
	json_put(document, "info.title",
		 json_from_text("Spur's REST interface, in Slurm's schema " JSON_SCHEMA));
	json_put(document, "info.version", json_from_text(spur_version()));
	json_put(document, "servers", json_pack("[{ss}]", "url", "/"));
	json_put(document, "security",
		 json_pack("[{s[]s[]}{s[]}{s[]}]", "user", "token", "token", "bearerAuth"));
	json_put(document, "paths", paths);
	json_put(document, "components.schemas", schemas);
	json_put(document, "components.securitySchemes.user", header_scheme("X-SLURM-USER-NAME"));
	json_put(document, "components.securitySchemes.token", header_scheme("X-SLURM-USER-TOKEN"));
	json_put(document, "components.securitySchemes.bearerAuth",
		 json_pack("{ssssss}", "type", "http", "scheme", "bearer", "bearerFormat", "JWT"));
	json_dumpf(document, stdout, JSON_COMPACT);
	return 0;
}
