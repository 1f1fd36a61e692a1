/* What Spur puts inside every container, and how a program there runs one of Spur's commands. */
#pragma once

#define INSIDE_FOLDER "/.spur"
#define INSIDE_SCRIPT INSIDE_FOLDER "/slurm_script"
#define INSIDE_SOCKET INSIDE_FOLDER "/socket"

/* A command that was called from inside has its caller's working directory in this variable. */
#define INSIDE_CWD_VARIABLE "SLURM_CONTAINER_CWD"

/*
 * A caller connects to INSIDE_SOCKET, and passes these descriptors, each with a note of one byte.
 * Each byte after that is a signal for the command. The answer is an int, as from wait(2).
 */
enum call_descriptor {
	CALL_INPUT,
	CALL_OUTPUT,
	CALL_ERRORS,
	CALL_FOLDER,
	CALL_WORDS, /* a file of texts that end in NULs: umask, folder, argc, argv, environment */
	CALL_DESCRIPTOR_COUNT,
};
