/* A connection to accounting is only the edits that it has not committed yet. */
#include <slurm/spur.h>

#include "api/call.h"
#include "api/db.h"
#include "api/result.h"
#include "base/text.h"

struct connection {
	struct transaction pending;
	struct amendments amendments;
	bool defers;
	struct registry known; /* only its TRES */
};

void *slurmdb_connection_get(uint16_t *persist_conn_flags)
{
	struct connection *connection = calloc(1, sizeof(*connection));

	if (persist_conn_flags)
		*persist_conn_flags = 0;
	if (!connection)
		FAIL(ENOMEM);
	else
		errno = 0;
	return connection;
}

int spur_db_defer(void *db_conn, bool defers)
{
	if (!db_conn)
		return FAIL_NULL();
	((struct connection *)db_conn)->defers = defers;
	return 0;
}

struct amendments *db_amendments(void *db_conn)
{
	return &((struct connection *)db_conn)->amendments;
}

int slurmdb_connection_commit(void *db_conn, bool commit)
{
	if (!db_conn)
		return FAIL(ESLURM_DB_CONNECTION_INVALID);

	SCOPED(transaction) transaction = TAKE(((struct connection *)db_conn)->pending);
	SCOPED(amendments) amendments = TAKE(*db_amendments(db_conn));

	transaction.first_new = transaction.edits.count;
	transaction.commits = amendments.commits = true;
	if (commit && transaction.edits.count > 0 &&
	    call_and_publish(&msg_edit_registry, &transaction) < 0)
		return -1;
	return commit && amendments.items.count > 0 ?
		       call_and_publish(&msg_amend_history, &amendments) :
		       0;
}

int slurmdb_connection_close(void **db_conn)
{
	if (db_conn && *db_conn) {
		transaction_clear(&((struct connection *)*db_conn)->pending);
		amendments_clear(db_amendments(*db_conn));
		registry_clear(&((struct connection *)*db_conn)->known);
		free(TAKE(*db_conn));
	}
	return 0;
}

int db_fetch_registry(void *db_conn, struct registry *registry, struct error *err)
{
	static const struct connection none;
	const struct connection *connection = db_conn ? db_conn : &none;

	return call_simply(&msg_read_registry, &connection->pending, registry, err);
}

/* Exchanges */

void exchange_clear(struct exchange *exchange)
{
	int saved = errno;

	registry_clear(&exchange->registry);
	transaction_clear(&exchange->fresh);
	edit_report_clear(&exchange->report);
	errno = saved;
}

const struct registry *exchange_registry(struct exchange *exchange)
{
	if (!EXCHANGE(exchange->has_registry, true) && !exchange->failed &&
	    db_fetch_registry(exchange->db_conn, &exchange->registry, &exchange->err) < 0) {
		exchange->failed = true;
		registry_clear(&exchange->registry);
	}
	return &exchange->registry;
}

const char *exchange_tres_name(struct exchange *exchange, uint32_t id)
{
	struct connection *connection = exchange->db_conn;

	/* An id never changes its meaning, so a name that has been seen need not be asked again. */
	if (connection && !tres_name_of(&connection->known, id)) {
		const struct registry fetched = { .tres = exchange_registry(exchange)->tres };

		exchange_check(exchange,
			       record_merge(&registry_record, &connection->known, &fetched));
	}
	return connection ? tres_name_of(&connection->known, id) : NULL;
}

void exchange_fail(struct exchange *exchange, int code, const char *format, ...)
{
	va_list arguments;

	if (EXCHANGE(exchange->failed, true))
		return;
	exchange->err = (struct error){ .code = code };
	va_start(arguments, format);
	vsnprintf(exchange->err.text, sizeof(exchange->err.text), format, arguments);
	va_end(arguments);
}

void exchange_fail_as_last(struct exchange *exchange)
{
	spur_error_t last = spur_last_error();

	exchange_fail(exchange, last.code, "%s", last.text);
}

