/* Where tasks go and how they are bound: distribution, CPUs, memory, devices and frequency. */
#ifndef SLURM_API_PLACEMENT_H
#define SLURM_API_PLACEMENT_H

#include <slurm/api/common.h>

/*
 * --distribution. From the lowest, the hex digits give the method across nodes, across sockets and
 * across cores.
 */
typedef enum task_dist_states {
	SLURM_DIST_CYCLIC = 0x0001,
	SLURM_DIST_BLOCK = 0x0002,
	SLURM_DIST_ARBITRARY = 0x0003,
	SLURM_DIST_PLANE = 0x0004,

	/* Nodes and sockets. */
	SLURM_DIST_CYCLIC_CYCLIC = 0x0011,
	SLURM_DIST_CYCLIC_BLOCK = 0x0021,
	SLURM_DIST_CYCLIC_CFULL = 0x0031,
	SLURM_DIST_BLOCK_CYCLIC = 0x0012,
	SLURM_DIST_BLOCK_BLOCK = 0x0022,
	SLURM_DIST_BLOCK_CFULL = 0x0032,

	/* Nodes, sockets and cores. */
	SLURM_DIST_CYCLIC_CYCLIC_CYCLIC = 0x0111,
	SLURM_DIST_CYCLIC_CYCLIC_BLOCK = 0x0211,
	SLURM_DIST_CYCLIC_CYCLIC_CFULL = 0x0311,
	SLURM_DIST_CYCLIC_BLOCK_CYCLIC = 0x0121,
	SLURM_DIST_CYCLIC_BLOCK_BLOCK = 0x0221,
	SLURM_DIST_CYCLIC_BLOCK_CFULL = 0x0321,
	SLURM_DIST_CYCLIC_CFULL_CYCLIC = 0x0131,
	SLURM_DIST_CYCLIC_CFULL_BLOCK = 0x0231,
	SLURM_DIST_CYCLIC_CFULL_CFULL = 0x0331,
	SLURM_DIST_BLOCK_CYCLIC_CYCLIC = 0x0112,
	SLURM_DIST_BLOCK_CYCLIC_BLOCK = 0x0212,
	SLURM_DIST_BLOCK_CYCLIC_CFULL = 0x0312,
	SLURM_DIST_BLOCK_BLOCK_CYCLIC = 0x0122,
	SLURM_DIST_BLOCK_BLOCK_BLOCK = 0x0222,
	SLURM_DIST_BLOCK_BLOCK_CFULL = 0x0322,
	SLURM_DIST_BLOCK_CFULL_CYCLIC = 0x0132,
	SLURM_DIST_BLOCK_CFULL_BLOCK = 0x0232,
	SLURM_DIST_BLOCK_CFULL_CFULL = 0x0332,

	/* The method of one level alone. */
	SLURM_DIST_NODECYCLIC = 0x0001,
	SLURM_DIST_NODEBLOCK = 0x0002,
	SLURM_DIST_SOCKCYCLIC = 0x0010,
	SLURM_DIST_SOCKBLOCK = 0x0020,
	SLURM_DIST_SOCKCFULL = 0x0030,
	SLURM_DIST_CORECYCLIC = 0x0100,
	SLURM_DIST_COREBLOCK = 0x0200,
	SLURM_DIST_CORECFULL = 0x0300,

	/* The user gave none. */
	SLURM_DIST_UNKNOWN = 0x2000,
} task_dist_states_t;

/* A distribution word is one of those values and, optionally, Pack or NoPack. */
#define SLURM_DIST_STATE_BASE    0x00ffff
#define SLURM_DIST_STATE_FLAGS   0xff0000
#define SLURM_DIST_PACK_NODES    0x800000
#define SLURM_DIST_NO_PACK_NODES 0x400000

/* Masks that keep the named levels of a distribution. */
#define SLURM_DIST_NODEMASK     0xf00f
#define SLURM_DIST_SOCKMASK     0xf0f0
#define SLURM_DIST_COREMASK     0xff00
#define SLURM_DIST_NODESOCKMASK 0xf0ff

