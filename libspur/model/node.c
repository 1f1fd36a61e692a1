#include "model/node.h"

#define RECORD struct device
static const struct field device_fields[] = {
	FIELD(1, name),	    FIELD(2, type),	   FIELD(3, count),	  FIELD(4, file),
	OPTIONAL(5, index), OPTIONAL(6, gpu_slot), FIELD(7, environment), FIELD(8, unlimited),
};
#undef RECORD
DEFINE_RECORD(device);

#define RECORD struct node
static const struct field node_fields[] = {
	FIELD(1, name),
	FIELD(2, node_hostname),
	FIELD(3, node_addr),
	FIELD(4, port),
	FIELD(5, cpus),
	FIELD(6, boards),
	FIELD(7, sockets),
	FIELD(8, cores),
	FIELD(9, threads),
	FIELD(10, core_spec_cnt),
	FIELD(11, real_memory),
	FIELD(12, mem_spec_limit),
	FIELD(13, tmp_disk),
	OPTIONAL(14, weight),
	FIELD(15, features),
	FIELD(16, features_act),
	FIELD(17, gres),
	LIST(18, devices, device),
	OPTIONAL(19, node_state),
	FIELD(20, reason),
	FIELD(21, comment),
	FIELD(22, extra),
	OPTIONAL(23, reason_uid),
	FIELD(24, reason_time),
	FIELD(25, resume_after),
	FIELD(26, arch),
	FIELD(27, os),
	FIELD(28, version),
	FIELD(29, boot_time),
	FIELD(30, slurmd_start_time),
	OPTIONAL(31, cpu_load),
	OPTIONAL(32, free_mem),
	FIELD(33, alloc_cpus),
	FIELD(34, cpus_efctv),
	FIELD(35, alloc_memory),
	FIELD(36, tres_fmt_str),
	FIELD(37, alloc_tres_fmt_str),
	FIELD(38, gres_used),
	FIELD(39, partitions),
	FIELD(40, resv_name),
	FIELD(41, last_busy),
};
#undef RECORD
DEFINE_RECORD(node);
