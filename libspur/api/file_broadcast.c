/* Copying a file to the nodes of a job. */
#include <slurm/spur.h>
#include <sys/stat.h>

#include "api/result.h"
#include "api/trip.h"

struct broadcast {
	struct trip trip;
	VEC(struct channel) channels; /* one for each route */
};

static void broadcast_clear(struct broadcast *broadcast)
{
	VEC_FOREACH (channel, &broadcast->channels)
		channel_clear(channel);
	vec_release(&broadcast->channels);
	trip_clear(&broadcast->trip);
}

static int blame(const struct broadcast *broadcast, const struct channel *channel,
		 struct error *err)
{
	return error_wrap(
		err, "REQUEST_FILE_BCAST(%s)",
		broadcast->trip.pass.routes.items[channel - broadcast->channels.items].node);
}

static int connect_all(struct broadcast *broadcast, struct error *err)
{
	const struct pass *pass = &broadcast->trip.pass;
	const struct node_route *culprit;

	for (uint32_t i = 0; i < pass->routes.count; i++) {
		if (!VEC_PUSH(&broadcast->channels))
			return error_code(err, ENOMEM);
		broadcast->channels.items[i].fd = -1;
	}
	if (trip_connect(&broadcast->trip, pass->routes.items, pass->routes.count,
			 broadcast->channels.items, &culprit, err) < 0)
		return blame(broadcast, &broadcast->channels.items[culprit - pass->routes.items],
			     err);
	return 0;
}

static int offer(struct broadcast *broadcast, struct file_spec *file, struct error *err)
{
	if (connect_all(broadcast, err) < 0)
		return -1;
	for (uint32_t i = 0; i < broadcast->channels.count; i++) {
		const struct node_route *route = &broadcast->trip.pass.routes.items[i];
		struct visit visit = trip_visit(&broadcast->trip, route);

		visit.file = file;
		if (trip_call(&broadcast->trip, route, &visit, &broadcast->channels.items[i], err) <
		    0)
			return blame(broadcast, &broadcast->channels.items[i], err);
	}
	return 0;
}

/* A node may be in Prolog, and a disk may be slow, so these waits have no limit. */
static int await_all(struct broadcast *broadcast, struct error *err)
{
	VEC_FOREACH (channel, &broadcast->channels) {
		channel->deadline_us = 0;
		if (trip_expect(channel, &msg_file_stored, NULL, err) < 0)
			return blame(broadcast, channel, err);
	}
	return 0;
}

static int send_all(struct broadcast *broadcast, int fd, struct error *err)
{
	char bytes[STREAM_CHUNK_SIZE];

	for (ssize_t got = 1; got != 0;) {
		if ((got = read(fd, bytes, sizeof(bytes))) < 0 && errno != EINTR)
			return error_errno(err, "cannot read the file");
		VEC_FOREACH (channel, &broadcast->channels) {
			if (got < 0 ||
			    channel_send(channel, &msg_file_data,
					 &(struct chunk){ .bytes = { bytes, .size = got } },
					 err) == 0)
				continue;
			/* A node that stops reading has said why. */
			trip_renew_deadline(&broadcast->trip, channel);
			trip_expect(channel, &msg_file_stored, NULL, err);
			return blame(broadcast, channel, err);
		}
	}
	return 0;
}

int spur_broadcast_file(const slurm_step_id_t *step_id, const char *nodes, int fd, const char *path,
			unsigned flags)
{
	SCOPED(broadcast) broadcast = { .trip = TRIP_NONE };
	struct stat status;
	struct error err;

	if (!step_id || !path)
		return FAIL_NULL();
	if (fstat(fd, &status) < 0)
		return FAIL(errno);

	struct file_spec file = { (char *)path,
				  status.st_mode,
				  flags & SPUR_BROADCAST_REPLACE,
				  flags & SPUR_BROADCAST_PRESERVE,
				  status.st_atime,
				  status.st_mtime };

	if (trip_ask(&broadcast.trip, step_id, PERMIT_BROADCAST, &err) < 0 ||
	    trip_narrow(&broadcast.trip, nodes, &err) < 0 || offer(&broadcast, &file, &err) < 0 ||
	    await_all(&broadcast, &err) < 0 || send_all(&broadcast, fd, &err) < 0)
		return error_publish(&err);
	return result_of(await_all(&broadcast, &err), &err);
}
