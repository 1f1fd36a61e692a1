/* The release of Slurm whose C interface these headers match. */
#ifndef SLURM_VERSION_H
#define SLURM_VERSION_H

/* 25.11.7. PySlurm's build reads the next line as text: keep it a bare hex number. */
#define SLURM_VERSION_NUMBER 0x190b07

/* Packs a version for comparison with SLURM_VERSION_NUMBER. Usable in #if. */
#define SLURM_VERSION_NUM(major, minor, micro) (((major) << 16) + ((minor) << 8) + (micro))

/* The parts of a packed version. */
#define SLURM_VERSION_MAJOR(version) (((version) >> 16) & 0xff)
#define SLURM_VERSION_MINOR(version) (((version) >> 8) & 0xff)
#define SLURM_VERSION_MICRO(version) ((version)&0xff)

#endif /* SLURM_VERSION_H */
