/* The settings that the controller is running with. */
#include <slurm/spur.h>

#include "api/call.h"
#include "api/result.h"
#include "base/text.h"
#include "rpc/cluster_messages.h"

int spur_walk_settings(void (*visit)(const char *key, const char *value, void *context),
		       void *context)
{
	SCOPED(inventory) inventory = inventory_unset();
	struct error err;

	if (!visit)
		return FAIL_NULL();
	if (call_simply(&msg_list_settings, &(struct query){ 0 }, &inventory, &err) < 0)
		return error_publish(&err);
	VEC_FOREACH (setting, &inventory.settings)
		visit(text_or(setting->key, ""), text_or(setting->value, ""), context);
	return 0;
}
