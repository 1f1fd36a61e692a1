/* Records as scontrol shows them. */
#include <slurm/slurm.h>

#include "api/result.h"
#include "base/cleanup.h"
#include "base/sheet.h"
#include "base/text.h"
#include "base/times.h"

static char *new_text(const struct sheet_layout *layout, const void *record, int one_liner)
{
	SCOPED(sheet) sheet = { .one_line = one_liner };

	if (!record) {
		FAIL_NULL();
		return NULL;
	}
	sheet_add(&sheet, layout->keys, layout->count, record);
	sheet_end(&sheet);
	return buffer_take_text(&sheet.out);
}

static void print(FILE *out, const struct sheet_layout *layout, const void *record, int one_liner)
{
	AUTO_FREE char *text = new_text(layout, record, one_liner);

	if (out && text)
		fputs(text, out);
}

static void print_title(FILE *out, const char *what, time_t last_update, uint32_t count)
{
	SCOPED(buffer) date = { 0 };

	date_put(&date, last_update);
	fprintf(out, "%s data as of %s, record count %u\n", what, buffer_text(&date), count);
}

char *slurm_sprint_node_table(node_info_t *node, int one_liner)
{
	return new_text(&node_sheet, node, one_liner);
}

void slurm_print_node_table(FILE *out, node_info_t *node, int one_liner)
{
	print(out, &node_sheet, node, one_liner);
}

void slurm_print_node_info_msg(FILE *out, node_info_msg_t *nodes, int one_liner)
{
	if (!out || !nodes)
		return;
	print_title(out, "Node", nodes->last_update, nodes->record_count);
	for (uint32_t i = 0; i < nodes->record_count; i++)
		if (nodes->node_array[i].name)
			print(out, &node_sheet, &nodes->node_array[i], one_liner);
}

char *slurm_sprint_partition_info(partition_info_t *partition, int one_liner)
{
	return new_text(&partition_sheet, partition, one_liner);
}

void slurm_print_partition_info(FILE *out, partition_info_t *partition, int one_liner)
{
	print(out, &partition_sheet, partition, one_liner);
}

char *slurm_sprint_reservation_info(reserve_info_t *reservation, int one_liner)
{
	return new_text(&reservation_sheet, reservation, one_liner);
}

void slurm_print_reservation_info(FILE *out, reserve_info_t *reservation, int one_liner)
{
	print(out, &reservation_sheet, reservation, one_liner);
}

void slurm_print_reservation_info_msg(FILE *out, reserve_info_msg_t *reservations, int one_liner)
{
	if (!out || !reservations)
		return;
	print_title(out, "Reservation", reservations->last_update, reservations->record_count);
	for (uint32_t i = 0; i < reservations->record_count; i++)
		print(out, &reservation_sheet, &reservations->reservation_array[i], one_liner);
}

#define SHEET_RECORD slurmd_status_t
static const struct sheet_key status_keys[] = {
	SHEET_KEY("Active Steps", step_list),
	SHEET_KEY("Actual CPUs", actual_cpus),
	SHEET_KEY("Actual Boards", actual_boards),
	SHEET_KEY("Actual sockets", actual_sockets),
	SHEET_KEY("Actual cores", actual_cores),
	SHEET_KEY("Actual threads per core", actual_threads),
	SHEET_KEY("Actual real memory", actual_real_mem),
	SHEET_KEY("Actual temp disk space", actual_tmp_disk),
	SHEET_KEY("Boot time", booted),
	SHEET_KEY("Hostname", hostname),
	SHEET_KEY("Last slurmctld msg time", last_slurmctld_msg, .unset = "NONE"),
	SHEET_KEY("Slurmd PID", pid),
	SHEET_KEY("Slurmd Debug", slurmd_debug),
	SHEET_KEY("Slurmd Logfile", slurmd_logfile),
	SHEET_KEY("Version", version),
};

void slurm_print_slurmd_status(FILE *out, slurmd_status_t *status)
{
	if (!out || !status)
		return;
	ARRAY_FOREACH (key, status_keys) {
		SCOPED(buffer) value = { 0 };
		bool is_size = key->offset == offsetof(SHEET_RECORD, actual_real_mem) ||
			       key->offset == offsetof(SHEET_RECORD, actual_tmp_disk);

		key->put(&value, (const char *)status + key->offset);
		fprintf(out, "%-24s = %s%s\n", key->name,
			text_or(value.data, text_or(key->unset, "(null)")), is_size ? " MB" : "");
	}
}
