#include "api/job_desc.h"

#include <slurm/spur_compat.h>
#include <strings.h>

#include "api/client.h"
#include "api/members.h"
#include "base/text.h"

#define PUBLIC job_desc_msg_t
#define MODEL struct job_spec
#define NEED(member) COPIED_AS(member, needs.member)
#define DETAIL(member) COPIED_AS(member, details.member)
static const struct member job_desc_rows[] = {
	NEED(user_id),
	NEED(group_id),
	NEED(account),
	NEED(qos),
	NEED(partition),
	NEED(reservation),
	NEED(time_limit),
	NEED(time_min),
	NEED(nice),
	NEED(priority),
	NEED(bitflags),
	NEED(req_nodes),
	NEED(exc_nodes),
	NEED(features),
	NEED(prefer),
	NEED(min_nodes),
	NEED(max_nodes),
	NEED(num_tasks),
	NEED(min_cpus),
	NEED(task_dist),
	NEED(cpus_per_task),
	NEED(pn_min_cpus),
	NEED(plane_size),
	NEED(ntasks_per_node),
	NEED(ntasks_per_socket),
	NEED(ntasks_per_core),
	NEED(ntasks_per_tres),
	NEED(sockets_per_node),
	NEED(cores_per_socket),
	NEED(threads_per_core),
	NEED(shared),
	NEED(contiguous),
	NEED(overcommit),
	NEED(pn_min_memory),
	NEED(pn_min_tmp_disk),
	NEED(licenses),
	NEED(tres_per_job),
	NEED(tres_per_node),
	NEED(tres_per_socket),
	NEED(tres_per_task),
	NEED(cpus_per_tres),
	NEED(mem_per_tres),

	DETAIL(work_dir),
	DETAIL(std_in),
	DETAIL(std_out),
	DETAIL(std_err),
	DETAIL(open_mode),
	DETAIL(comment),
	DETAIL(admin_comment),
	DETAIL(extra),
	DETAIL(wckey),
	DETAIL(submit_line),
	DETAIL(alloc_node),
	DETAIL(alloc_sid),
	DETAIL(mail_user),
	DETAIL(mail_type),
	DETAIL(warn_signal),
	DETAIL(warn_time),
	DETAIL(warn_flags),
	DETAIL(requeue),
	DETAIL(kill_on_node_fail),

	/* A submission or an update carries these in a way of its own. */
	HELD(name),
	HELD(script),
	HELD(array_inx),
	HELD(dependency),
	HELD(clusters),
	HELD(container),
	HELD(job_id_str),
	HELD_NO_VAL(step_id.job_id),
	HELD_NO_VAL(step_id.step_id),
	HELD_NO_VAL(step_id.step_het_comp),

	/* Only between Slurm's own programs. */
	HELD(alloc_tls_cert),
	HELD(licenses_tot),
	HELD(origin_cluster),
	HELD(resp_host),
	/* A job starts only on nodes that are ready, so either value holds. */
	HELD_NO_VAL(wait_all_nodes),

	REFUSED(acctg_freq),
	REFUSED(array_bitmap),
	REFUSED(batch_features),
	REFUSED(burst_buffer),
	REFUSED(cluster_features),
	REFUSED(container_id),
	REFUSED(cpu_bind),
	REFUSED(crontab_entry),
	REFUSED(fed_siblings_active),
	REFUSED(fed_siblings_viable),
	REFUSED(job_size_str),
	REFUSED(mcs_label),
	REFUSED(mem_bind),
	REFUSED(network),
	REFUSED(other_port),
	REFUSED(req_context),
	REFUSED(restart_cnt),
	REFUSED(script_buf),
	REFUSED(selinux_context),
	REFUSED(tres_bind),
	REFUSED(tres_freq),
	REFUSED(x11),
	REFUSED(x11_magic_cookie),
	REFUSED(x11_target),
	REFUSED_NO_VAL(core_spec),
	REFUSED_NO_VAL(cpu_freq_gov),
	REFUSED_NO_VAL(cpu_freq_max),
	REFUSED_NO_VAL(cpu_freq_min),
	REFUSED_NO_VAL(delay_boot),
	REFUSED_NO_VAL(het_job_offset),
	REFUSED_NO_VAL(ntasks_per_board),
	REFUSED_NO_VAL(oom_kill_step),
	REFUSED_NO_VAL(reboot),
	REFUSED_NO_VAL(req_switch),
	REFUSED_NO_VAL(resv_port_cnt),
	REFUSED_NO_VAL(segment_size),
	REFUSED_NO_VAL(sockets_per_board),
	REFUSED_NO_VAL(wait4switch),
	REFUSED(profile, .harmless = ACCT_GATHER_PROFILE_NONE),
	REFUSED_NO_VAL(boards_per_node, .harmless = 1),
	REFUSED_NO_VAL(cpu_bind_type, .harmless = CPU_BIND_NONE),
	REFUSED_NO_VAL(max_cpus, .harmless = INFINITE),
	REFUSED_NO_VAL(mem_bind_type, .harmless = MEM_BIND_NONE),
	REFUSED_NO_VAL(site_factor, .harmless = NICE_OFFSET),
};
#undef PUBLIC
#undef MODEL
static DEFINE_MEMBERS(job_desc, job_desc_msg_t);

