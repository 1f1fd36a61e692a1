/*
 * The two wire formats of the Process Management Interface, by which MPI libraries find their
 *peers.
 *
 *	PMI-1	"cmd=put key=K value=V\n"
 *	PMI-2	a length in six characters, then "cmd=kvs-put;key=K;value=V;", with ";;" for ";"
 */
#pragma once
#include "model/step.h"

enum { PMI_LONGEST_MESSAGE = 64 << 10, PMI_LONGEST_KEY = 64, PMI_LONGEST_VALUE = 1024 };

/*
 * Reads the message at the start of `bytes`, and appends its "NAME=VALUE" fields, each with a NUL.
 * Returns its size, 0 if more must be read first, or -1 if it is no message.
 */
ssize_t pmi_wire_read(int version, struct span bytes, struct buffer *fields);

/* Appends a message of such fields. */
void pmi_wire_write(int version, struct span fields, struct buffer *out);

/* Appends PMI_process_mapping, such as "(vector,(0,2,4))": first node, nodes, tasks on each. */
void pmi_put_mapping(struct buffer *out, const struct step *step);
