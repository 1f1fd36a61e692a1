#include "common/controllers.h"

#include "base/text.h"

void controller_put_mode(struct buffer *out, const spur_controller_info_t *controller)
{
	if (controller->index == 0)
		buffer_puts(out, "primary");
	else
		buffer_printf(out, "backup%u", controller->index);
}

const char *controller_role_name(const spur_controller_info_t *controller)
{
	static const char *const names[] = {
		[SPUR_CONTROLLER_DOWN] = "down",
		[SPUR_CONTROLLER_WAITING] = "waiting",
		[SPUR_CONTROLLER_FOLLOWER] = "follower",
		[SPUR_CONTROLLER_LEADER] = "leader",
	};

	return controller->role < ARRAY_SIZE(names) ? names[controller->role] : "unknown";
}

void controller_put_ping(struct buffer *out, const spur_controller_info_t *controller)
{
	buffer_puts(out, "Slurmctld(");
	controller_put_mode(out, controller);
	buffer_puts(out, ") at ");
	text_put_escaped(out, controller->host);
	buffer_printf(out, " is %s", controller->error_code ? "DOWN" : "UP");
	if (controller->role == SPUR_CONTROLLER_FOLLOWER)
		buffer_printf(out, " (follower, %" PRIu64 " behind)", controller->lag);
	else if (controller->count > 1 && !controller->error_code)
		buffer_printf(out, " (%s)", controller_role_name(controller));
	buffer_putc(out, '\n');
}
