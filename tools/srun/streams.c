#include "srun/streams.h"

#include <fcntl.h>
#include <strings.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "base/text.h"
#include "common/cli.h"

/* One stream, as a launch has it. */
struct plumbing {
	int *fd;
	uint32_t *only_task;
	char **remote;
};

/* Whether a pattern names a file for each task or each node, which those then open. */
static bool is_remote(const char *pattern)
{
	if (strchr(pattern, '\\'))
		return false;
	for (const char *at = pattern; (at = strchr(at, '%')) && *++at; at += *at != '\0') {
		at += strspn(at, "0123456789");
		if (*at && strchr("tnN", *at))
			return true;
	}
	return false;
}

static int open_output(char *path, uint8_t open_mode)
{
	AUTO_FREE char *setting = open_mode ? NULL : spur_local_setting("JobFileAppend");
	bool append = setting ? text_list_has("1,yes,Yes", setting) : open_mode == OPEN_MODE_APPEND;
	int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (append ? 0 : O_TRUNC);
	int fd = open(path, flags, 0666);

	if (fd >= 0 || errno != ENOENT)
		return fd;

	AUTO_FREE char *folder = MUST(strndup(path, strrchr(path, '/') - path));

	return file_make_folders(folder, 0755) < 0 ? -1 : open(path, flags, 0666);
}

static int arrange(const slurm_step_ctx_t *step, const char *mode, uint8_t open_mode,
		   struct plumbing stream)
{
	static const char *const names[] = { "stdin", "stdout", "stderr" };
	int number = *stream.fd;
	uint64_t task;

	if (!mode || strcasecmp(mode, "all") == 0)
		return 0;
	if (text_to_number(mode, MAX_VAL, &task) && task < spur_step_info(step)->layout->task_cnt) {
		*stream.only_task = task;
		return 0;
	}
	if (strcasecmp(mode, "none") == 0)
		mode = "/dev/null";
	if (is_remote(mode) || text_equal(mode, "/dev/null")) {
		*stream.remote = (char *)mode;
		return 0;
	}

	AUTO_FREE char *path = MUST(spur_step_expand_path(step, mode));

	*stream.fd = number == STDIN_FILENO ? open(path, O_RDONLY | O_CLOEXEC) :
					      open_output(path, open_mode);
	return *stream.fd < 0 ? cli_error("Could not open %s file %s: %m", names[number], path) : 0;
}

int streams_arrange(const struct settings *settings, const slurm_step_ctx_t *step,
		    slurm_step_launch_params_t *params)
{
	slurm_step_io_fds_t *fds = &params->local_fds;
	uint8_t open_mode = params->open_mode;

	if (arrange(step, settings->input, open_mode,
		    (struct plumbing){ &fds->input.fd, &fds->input.taskid,
				       &params->remote_input_filename }) < 0 ||
	    arrange(step, settings->output, open_mode,
		    (struct plumbing){ &fds->out.fd, &fds->out.taskid,
				       &params->remote_output_filename }) < 0)
		return -1;
	if (settings->errors && !text_equal(settings->errors, settings->output))
		return arrange(step, settings->errors, open_mode,
			       (struct plumbing){ &fds->err.fd, &fds->err.taskid,
						  &params->remote_error_filename });

	/* With no word of their own, errors follow the output into its file. */
	params->remote_error_filename = params->remote_output_filename;
	fds->err.taskid = fds->out.taskid;
	if (fds->out.fd != STDOUT_FILENO)
		fds->err.fd = fds->out.fd;
	return 0;
}
