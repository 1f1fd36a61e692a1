/* A record of sinfo --json. */
#include "base/text.h"
#include "common/json_fields.h"
#include "common/json_records.h"
#include "sinfo/sinfo.h"

const char group_json_columns[] =
	"Partition,Port,StateComplete,Features,features_act,Gres,GresUsed,"
	"AllocMem,Comment,Extra,Reason,TimeStamp,UserLong,Reservation";

static json_t *make_state(const void *member, const struct json_field *field)
{
	return json_from_node_state(*(const uint32_t *)member);
}

static json_t *make_names(const void *record, const struct json_field *field)
{
	json_t *array = MUST(json_array());

	VEC_FOREACH (name, &((const struct group *)record)->names)
		json_push(array, json_from_text(*name));
	return array;
}

static json_t *make_load(const void *member, const struct json_field *field)
{
	uint64_t load = *(const uint64_t *)member;

	return json_from_integer(load == NO_VAL64 ? NO_VAL : load);
}

static json_t *make_reason_user(const void *record, const struct json_field *field)
{
	const node_info_t *node = &((const struct group *)record)->node;

	return text_is_empty(node->reason) ? json_from_text("") :
					     json_make_user(&node->reason_uid, field);
}

static json_t *make_partition(const void *record, const struct json_field *field)
{
	return json_from_partition(&((const struct group *)record)->partition);
}

#define KEY_RANGE(path, range, make)                                                               \
	KEY_MADE(path ".minimum", range.least, make), KEY_MADE(path ".maximum", range.most, make)
#define KEY_TALLY(path, tally)                                                                     \
	KEY_INTEGER(path ".allocated", tally.allocated), KEY_INTEGER(path ".idle", tally.idle),    \
		KEY_INTEGER(path ".other", tally.other), KEY_INTEGER(path ".total", tally.total)

#define RECORD struct group
static const struct json_field group_fields[] = {
	KEY_INTEGER("port", node.port),
	KEY_MADE("node.state", node.node_state, make_state),
	KEY_TALLY("nodes", nodes),
	KEY_WHOLE("nodes.hostnames", json_make_empty_array),
	KEY_WHOLE("nodes.addresses", json_make_empty_array),
	KEY_WHOLE("nodes.nodes", make_names),
	KEY_TALLY("cpus", cpus),
	KEY_RANGE("cpus", cpu_counts, json_make_integer),
	KEY_RANGE("cpus.load", load, make_load),
	KEY_OPTIONAL("cpus.per_node.max", partition.max_cpus_per_node),
	KEY_RANGE("sockets", sockets, json_make_integer),
	KEY_RANGE("cores", cores, json_make_integer),
	KEY_RANGE("threads", threads, json_make_integer),
	KEY_RANGE("disk", disk, json_make_integer),
	KEY_RANGE("memory", memory, json_make_integer),
	KEY_RANGE("memory.free", free_memory, json_make_optional),
	KEY_INTEGER("memory.allocated", node.alloc_memory),
	KEY_RANGE("weight", weight, json_make_integer),
	KEY_TEXT("features.total", node.features),
	KEY_TEXT("features.active", node.features_act),
	KEY_TEXT("gres.total", node.gres),
	KEY_TEXT("gres.used", node.gres_used),
	KEY_TEXT("cluster", cluster),
	KEY_TEXT("comment", node.comment),
	KEY_TEXT("extra", node.extra),
	KEY_TEXT("reason.description", node.reason),
	KEY_INTEGER("reason.time", node.reason_time),
	KEY_WHOLE("reason.user", make_reason_user),
	KEY_TEXT("reservation", node.resv_name),
	KEY_TEXT("resource_spec.cpus", node.cpu_spec_list),
	KEY_INTEGER("resource_spec.memory", node.mem_spec_limit),
	KEY_WHOLE("partition", make_partition),
};
#undef RECORD

json_t *json_from_group(const struct group *group)
{
	return JSON_FROM_FIELDS(group_fields, group);
}