#define FLAG(name)                                                                                 \
	{                                                                                          \
		name, #name                                                                        \
	}
static const struct {
	uint64_t bit;
	const char *name;
} refused_flags[] = {
	FLAG(CONSOLIDATE_SEGMENTS), FLAG(CRON_JOB),	     FLAG(EXPEDITED_REQUEUE),
	FLAG(EXTERNAL_JOB),	    FLAG(HET_JOB_FLAG),	     FLAG(SPREAD_SEGMENTS),
	FLAG(STEPMGR_ENABLED),	    FLAG(GRES_ENFORCE_BIND), FLAG(GRES_ONE_TASK_PER_SHARING),
};

static struct job_spec job_spec_unset(void)
{
	return (struct job_spec){ job_needs_unset(), job_details_unset() };
}

void slurm_init_job_desc_msg(job_desc_msg_t *desc)
{
	struct job_spec unset = job_spec_unset();

	if (desc)
		members_init(&job_desc_members, desc, &unset);
}

static void free_strings(char **strings, size_t count)
{
	for (size_t i = 0; strings && i < count; i++)
		free(strings[i]);
	free(strings);
}

void slurm_free_job_desc_msg(job_desc_msg_t *desc)
{
	if (!desc)
		return;
	members_free(&job_desc_members, desc);
	free_strings(desc->argv, desc->argc);
	free_strings(desc->environment, desc->env_size);
	free_strings(desc->spank_job_env, desc->spank_job_env_size);
	free(desc->array_bitmap);
	free(desc->tres_req_cnt);
	free(desc);
}

static int check_clusters(const char *clusters, struct error *err)
{
	if (text_is_empty(clusters) || strcasecmp(clusters, "all") == 0)
		return 0;

	AUTO_FREE char *name = client_cluster_name(err);

	if (!name)
		return -1;
	if (text_list_has(clusters, name))
		return 0;
	return error_set(err, ESLURM_NOT_SUPPORTED,
			 "a job's clusters may name only this one, %s, and not %.100s", name,
			 clusters);
}

int spank_env_borrow(struct strings *list, char **variables, uint32_t count, struct error *err)
{
	for (uint32_t i = 0; i < count; i++)
		if (!variables || !text_after(text_or(variables[i], ""), "SPANK_") ||
		    !strchr(variables[i], '='))
			return error_set(err, EINVAL, "spank_job_env[%u] is not SPANK_NAME=VALUE",
					 i);
	*list = (struct strings){ .items = variables, .count = count };
	return 0;
}

int job_desc_convert(const job_desc_msg_t *desc, struct job_spec *spec, struct error *err)
{
	if (members_check(&job_desc_members, desc, "a job", err) < 0 ||
	    check_clusters(desc->clusters, err) < 0)
		return -1;
	ARRAY_FOREACH (flag, refused_flags)
		if (desc->bitflags & flag->bit)
			return error_set(err, ESLURM_NOT_SUPPORTED,
					 "a job's flag %s is not supported", flag->name);
	if (desc->shared == JOB_SHARED_MCS || desc->shared == JOB_SHARED_TOPO)
		return error_set(err, ESLURM_NOT_SUPPORTED,
				 "--exclusive=mcs and --exclusive=topo are not supported");

	*spec = job_spec_unset();
	members_import(&job_desc_members, desc, spec);
	return spank_env_borrow(&spec->details.spank_env, desc->spank_job_env,
				desc->spank_job_env_size, err);
}
