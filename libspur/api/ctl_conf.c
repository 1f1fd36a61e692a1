/* The settings that the controller is running with. */
#include <slurm/spur.h>
#include <slurm/spur_compat.h>

#include "api/call.h"
#include "api/conf_forms.h"
#include "api/db.h"
#include "api/result.h"
#include "base/text.h"
#include "base/times.h"
#include "rpc/cluster_messages.h"

int spur_walk_settings(void (*visit)(const char *key, const char *value, void *context),
		       void *context)
{
	SCOPED(inventory) inventory = inventory_unset();
	struct error err;

	if (!visit)
		return FAIL_NULL();
	if (call_simply(&msg_list_settings, &(struct query){ 0 }, &inventory, &err) < 0)
		return error_publish(&err);
	VEC_FOREACH (setting, &inventory.settings)
		visit(text_or(setting->key, ""), text_or(setting->value, ""), context);
	return 0;
}

/* Lists of config_key_pair_t */

static void pair_free(void *object)
{
	config_key_pair_t *pair = object;

	if (!pair)
		return;
	free(pair->name);
	free(pair->value);
	free(pair);
}

static void add_pair(struct exchange *exchange, list_t *pairs, const char *name, const char *value)
{
	config_key_pair_t *pair = malloc(sizeof(*pair));

	if (pair)
		*pair = (config_key_pair_t){ exchange_strdup(exchange, name),
					     exchange_strdup(exchange, value) };
	exchange_append(exchange, pairs, pair, pair_free);
}

/* Loading */

void slurm_free_ctl_conf(slurm_conf_t *conf)
{
	if (!conf)
		return;
	CONF_MEMBERS_FOREACH (member)
		if (member->form->release)
			member->form->release(member, conf);
	slurm_list_destroy(conf->acct_gather_conf);
	slurm_list_destroy(conf->cgroup_conf);
	slurm_list_destroy(conf->job_defaults_list);
	slurm_list_destroy(conf->mpi_conf);
	free(conf);
}

static void add_job_default(struct exchange *exchange, slurm_conf_t *conf, uint16_t type,
			    const char *text)
{
	uint64_t value;

	if (!text || !text_to_number(text, UINT64_MAX, &value) || value == 0)
		return;

	job_defaults_t *item = malloc(sizeof(*item));

	if (item)
		*item = (job_defaults_t){ type, value };
	exchange_append(exchange, conf->job_defaults_list, item, free);
}

/* A key such as "SlurmctldHost[1]" adds to the member of its name. */
static void read_setting(struct exchange *exchange, slurm_conf_t *conf,
			 const struct setting *setting)
{
	const char *key = text_or(setting->key, "");
	const char *text = text_equal(setting->value, "(null)") ? NULL :
								  text_or(setting->value, NULL);

	if (text_equal(key, "DefCpuPerGPU"))
		add_job_default(exchange, conf, JOB_DEF_CPU_PER_GPU, text);
	if (text_equal(key, "DefMemPerGPU"))
		add_job_default(exchange, conf, JOB_DEF_MEM_PER_GPU, text);
	CONF_MEMBERS_FOREACH (member) {
		const char *rest = text_after(key, member->key);

		if (rest && (!*rest || *rest == '['))
			exchange_check(exchange, member->form->read(member, conf, text));
	}
}

static void read_inventory(struct exchange *exchange, slurm_conf_t *conf,
			   const struct inventory *inventory)
{
	*conf = (slurm_conf_t){
		.last_update = inventory->last_update,
		.acct_gather_conf = exchange_got(exchange, slurm_list_create(pair_free)),
		.cgroup_conf = exchange_got(exchange, slurm_list_create(pair_free)),
		.cpu_freq_def = NO_VAL,
		.cpu_freq_govs = NO_VAL,
		.job_defaults_list = exchange_got(exchange, slurm_list_create(free)),
		.mpi_conf = exchange_got(exchange, slurm_list_create(pair_free)),
		.slurmctld_port_count = 1,
	};
	VEC_FOREACH (setting, &inventory->settings)
		read_setting(exchange, conf, setting);
	VEC_FOREACH (setting, &inventory->facts)
		read_setting(exchange, conf, setting);
	VEC_FOREACH (setting, &inventory->cgroup_settings)
		add_pair(exchange, conf->cgroup_conf, setting->key, setting->value);
	if (conf->priority_flags & PRIORITY_FLAGS_DEPTH_OBLIVIOUS)
		conf->priority_flags &= ~PRIORITY_FLAGS_FAIR_TREE;
}

int slurm_load_ctl_conf(time_t update_time, slurm_conf_t **conf)
{
	SCOPED(inventory) inventory = inventory_unset();
	SCOPED(exchange) exchange = { 0 };

	if (!conf)
		return FAIL_NULL();
	*conf = NULL;
	if (call_simply(&msg_list_settings, &(struct query){ .changed_since = update_time },
			&inventory, &exchange.err) < 0)
		return error_publish(&exchange.err);
	if ((*conf = exchange_got(&exchange, malloc(sizeof(**conf)))))
		read_inventory(&exchange, *conf, &inventory);
	if (!exchange.failed)
		return 0;
	slurm_free_ctl_conf(TAKE(*conf));
	return error_publish(&exchange.err);
}

/* Printing */

void *slurm_ctl_conf_2_key_pairs(slurm_conf_t *conf)
{
	if (!conf) {
		FAIL_NULL();
		return NULL;
	}

	SCOPED(exchange) exchange = { 0 };
	list_t *pairs = slurm_list_create(pair_free);

	CONF_MEMBERS_FOREACH (member) {
		SCOPED(buffer) value = { 0 };

		member->form->put(member, conf, &value);
		exchange_check(&exchange, value.failed ? -1 : 0);
		if (value.size || member->form != &memory_form)
			add_pair(&exchange, pairs, member->key, text_or(value.data, NULL));
	}
	return exchange_return(&exchange, pairs);
}

void slurm_print_key_pairs(FILE *out, void *key_pairs, char *title)
{
	SCOPED(buffer) text = { 0 };

	if (!out || slurm_list_is_empty(key_pairs))
		return;
	buffer_puts(&text, text_or(title, ""));
	LIST_EACH (config_key_pair_t, pair, key_pairs) {
		buffer_printf(&text, "%-23s = ", text_or(pair->name, ""));
		text_put_escaped(&text, text_or(pair->value, "(null)"));
		buffer_putc(&text, '\n');
	}
	fputs(buffer_text(&text), out);
}

void slurm_print_ctl_conf(FILE *out, slurm_conf_t *conf)
{
	list_t *pairs = slurm_ctl_conf_2_key_pairs(conf);
	SCOPED(buffer) title = { 0 };

	if (!pairs)
		return;
	buffer_puts(&title, "Configuration data as of ");
	date_put(&title, conf->last_update);
	buffer_putc(&title, '\n');
	slurm_print_key_pairs(out, pairs, title.data);
	slurm_print_key_pairs(out, conf->cgroup_conf, "\nCgroup Support Configuration:\n");
	slurm_list_destroy(pairs);
}
