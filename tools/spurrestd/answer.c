#include "spurrestd/answer.h"

#include <microhttpd.h>

#include "base/file.h"
#include "base/text.h"
#include "base/users.h"
#include "common/id_cache.h"
#include "common/json_document.h"
#include "spurrestd/routes.h"

enum { LARGEST_BODY = 32 << 20, PROXY_TOKEN_LIFE_S = 0 /* the cluster's usual */ };

int fail_as_library(struct error *err)
{
	return error_set(err, spur_last_error().code, "%s", spur_last_error().text);
}

/* Who is asking */

static int ask_who(uint32_t *user_id, struct error *err)
{
	spur_cluster_status_t cluster;

	if (text_is_empty(getenv("SLURM_JWT")))
		return error_set(err, ESLURM_REST_AUTH_FAIL,
				 "send a token from `scontrol token` as X-SLURM-USER-TOKEN");
	if (spur_cluster_status(&cluster) < 0)
		return fail_as_library(err);
	if (cluster.personal)
		return error_set(err, ESLURM_REST_AUTH_FAIL, "a personal cluster checks no tokens");
	if (!cluster.running)
		return error_code(err, SLURMCTLD_COMMUNICATIONS_CONNECTION_ERROR);
	*user_id = cluster.user_id;
	return 0;
}

/* A proxy that has SlurmUser's token may name another user, whose token it could fetch anyway. */
static int identify(struct rest_request *request, char *name, struct error *err)
{
	SCOPED(user) named = { 0 };

	if (ask_who(&request->user_id, err) < 0)
		return -1;
	if (!*name)
		return 0;
	if (user_by_name(&named, name, err) < 0)
		return error_recode(err, ESLURM_REST_AUTH_FAIL);
	if (named.uid == request->user_id)
		return 0;

	AUTO_FREE char *token = slurm_fetch_token(name, PROXY_TOKEN_LIFE_S);

	if (!token)
		return error_set(err, ESLURM_REST_AUTH_FAIL,
				 "X-SLURM-USER-NAME is not the token's user: %s",
				 spur_last_error().text);
	must_succeed(setenv("SLURM_JWT", token, true));
	request->user_id = named.uid;
	return 0;
}

static json_t *meta_of(const struct rest_request *request, const char *peer)
{
	const char *daemon = request->route && text_after(request->route->path, "/slurmdb/") ?
				     "slurmdbd" :
				     "slurmctld";
	json_t *meta = MUST(json_object());
	SCOPED(user) user = { 0 };
	struct error unknown;
	bool is_known = request->user_id != NO_VAL &&
			user_by_id(&user, request->user_id, &unknown) == 0;

	json_put(meta, "plugin.type", json_sprintf("openapi/%s", daemon));
	json_put(meta, "plugin.name", json_sprintf("Slurm OpenAPI %s", daemon));
	json_put(meta, "client.source", json_from_text(peer));
	json_put(meta, "client.user", json_from_text(user.name));
	json_put(meta, "client.group", json_from_text(is_known ? id_cache_group(user.gid) : NULL));
	json_put(meta, "command", json_array());
	return meta;
}

/* What is asked */

static int refuse_size(struct error *err)
{
	return error_set(err, ESLURM_DATA_TOO_LARGE, "the body is over the limit of %d MiB",
			 LARGEST_BODY >> 20);
}

static int read_query(struct rest_request *request, char **words, struct error *err)
{
	for (; *words; words += 2) {
		json_auto_t *name = json_from_text(words[0]);

		if (json_object_get(request->query, json_string_value(name)))
			return error_set(
				err, ESLURM_REST_INVALID_QUERY,
				"the parameter %.100s is given twice: join its values with commas",
				words[0]);
		must_succeed(json_object_set_new(request->query, json_string_value(name),
						 json_from_text(words[1])));
	}
	return request->route->query ?
		       0 :
		       json_read(&request->reader, request->query, &no_inputs, NULL, err);
}

static int read_body(struct rest_request *request, struct error *err)
{
	SCOPED(buffer) text = { 0 };
	json_error_t flaw;

	if (file_read_all(STDIN_FILENO, LARGEST_BODY, &text) < 0)
		return errno == EFBIG ? refuse_size(err) : error_errno(err, "cannot read the body");
	if (!request->route->body)
		return text.size ? error_set(err, ESLURM_HTTP_UNEXPECTED_BODY,
					     "this request takes no body") :
				   0;
	request->body = json_loadb(buffer_text(&text), text.size, JSON_REJECT_DUPLICATES, &flaw);
	if (request->body)
		return 0;
	if (json_error_code(&flaw) == json_error_stack_overflow)
		return error_set(err, ESLURM_DATA_PARSING_DEPTH, "the body is nested over %d deep",
				 JSON_PARSER_MAX_DEPTH);
	return error_set(err, ESLURM_REST_FAIL_PARSING,
			 "the body is not JSON: line %d, column %d: %s", flaw.line, flaw.column,
			 flaw.text);
}

