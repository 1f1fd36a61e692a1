#include "base/last_error.h"

#include <slurm/spur.h>
#include <stdio.h>
#include <string.h>

static _Thread_local struct error last;

int error_publish(const struct error *err)
{
	last = *err;
	errno = err->code;
	return -1;
}

spur_error_t spur_last_error(void)
{
	return (spur_error_t){ .code = last.code, .text = last.text, .in_slurm = last.in_slurm };
}

char *slurm_strerror(int errnum)
{
	for (unsigned i = 0; i < slurm_errtab_size; i++)
		if (slurm_errtab[i].xe_number == errnum)
			return slurm_errtab[i].xe_message;
	return errnum < 0 ? "Unknown negative error number" : strerror(errnum);
}

void slurm_perror(const char *msg)
{
	fprintf(stderr, "%s: %s\n", msg ? msg : "slurm", slurm_strerror(errno));
}