/* --cpu-bind, and the flags of TaskPluginParam. An LDOM is a NUMA domain. */
typedef enum cpu_bind_type {
	CPU_BIND_VERBOSE = 0x000001,
	CPU_BIND_TO_THREADS = 0x000002,
	CPU_BIND_TO_CORES = 0x000004,
	CPU_BIND_TO_SOCKETS = 0x000008,
	CPU_BIND_TO_LDOMS = 0x000010,
	CPU_BIND_NONE = 0x000020,
	CPU_BIND_MAP = 0x000080,
	CPU_BIND_MASK = 0x000100,
	CPU_BIND_LDRANK = 0x000200,
	CPU_BIND_LDMAP = 0x000400,
	CPU_BIND_LDMASK = 0x000800,
	CPU_BIND_ONE_THREAD_PER_CORE = 0x002000,
	CPU_AUTO_BIND_TO_THREADS = 0x004000,
	CPU_AUTO_BIND_TO_CORES = 0x010000,
	CPU_AUTO_BIND_TO_SOCKETS = 0x020000,
	SLURMD_OFF_SPEC = 0x040000,
	CPU_BIND_OFF = 0x080000,
	OOM_KILL_STEP = 0x100000,
	SLURMD_SPEC_OVERRIDE = 0x200000,
} cpu_bind_type_t;

/* The groups of bits in a cpu_bind_type_t. */
#define CPU_BIND_T_TO_MASK          0x00001e /* The unit to bind to */
#define CPU_BIND_T_AUTO_TO_MASK     0x034000 /* The unit to fall back on */
#define CPU_BIND_T_MASK             0x000fe0 /* The method */
#define CPU_BIND_T_TASK_PARAMS_MASK 0x0c0000

/* --mem-bind. */
typedef enum mem_bind_type {
	MEM_BIND_VERBOSE = 0x01,
	MEM_BIND_NONE = 0x02,
	MEM_BIND_RANK = 0x04,
	MEM_BIND_MAP = 0x08,
	MEM_BIND_MASK = 0x10,
	MEM_BIND_LOCAL = 0x20,
	MEM_BIND_SORT = 0x40,
	MEM_BIND_PREFER = 0x80,
} mem_bind_type_t;

/* The method in a mem_bind_type_t, and its modifiers. */
#define MEM_BIND_TYPE_MASK       0x3e
#define MEM_BIND_TYPE_FLAGS_MASK 0xc0

/* --accel-bind. */
typedef enum accel_bind_type {
	ACCEL_BIND_VERBOSE = 0x01,
	ACCEL_BIND_CLOSEST_GPU = 0x02,
	ACCEL_BIND_CLOSEST_NIC = 0x08,
} accel_bind_type_t;

/* --cpu-freq. A value is in kHz unless it has CPU_FREQ_RANGE_FLAG, as all of these do. */
#define CPU_FREQ_RANGE_FLAG 0x80000000
#define CPU_FREQ_LOW        0x80000001
#define CPU_FREQ_MEDIUM     0x80000002
#define CPU_FREQ_HIGH       0x80000003
#define CPU_FREQ_HIGHM1     0x80000004 /* One step below the highest */

/* Frequency governors, which can be combined into a set. */
#define CPU_FREQ_CONSERVATIVE 0x88000000
#define CPU_FREQ_ONDEMAND     0x84000000
#define CPU_FREQ_PERFORMANCE  0x82000000
#define CPU_FREQ_POWERSAVE    0x81000000
#define CPU_FREQ_USERSPACE    0x80800000
#define CPU_FREQ_SCHEDUTIL    0x80400000
#define CPU_FREQ_GOV_MASK     0x8ff00000

/* SelectTypeParameters: the unit in which nodes are handed out, and how they are filled. */
typedef enum {
	SELECT_CPU = 0x0001,
	SELECT_SOCKET = 0x0002,
	SELECT_CORE = 0x0004,
	SELECT_BOARD = 0x0008,
	SELECT_MEMORY = 0x0010,
	SELECT_LINEAR = 0x0020,
	SELECT_ENFORCE_BINDING_GRES = 0x0040,
	SELECT_ONE_TASK_PER_SHARING_GRES = 0x0080,
	SELECT_ONE_TASK_PER_CORE = 0x0100,
	SELECT_PACK_NODES = 0x0200,
	SELECT_LL_SHARED_GRES = 0x0400,
	SELECT_CORE_DEFAULT_DIST_BLOCK = 0x1000,
	SELECT_LLN = 0x4000, /* Least loaded nodes first */
	SELECT_MULTIPLE_SHARING_GRES_PJ = 0x8000,
} select_type_flags_t;

/* Set in a core_spec that counts threads rather than cores. */
#define CORE_SPEC_THREAD 0x8000

#endif /* SLURM_API_PLACEMENT_H */