/* Answering */

static unsigned status_of(const struct rest_request *request, int code)
{
	static const struct {
		int first, last;
		unsigned status;
	} ranges[] = {
#define ONLY(code) code, code
		{ ONLY(ESLURM_REST_AUTH_FAIL), MHD_HTTP_UNAUTHORIZED },
		{ ONLY(SLURM_PROTOCOL_AUTHENTICATION_ERROR), MHD_HTTP_UNAUTHORIZED },
		{ ONLY(ESLURM_ACCESS_DENIED), MHD_HTTP_FORBIDDEN },
		{ ONLY(ESLURM_USER_ID_MISSING), MHD_HTTP_FORBIDDEN },
		{ ONLY(ESLURM_GROUP_ID_MISSING), MHD_HTTP_FORBIDDEN },
		{ ONLY(ESLURM_REST_UNKNOWN_URL), MHD_HTTP_NOT_FOUND },
		{ ONLY(ESLURM_REST_UNKNOWN_URL_METHOD), MHD_HTTP_METHOD_NOT_ALLOWED },
		{ ONLY(ESLURM_DATA_TOO_LARGE), MHD_HTTP_CONTENT_TOO_LARGE },
		{ ONLY(ESLURM_WRITING_TO_FILE), MHD_HTTP_SERVICE_UNAVAILABLE },
		{ ONLY(SLURM_PROTOCOL_SOCKET_IMPL_TIMEOUT), MHD_HTTP_GATEWAY_TIMEOUT },
		{ ONLY(EINVAL), MHD_HTTP_BAD_REQUEST },
		{ ONLY(E2BIG), MHD_HTTP_BAD_REQUEST },
#undef ONLY
		{ 0, SLURM_UNEXPECTED_MSG_ERROR - 1, MHD_HTTP_INTERNAL_SERVER_ERROR },
		{ SLURM_UNEXPECTED_MSG_ERROR, SLURMCTLD_COMMUNICATIONS_BACKOFF,
		  MHD_HTTP_SERVICE_UNAVAILABLE },
	};

	if (request->route && code == request->route->absence)
		return MHD_HTTP_NOT_FOUND;
	ARRAY_FOREACH (range, ranges)
		if (code >= range->first && code <= range->last)
			return range->status;
	return MHD_HTTP_BAD_REQUEST;
}

/* It has the members of a success too, since clients that are made from the schema demand them. */
static void refuse(const struct rest_request *request, const char *path, const struct error *err)
{
	json_t *rest = request->route ? reply_blank(request->route->reply) : MUST(json_object());

	json_put(rest, "errors", json_from_error(err->code, err->text, path));
	printf("%u", status_of(request, err->code));
	json_document_end(&(struct json_document){ 0 }, rest);
}

static int admit(struct rest_request *request, char **arguments, struct error *err)
{
	struct error unrouted;
	uint64_t length;

	route_find(request, arguments[ARGUMENT_METHOD], arguments[ARGUMENT_PATH], &unrouted);
	if (identify(request, arguments[ARGUMENT_USER], err) < 0)
		return -1;
	if (!request->route)
		return error_set(err, unrouted.code, "%s", unrouted.text);
	if (*arguments[ARGUMENT_LENGTH] &&
	    !text_to_number(arguments[ARGUMENT_LENGTH], LARGEST_BODY, &length))
		return refuse_size(err);
	return read_query(request, arguments + ARGUMENT_QUERY, err);
}

static int carry_out(struct rest_request *request, struct error *err)
{
	printf("%u", MHD_HTTP_CONTINUE);
	fflush(stdout);
	return read_body(request, err) < 0 ? -1 : request->route->handle(request, err);
}

void answer_request(char **arguments)
{
	struct rest_request request = { .user_id = NO_VAL, .query = MUST(json_object()) };
	struct error err;
	int status = admit(&request, arguments, &err);
	json_auto_t *meta = meta_of(&request, arguments[ARGUMENT_PEER]);

	json_document_amend_meta(meta);
	if (status < 0 || carry_out(&request, &err) < 0)
		refuse(&request, arguments[ARGUMENT_PATH], &err);
	json_decref(request.query);
	json_decref(request.body);
	json_reader_clear(&request.reader);
}
