/* spurrestd: slurmrestd's interface, over the library. The controller runs it for RestAddr. */
#include <poll.h>
#include <slurm/spur.h>
#include <sys/stat.h>

#include "base/cleanup.h"
#include "base/daemon.h"
#include "base/file.h"
#include "base/must.h"
#include "base/text.h"
#include "common/cli.h"
#include "common/options.h"
#include "spurrestd/answer.h"
#include "spurrestd/gateway.h"

enum { LARGEST_PEM = 1 << 20 };

struct settings {
	const char *config_path, *certificate_path, *key_path;
	bool with_parent;
};

#define SETS(function, member) .apply = (function), .offset = offsetof(struct settings, member)

static const struct option_row rows[] = {
	{ "conf", 'f', "FILE", "read this configuration", SETS(option_set_text, config_path) },
	{ "cert", 0, "FILE", "serve TLS with this certificate",
	  SETS(option_set_text, certificate_path) },
	{ "key", 0, "FILE", "the certificate's key", SETS(option_set_text, key_path) },
	{ "with-parent", 0, NULL, "exit when the reader of standard error does",
	  SETS(option_set_flag, with_parent) },
};

static const struct option_table options = {
	.rows = rows,
	.count = ARRAY_SIZE(rows),
	.operands = "ADDRESS:PORT",
	.summary = "Serve the cluster over HTTP, to callers who have a token.",
};

static int read_pem(const char *path, mode_t forbidden, const char **text, struct error *err)
{
	SCOPED(buffer) contents = { 0 };
	struct stat status;

	if (stat(path, &status) < 0 || file_read(path, LARGEST_PEM, &contents) < 0)
		return error_errno(err, "cannot read %s", path);
	if (status.st_mode & forbidden)
		return error_set(err, EACCES, "%s is open to every user", path);
	*text = MUST(buffer_take_text(&contents));
	return 0;
}

static int prepare_tls(struct gateway_settings *gateway, const struct settings *settings,
		       struct error *err)
{
	if (!settings->certificate_path != !settings->key_path)
		return error_set(err, EINVAL, "--cert and --key go together");
	if (!settings->certificate_path)
		return address_is_loopback(&gateway->address) ?
			       0 :
			       error_set(err, EINVAL,
					 "off loopback, tokens need TLS: add --cert and --key");
	if (read_pem(settings->certificate_path, S_IWOTH, &gateway->certificate, err) < 0)
		return -1;
	return read_pem(settings->key_path, S_IROTH | S_IWOTH, &gateway->key, err);
}

static int check_cluster(struct error *err)
{
	AUTO_FREE char *type = spur_local_setting("AuthType");
	AUTO_FREE char *others = spur_local_setting("AuthAltTypes");

	if (!type)
		return error_set(err, EINVAL, "%s", spur_last_error().text);
	if (!text_equal(type, "auth/jwt") && !text_list_has(others, "auth/jwt"))
		return error_set(err, EINVAL,
				 "this cluster takes no tokens: add AuthAltTypes=auth/jwt");
	return 0;
}

static int serve(const struct settings *settings, const char *address, struct error *err)
{
	static struct gateway_settings gateway;

	must_succeed(setenv("SLURM_JSON", "compact", false));
	if (settings->config_path)
		must_succeed(setenv("SPUR_CONF", settings->config_path, true));
	daemon_fill_standard_streams();
	daemon_prepare_for_sockets();
	if (address_parse(&gateway.address, address, err) < 0 ||
	    prepare_tls(&gateway, settings, err) < 0 || check_cluster(err) < 0 ||
	    gateway_start(&gateway, err) < 0)
		return -1;
	cli_note("serving %s://%s", gateway.certificate ? "https" : "http", address);
	TEMP_FAILURE_RETRY(
		poll(&(struct pollfd){ .fd = STDERR_FILENO }, settings->with_parent, -1));
	/* Other threads are still serving, so nothing may be torn down. */
	_exit(EXIT_SUCCESS);
}

int main(int argc, char **argv)
{
	struct settings settings = { 0 };
	struct error err;

	cli_name = "spurrestd";
	if (argc >= ARGUMENT_QUERY && (argc - ARGUMENT_QUERY) % 2 == 0 &&
	    text_equal(argv[1], ANSWER_OPTION)) {
		answer_request(argv);
		return cli_finish(EXIT_SUCCESS);
	}

	int first = options_parse(&options, argc, argv, &settings);

	if (first >= 0 && first != argc - 1)
		cli_error("name one ADDRESS:PORT to listen on");
	else if (first >= 0 && serve(&settings, argv[first], &err) < 0)
		cli_error("%s", err.text);
	return EXIT_FAILURE;
}
