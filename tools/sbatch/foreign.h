/* Other schedulers' directives, each turned into the options of sbatch that mean the same. */
#pragma once
#include "common/job_options.h"
#include "sbatch/directives.h"

struct foreign_row;
typedef int foreign_translator(struct job_options *options, const struct foreign_row *row,
			       const char *value);

struct foreign_row {
	const char *name;   /* "-N", or "walltime" in a list of resources */
	const char *option; /* sbatch's; NULL, with no `translate`, if Spur does so anyway */
	foreign_translator *translate; /* NULL passes the value on as it is */
	bool is_flag;
};

struct foreign_scheduler {
	const struct directive_kind *kind;
	const struct foreign_row *rows; /* ends with a row that has no name */
	bool joins_values;		/* whether "-Nname" means "-N name" */
};

extern const struct foreign_scheduler foreign_pbs, foreign_bsub;

/* A failure has been printed, and has set fault_line. */
int foreign_apply(const struct foreign_scheduler *scheduler, struct job_options *options,
		  struct directives *directives);

/* For translators. */

/* Applies the row of that name, or refuses the name. The value may be NULL. */
int foreign_apply_named(struct job_options *options, const struct foreign_row *rows,
			const char *name, const char *value);
int foreign_set(struct job_options *options, const char *option, const char *format, ...)
	PRINTF_LIKE(3);
int foreign_refuse(struct job_options *options, const struct foreign_row *row, const char *value);
/* Passes on a size, which must have a unit: other schedulers do not count in megabytes. */
foreign_translator foreign_size;
