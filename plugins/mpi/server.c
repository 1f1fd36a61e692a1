/* mpi/pmix: a PMIx server for Open MPI and its kin. It refuses spawning and publishing names. */
#include <pmix.h>
#include <stdio.h>
#include <sys/wait.h>

#include "base/macros.h"
#include "exchange.h"
#include "namespace.h"

static const struct spur_mpi_step *step;
static _Atomic bool *is_connected; /* by rank */

static int fail(struct spur_fault *fault, const char *call, pmix_status_t status)
{
	snprintf(fault->text, sizeof(fault->text), "%s failed: %s", call,
		 PMIx_Error_string(status));
	return -1;
}

/* What libpmix calls. A task's `object` is its place in is_connected. */

static pmix_status_t on_connected(const pmix_proc_t *proc, void *object, pmix_op_cbfunc_t done,
				  void *context)
{
	*(_Atomic bool *)object = true;
	return PMIX_OPERATION_SUCCEEDED;
}

static pmix_status_t on_finalized(const pmix_proc_t *proc, void *object, pmix_op_cbfunc_t done,
				  void *context)
{
	*(_Atomic bool *)object = false;
	return PMIX_OPERATION_SUCCEEDED;
}

/* The task is not answered, since it is killed with the rest. */
static pmix_status_t on_abort(const pmix_proc_t *proc, void *object, int code, const char message[],
			      pmix_proc_t procs[], size_t proc_count, pmix_op_cbfunc_t done,
			      void *context)
{
	spur_mpi_abort(step->link, proc->rank, W_EXITCODE(code & UINT8_MAX, 0));
	return PMIX_SUCCESS;
}

/* Given such a function, libpmix itself removes the files that tasks register for cleanup. */
static pmix_status_t on_job_control(const pmix_proc_t *proc, const pmix_proc_t targets[],
				    size_t target_count, const pmix_info_t directives[],
				    size_t directive_count, pmix_info_cbfunc_t done, void *context)
{
	return PMIX_ERR_NOT_SUPPORTED;
}

static pmix_status_t start_server(void)
{
	static pmix_server_module_t module = {
		.client_connected = on_connected,
		.client_finalized = on_finalized,
		.abort = on_abort,
		.fence_nb = exchange_fence,
		.direct_modex = exchange_fetch,
		.job_control = on_job_control,
	};
	pmix_info_t info[3] = { 0 };

	/* Every release of libpmix has this store, and it needs no file that tasks can reach. */
	setenv("PMIX_MCA_gds", "hash", false);
	/* As libpmix loads the topology, these would call on a display server and on GPUs. */
	setenv("HWLOC_COMPONENTS", "-gl,-opencl", false);
	PMIx_Info_load(&info[0], PMIX_SERVER_TMPDIR, step->folder, PMIX_STRING);
	PMIx_Info_load(&info[1], PMIX_SYSTEM_TMPDIR, step->folder, PMIX_STRING);
	PMIx_Info_load(&info[2], PMIX_HOSTNAME, step->nodes[step->own_node].name, PMIX_STRING);

	pmix_status_t status = PMIx_server_init(&module, info, ARRAY_SIZE(info));

	ARRAY_FOREACH (item, info)
		PMIX_INFO_DESTRUCT(item);
	return status;
}

/* What Spur calls */

static int open_step(void *state, const struct spur_mpi_step *opened, struct spur_fault *fault)
{
	pmix_status_t status;

	step = opened;
	is_connected = calloc(step->task_count, sizeof(*is_connected));
	if (!is_connected || exchange_open(step) < 0)
		return fail(fault, "calloc", PMIX_ERR_NOMEM);
	if (!has_succeeded(status = start_server()))
		return fail(fault, "PMIx_server_init", status);
	if (!has_succeeded(status = namespace_register(step)))
		return fail(fault, "PMIx_server_register_nspace", status);
	return 0;
}

static char **prepare_task(void *state, uint32_t rank, struct spur_fault *fault)
{
	char **variables = NULL;
	pmix_status_t status;
	pmix_proc_t proc;

	PMIX_LOAD_PROCID(&proc, step->name, rank);
	status = PMIx_server_register_client(&proc, geteuid(), getegid(),
					     (void *)&is_connected[rank], NULL, NULL);
	if (!has_succeeded(status))
		fail(fault, "PMIx_server_register_client", status);
	else if (!has_succeeded(status = PMIx_server_setup_fork(&proc, &variables)))
		fail(fault, "PMIx_server_setup_fork", status);
	return has_succeeded(status) ? variables : NULL;
}

/* The others would wait for ever for a task that fails between MPI_Init and MPI_Finalize. */
static void task_exited(void *state, uint32_t rank, int status)
{
	if (status != 0 && is_connected[rank])
		spur_mpi_abort(step->link, rank, status);
}

static void close_step(void *state)
{
	PMIx_server_finalize();
}

static const struct spur_mpi_ops ops = {
	.size = sizeof(ops),
	.open = open_step,
	.prepare_task = prepare_task,
	.receive = exchange_receive,
	.task_exited = task_exited,
	.close = close_step,
};

SPUR_EXPORT const struct spur_plugin spur_plugin = {
	.abi = SPUR_PLUGIN_ABI,
	.kind = "mpi",
	.name = "pmix",
	.ops = &ops,
};