void exchange_check(struct exchange *exchange, int status)
{
	if (status < 0)
		exchange_fail(exchange, ENOMEM, "%s", strerror(ENOMEM));
}

void *exchange_got(struct exchange *exchange, void *pointer)
{
	exchange_check(exchange, pointer ? 0 : -1);
	return pointer;
}

char *exchange_strdup(struct exchange *exchange, const char *text)
{
	return text ? exchange_got(exchange, strdup(text)) : NULL;
}

void exchange_append(struct exchange *exchange, list_t *list, void *item, ListDelF free_item)
{
	int count = slurm_list_count(list);

	if (list && item)
		slurm_list_append(list, item);
	if (slurm_list_count(list) > count)
		return;
	exchange_check(exchange, -1);
	free_item(item);
}

struct edit *exchange_edit(struct exchange *exchange, enum edit_verb verb, enum edit_entity entity)
{
	struct edit *edit = exchange_got(exchange, VEC_PUSH(&exchange->fresh.edits));

	if (!edit)
		return NULL;
	*edit = edit_unset();
	edit->verb = verb;
	edit->entity = entity;
	edit->where = exchange_got(exchange, record_new(&criteria_record));
	return edit->where ? edit : NULL;
}

static void take_edits(struct exchange *exchange, struct transaction *pending)
{
	pending->first_new = pending->edits.count;
	VEC_FOREACH (edit, &exchange->fresh.edits) {
		struct edit *place = exchange_got(exchange, VEC_PUSH(&pending->edits));

		if (place)
			*place = EXCHANGE(*edit, edit_unset());
	}
}

int exchange_send(struct exchange *exchange)
{
	struct connection *connection = exchange->db_conn;

	if (!connection)
		return FAIL(ESLURM_DB_CONNECTION_INVALID);

	struct transaction *pending = &connection->pending;

	take_edits(exchange, pending);
	if (!exchange->failed &&
	    (connection->defers ||
	     call_simply(&msg_edit_registry, pending, &exchange->report, &exchange->err) == 0))
		return 0;
	while (pending->edits.count > pending->first_new)
		edit_clear(&pending->edits.items[--pending->edits.count]);
	return error_publish(&exchange->err);
}

list_t *exchange_return(struct exchange *exchange, list_t *list)
{
	if (exchange_got(exchange, list) && !exchange->failed) {
		errno = 0;
		return list;
	}
	slurm_list_destroy(list);
	error_publish(&exchange->err);
	return NULL;
}

static bool send_for_change(struct exchange *exchange)
{
	if (exchange_send(exchange) < 0)
		return false;
	if (exchange->report.names.count + exchange->report.assocs.count > 0 ||
	    ((struct connection *)exchange->db_conn)->defers)
		return true;
	FAIL(SLURM_NO_CHANGE_IN_DATA);
	return false;
}

list_t *exchange_send_for_list(struct exchange *exchange)
{
	bool of_assocs = exchange->fresh.edits.count > 0 &&
			 exchange->fresh.edits.items[0].entity == ENTITY_ASSOC;

	if (!send_for_change(exchange))
		return NULL;

	list_t *list = slurm_list_create(free);

	VEC_FOREACH (text, of_assocs ? &exchange->report.assocs : &exchange->report.names)
		exchange_append(exchange, list, TAKE(*text), free);
	return exchange_return(exchange, list);
}

static void put_section(struct buffer *out, const char *title, const struct strings *lines)
{
	if (lines->count > 0)
		buffer_printf(out, " %s\n", title);
	VEC_FOREACH (line, lines)
		buffer_printf(out, "  %s\n", *line);
}

char *exchange_send_for_summary(struct exchange *exchange, const char *what)
{
	struct buffer out = { 0 };

	if (!send_for_change(exchange))
		return NULL;
	put_section(&out, what, &exchange->report.names);
	put_section(&out, "Associations", &exchange->report.assocs);

	char *summary = buffer_take_text(&out);

	errno = summary ? 0 : ENOMEM;
	return summary;
}
