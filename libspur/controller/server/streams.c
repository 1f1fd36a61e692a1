#include "controller/history/inquiry.h"
#include "controller/requests/listing.h"
#include "controller/server/server.h"
#include "rpc/job_messages.h"

/* The next page is read while the client takes in this much. */
enum { MOST_BACKLOG = 512 << 10 };

struct stream {
	struct chore reading;
	struct client *client; /* NULL once it has gone */
	struct store *store;
	struct regime *regime;
	/* It has one of these. */
	struct listing *listing;
	struct inquiry *inquiry;
	struct buffer frames;
	bool is_reading, has_more;
};

static void stream_free(struct stream *stream)
{
	listing_close(stream->listing);
	inquiry_close(stream->inquiry);
	regime_release(stream->regime);
	buffer_clear(&stream->frames);
	free(stream);
}

static void read_page(struct chore *chore)
{
	struct stream *stream = CONTAINER_OF(chore, struct stream, reading);

	stream->has_more =
		stream->listing ?
			listing_read_page(stream->listing, stream->store, &stream->frames) :
			inquiry_read_page(stream->inquiry, stream->store, &stream->frames);
}

static void on_page_read(struct chore *chore)
{
	struct stream *stream = CONTAINER_OF(chore, struct stream, reading);
	struct client *client = stream->client;

	stream->is_reading = false;
	if (!client) {
		stream_free(stream);
		return;
	}
	link_write(client->link, &stream->frames);
	if (!stream->has_more) {
		stream_free(TAKE(client->stream));
		client_set_busy(client, false);
	} else if (link_backlog(client->link) < MOST_BACKLOG) {
		stream_resume(stream);
	}
}

void stream_resume(struct stream *stream)
{
	if (stream && !EXCHANGE(stream->is_reading, true))
		crew_submit(stream->client->server->readers, &stream->reading);
}

void stream_abandon(struct stream *stream)
{
	if (stream && stream->is_reading)
		stream->client = NULL;
	else if (stream)
		stream_free(stream);
}

static int stream_start(struct client *client, struct listing *listing, struct inquiry *inquiry)
{
	struct server *server = client->server;
	struct stream *stream = client->stream = MUST_NEW(struct stream);

	*stream = (struct stream){ { read_page, on_page_read },	  client,  server->store,
				   regime_retain(server->regime), listing, inquiry };
	stream_resume(stream);
	return CONTROL_ANSWERED;
}

int stream_history(struct client *client, struct request *request, struct error *err)
{
	struct inquiry *inquiry = inquiry_open(client->server->cluster, request, err);

	return inquiry ? stream_start(client, NULL, inquiry) : -1;
}

int stream_jobs(struct client *client, struct request *request, struct error *err)
{
	struct server *server = client->server;
	AUTO(listing) listing = listing_open(server->cluster, request, err);
	struct buffer frames = { 0 };

	if (!listing)
		return -1;
	if (listing_answer_now(listing, server->cluster, &frames)) {
		effects_answer(&server->cluster->effects, client->session, &msg_list_jobs)->frames =
			frames;
		return CONTROL_ANSWERED;
	}
	return stream_start(client, TAKE(listing), NULL);
}
