/* Moving old records out of accounting, and back in. */
#ifndef SLURM_DB_ARCHIVE_H
#define SLURM_DB_ARCHIVE_H

#include <slurm/db/common.h>
#include <slurm/db/job.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A purge age is a count in the low half, and in the high half a unit and whether to archive. */
#define SLURMDB_PURGE_BASE    0x00ffff
#define SLURMDB_PURGE_FLAGS   0xffff0000
#define SLURMDB_PURGE_HOURS   0x010000
#define SLURMDB_PURGE_DAYS    0x020000
#define SLURMDB_PURGE_MONTHS  0x040000
#define SLURMDB_PURGE_ARCHIVE 0x080000

/* What to purge. Each purge_ member is such an age, or NO_VAL to keep those records. */
typedef struct {
	char *archive_dir;
	char *archive_script;
	slurmdb_job_cond_t *job_cond;
	uint32_t purge_event;
	uint32_t purge_job;
	uint32_t purge_resv;
	uint32_t purge_step;
	uint32_t purge_suspend;
	uint32_t purge_txn;
	uint32_t purge_usage;
} slurmdb_archive_cond_t;

/* An archive to load. */
typedef struct {
	char *archive_file;
	char *insert; /* Its contents, instead of a file */
} slurmdb_archive_rec_t;

/* Purge records, archiving those that ask for it, or load an archive. Return 0 on success. */
int slurmdb_archive(void *db_conn, slurmdb_archive_cond_t *arch_cond);
int slurmdb_archive_load(void *db_conn, slurmdb_archive_rec_t *arch_rec);

/* Release the objects above. */
void slurmdb_destroy_archive_rec(void *object);
void slurmdb_destroy_archive_cond(void *object);

#ifdef __cplusplus
}
#endif

#endif /* SLURM_DB_ARCHIVE_H */
