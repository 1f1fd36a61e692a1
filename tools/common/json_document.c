#include "common/json_document.h"

#include <slurm/spur.h>

#include "base/cleanup.h"
#include "base/must.h"
#include "base/text.h"
#include "common/cli.h"
#include "common/id_cache.h"
#include "common/json_fields.h"

enum { INDENT = 2, MEMBER_DEPTH = 1, ITEM_DEPTH = 2, PRINT_CHUNK_SIZE = 64 << 10 };

struct printer {
	struct buffer *out;
	size_t depth;
	bool is_compact;
};

static struct printer printer_for(struct json_document *document, size_t depth)
{
	return (struct printer){ &document->out, depth,
				 text_equal(getenv("SLURM_JSON"), "compact") };
}

static void put_break(const struct printer *printer)
{
	if (printer->is_compact)
		return;
	buffer_putc(printer->out, '\n');
	buffer_repeat(printer->out, ' ', printer->depth * INDENT);
}

/*
 * Indents what Jansson writes, where a raw newline is never inside a string. Jansson passes DEL
 * and the C1 controls as they are, and a terminal might obey those.
 */
static int put_dumped(const char *text, size_t size, void *context)
{
	const struct printer *printer = context;
	const unsigned char *bytes = (const unsigned char *)text;
	size_t copied = 0;

	for (size_t i = 0; i < size; i++) {
		bool is_c1 = bytes[i] == 0xc2 && i + 1 < size && bytes[i + 1] < 0xa0;

		if (!is_c1 && bytes[i] != 0x7f && bytes[i] != '\n')
			continue;
		buffer_append(printer->out, text + copied, i - copied);
		i += is_c1;
		copied = i + 1;
		if (bytes[i] == '\n')
			put_break(printer);
		else
			buffer_printf(printer->out, "\\u%04x", bytes[i]);
	}
	buffer_append(printer->out, text + copied, size - copied);
	return 0;
}

static void put_value(struct printer *printer, const json_t *value)
{
	size_t flags = printer->is_compact ? JSON_COMPACT : JSON_INDENT(INDENT);

	must_succeed(json_dump_callback(value, put_dumped, printer, flags | JSON_ENCODE_ANY));
}

/* `before` is the "{" or "," that the member follows. */
static void put_key(struct json_document *document, char before, const char *key)
{
	struct printer printer = printer_for(document, MEMBER_DEPTH);

	buffer_putc(printer.out, before);
	put_break(&printer);
	buffer_printf(printer.out, "\"%s\":%s", key, printer.is_compact ? "" : " ");
}

void json_document_add(struct json_document *document, json_t *item)
{
	struct printer printer = printer_for(document, ITEM_DEPTH);

	if (document->count == 0)
		put_key(document, '{', document->list);
	buffer_putc(printer.out, document->count++ ? ',' : '[');
	put_break(&printer);
	put_value(&printer, item);
	json_decref(item);
	if (printer.out->size >= PRINT_CHUNK_SIZE)
		cli_print(printer.out);
}

static json_t *setting_json(const char *key)
{
	AUTO_FREE char *value = spur_local_setting(key);

	return json_from_text(value);
}

static json_t *meta_amendments;

void json_document_amend_meta(json_t *amendments)
{
	meta_amendments = amendments;
}

json_t *json_from_error(int code, const char *text, const char *source)
{
	return MUST(json_pack("[{sosisoso}]", "description", json_from_text(text), "error_number",
			      code, "error", json_from_text(slurm_strerror(code)), "source",
			      json_from_text(source)));
}

json_t *json_document_meta(void)
{
	int major = SLURM_VERSION_MAJOR(SLURM_VERSION_NUMBER);
	int minor = SLURM_VERSION_MINOR(SLURM_VERSION_NUMBER);
	int micro = SLURM_VERSION_MICRO(SLURM_VERSION_NUMBER);
	json_t *meta = MUST(json_object());

	json_put(meta, "plugin.type", json_from_text(""));
	json_put(meta, "plugin.name", json_from_text(""));
	json_put(meta, "plugin.data_parser", json_from_text("data_parser/" JSON_SCHEMA));
	json_put(meta, "plugin.accounting_storage", setting_json("AccountingStorageType"));
	json_put(meta, "client.source", json_from_text(""));
	json_put(meta, "client.user", json_from_text(id_cache_user(getuid())));
	json_put(meta, "client.group", json_from_text(id_cache_group(getgid())));
	json_put(meta, "command", json_from_pieces(cli_name, " "));
	json_put(meta, "slurm.version.major", json_sprintf("%d", major));
	json_put(meta, "slurm.version.micro", json_sprintf("%d", micro));
	json_put(meta, "slurm.version.minor", json_sprintf("%02d", minor));
	json_put(meta, "slurm.release", json_sprintf("%d.%02d.%d", major, minor, micro));
	json_put(meta, "slurm.cluster", setting_json("ClusterName"));
	if (meta_amendments)
		must_succeed(json_object_update_recursive(meta, meta_amendments));
	return meta;
}

void json_document_end(struct json_document *document, json_t *rest)
{
	struct printer printer = printer_for(document, MEMBER_DEPTH);
	char before = document->list ? ',' : '{';
	const char *key;
	json_t *value;

	if (document->count) {
		put_break(&printer);
		buffer_putc(printer.out, ']');
	} else if (document->list) {
		put_key(document, '{', document->list);
		buffer_puts(printer.out, "[]");
	}
	json_put(rest, "meta", json_document_meta());
	if (!json_object_get(rest, "errors"))
		json_put(rest, "errors", json_array());
	if (!json_object_get(rest, "warnings"))
		json_put(rest, "warnings", json_array());
	json_object_foreach(rest, key, value)
	{
		put_key(document, EXCHANGE(before, ','), key);
		put_value(&printer, value);
	}
	json_decref(rest);
	buffer_puts(printer.out, printer.is_compact ? "}\n" : "\n}\n");
	cli_print(printer.out);
	buffer_clear(printer.out);
}
