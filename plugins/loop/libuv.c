/* loop/libuv: libuv itself. */
#include <slurm/spur_plugin.h>

#include "plugin/uv_calls.h"

#define FROM_UV(name) .name = uv_##name,

static const struct uv_calls ops = { .size = sizeof(ops), UV_CALLS(FROM_UV) };

SPUR_EXPORT const struct spur_plugin spur_plugin = {
	.abi = SPUR_PLUGIN_ABI,
	.kind = "loop",
	.name = "libuv",
	.ops = &ops,
};
