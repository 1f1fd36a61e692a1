#include "namespace.h"

#include <pmix.h>
#include <stdio.h>

#include "base/cleanup.h"
#include "base/macros.h"

/* "n1,n2" */
static void put_node(FILE *out, const struct spur_mpi_node *node, bool is_first)
{
	fprintf(out, "%s%s", is_first ? "" : ",", node->name);
}

/* "0,1;2,3" */
static void put_ranks(FILE *out, const struct spur_mpi_node *node, bool is_first)
{
	for (uint32_t i = 0; i < node->rank_count; i++)
		fprintf(out, "%s%u", i ? "," : is_first ? "" : ";", node->ranks[i]);
}

/* The caller frees the result. NULL if out of memory. */
static char *list_nodes(const struct spur_mpi_node *nodes, uint32_t count,
			void (*put)(FILE *out, const struct spur_mpi_node *node, bool is_first))
{
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		return NULL;
	for (uint32_t i = 0; i < count; i++)
		put(out, &nodes[i], i == 0);
	fclose(out);
	return text;
}

/* libpmix works out each rank's node and neighbours from the two maps. */
static pmix_status_t register_with_maps(const struct spur_mpi_step *step, const char *node_map,
					const char *rank_map, const char *neighbours)
{
	const struct spur_mpi_node *own = &step->nodes[step->own_node];
	const struct {
		const char *key;
		const void *value;
		pmix_data_type_t type;
	} facts[] = {
		{ PMIX_JOBID, step->name, PMIX_STRING },
		{ PMIX_UNIV_SIZE, &step->task_count, PMIX_UINT32 },
		{ PMIX_JOB_SIZE, &step->task_count, PMIX_UINT32 },
		{ PMIX_MAX_PROCS, &step->task_count, PMIX_UINT32 },
		{ PMIX_JOB_NUM_APPS, &(uint32_t){ 1 }, PMIX_UINT32 },
		{ PMIX_APPNUM, &(uint32_t){ 0 }, PMIX_UINT32 },
		{ PMIX_NUM_NODES, &step->node_count, PMIX_UINT32 },
		{ PMIX_NODE_MAP, node_map, PMIX_REGEX },
		{ PMIX_PROC_MAP, rank_map, PMIX_REGEX },
		{ PMIX_LOCAL_SIZE, &own->rank_count, PMIX_UINT32 },
		{ PMIX_LOCAL_PEERS, neighbours, PMIX_STRING },
		{ PMIX_LOCALLDR, &own->ranks[0], PMIX_PROC_RANK },
		{ PMIX_TMPDIR, step->folder, PMIX_STRING },
		{ PMIX_NSDIR, step->folder, PMIX_STRING },
		{ PMIX_TDIR_RMCLEAN, &(bool){ true }, PMIX_BOOL },
	};
	pmix_info_t info[ARRAY_SIZE(facts)] = { 0 };
	pmix_proc_t all;

	for (size_t i = 0; i < ARRAY_SIZE(facts); i++)
		PMIx_Info_load(&info[i], facts[i].key, facts[i].value, facts[i].type);
	PMIX_LOAD_PROCID(&all, step->name, PMIX_RANK_WILDCARD);

	pmix_status_t status = PMIx_server_register_nspace(all.nspace, (int)own->rank_count, info,
							   ARRAY_SIZE(info), NULL, NULL);

	ARRAY_FOREACH (item, info)
		PMIX_INFO_DESTRUCT(item);
	return status;
}

pmix_status_t namespace_register(const struct spur_mpi_step *step)
{
	AUTO_FREE char *names = list_nodes(step->nodes, step->node_count, put_node);
	AUTO_FREE char *ranks = list_nodes(step->nodes, step->node_count, put_ranks);
	AUTO_FREE char *neighbours = list_nodes(&step->nodes[step->own_node], 1, put_ranks);
	AUTO_FREE char *node_map = NULL;
	AUTO_FREE char *rank_map = NULL;
	pmix_status_t status;

	if (!names || !ranks || !neighbours)
		return PMIX_ERR_NOMEM;
	if ((status = PMIx_generate_regex(names, &node_map)) != PMIX_SUCCESS ||
	    (status = PMIx_generate_ppn(ranks, &rank_map)) != PMIX_SUCCESS)
		return status;
	return register_with_maps(step, node_map, rank_map, neighbours);
}
