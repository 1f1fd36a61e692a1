#include "top/screen.h"

#include <curses.h>
#include <inttypes.h>

#include "base/cleanup.h"
#include "base/names.h"
#include "base/text.h"
#include "base/times.h"
#include "common/id_cache.h"

enum { ESCAPE_DELAY_MS = 50, WHY_LINES = 3, LEAST_LINES_FOR_ALL = 14, NODE_CELL_WIDTH = 26 };
enum tint { TINT_NONE, TINT_GOOD, TINT_WAITING, TINT_BAD };

static SCREEN *terminal;

bool screen_open(void)
{
	if (!(terminal = newterm(NULL, stdout, stdin)))
		return false;
	if (!tigetstr("cup")) {
		screen_close();
		return false;
	}
	cbreak();
	noecho();
	keypad(stdscr, true);
	nodelay(stdscr, true);
	set_escdelay(ESCAPE_DELAY_MS);
	curs_set(0);
	if (has_colors() && text_is_empty(getenv("NO_COLOR")) && start_color() == OK &&
	    use_default_colors() == OK) {
		init_pair(TINT_GOOD, COLOR_GREEN, -1);
		init_pair(TINT_WAITING, COLOR_YELLOW, -1);
		init_pair(TINT_BAD, COLOR_RED, -1);
	}
	return true;
}

void screen_close(void)
{
	endwin();
	delscreen(TAKE(terminal));
}

static void set_look(attr_t attributes, enum tint tint)
{
	attr_set(attributes, (short)(COLORS > 0 ? tint : TINT_NONE), NULL);
}

/* Text */

/* Fills `width` columns from the start of printable text, and returns what did not fit. */
static const char *put_printable(int y, int x, int width, const char *text)
{
	int end = MIN(x + width, COLS);

	move(y, x);
	while (*text) {
		wchar_t character;
		size_t size = mbrtowc(&character, text, MB_CUR_MAX, &(mbstate_t){ 0 });
		bool is_bad = size > MB_CUR_MAX || wcwidth(character) < 0;

		if (is_bad)
			character = '?';
		if (x + wcwidth(character) > end)
			break;
		addnwstr(&character, 1);
		x += wcwidth(character);
		text += is_bad ? 1 : size;
	}
	while (x++ < end)
		addch(' ');
	return text;
}

PRINTF_LIKE(4) static void put(int y, int x, int width, const char *format, ...)
{
	SCOPED(buffer) text = { 0 }, printable = { 0 };
	va_list arguments;

	va_start(arguments, format);
	buffer_vprintf(&text, format, arguments);
	va_end(arguments);
	text_put_escaped(&printable, buffer_text(&text));
	if (x < COLS && y < LINES)
		put_printable(y, x, width, buffer_text(&printable));
}

static void put_paragraph(int y, int lines, const char *text)
{
	SCOPED(buffer) printable = { 0 };

	text_put_escaped(&printable, text);
	for (const char *rest = buffer_text(&printable); *rest && lines-- > 0; y++) {
		const char *end = put_printable(y, 0, COLS, rest);
		const char *blank = *end ? memrchr(rest, ' ', end + 1 - rest) : NULL;

		if (blank)
			put(y, 0, COLS, "%.*s", (int)(blank - rest), rest);
		rest = blank ? blank + 1 : end;
	}
}

static void put_bar(int y, int x, int width, struct use use)
{
	uint64_t room = MAX(width - 2, 0);
	uint64_t filled = use.total ? howmany(MIN(use.used, use.total) * room, use.total) : 0;
	SCOPED(buffer) bar = { 0 };

	buffer_repeat(&bar, '|', filled);
	buffer_repeat(&bar, ' ', room - filled);
	put(y, x, width, "[%s]", buffer_text(&bar));
}

/* The cluster and its nodes */

static void draw_totals(int y, const struct picture *picture)
{
	enum { LABEL_WIDTH = 4, FIGURES_WIDTH = 12 };
	struct use memory_gb = { howmany(picture->memory_mb.used, 1024),
				 howmany(picture->memory_mb.total, 1024) };
	const struct {
		const char *label, *unit;
		struct use use;
	} meters[] = { { "CPU", "", picture->cpus },
		       { "Mem", "G", memory_gb },
		       { "GPU", "", picture->gpus } };
	int width = COLS / (picture->gpus.total ? 3 : 2), x = 0;

	ARRAY_FOREACH (meter, meters) {
		AUTO_FREE char *figures =
			MUST(text_format(" %" PRIu64 "/%" PRIu64 "%s", meter->use.used,
					 meter->use.total, meter->unit));
		int bar_width =
			MAX(0, width - LABEL_WIDTH - MAX(FIGURES_WIDTH, (int)strlen(figures) + 1));

		if (meter->use.total == 0)
			continue;
		put(y, x, LABEL_WIDTH, "%s", meter->label);
		put_bar(y, x + LABEL_WIDTH, bar_width, meter->use);
		put(y, x + LABEL_WIDTH + bar_width, width - LABEL_WIDTH - bar_width, "%s", figures);
		x += width;
	}
}

static bool is_out_of_service(const struct node_line *node)
{
	return (node->state & NODE_STATE_BASE) == NODE_STATE_DOWN ||
	       node->state & (NODE_STATE_DRAIN | NODE_STATE_FAIL | NODE_STATE_NO_RESPOND);
}

static void set_node_look(const struct node_line *node)
{
	set_look(A_NORMAL, is_out_of_service(node) ? TINT_BAD :
			   node->cpus.used	   ? TINT_GOOD :
						     TINT_NONE);
}

static void draw_node_cell(int y, int x, const struct node_line *node)
{
	enum { NAME_WIDTH = 8, BAR_WIDTH = 10, STATE_WIDTH = 6 };
	size_t length = strlen(node->name);

	set_node_look(node);
	/* Names differ at their ends. */
	put(y, x, NAME_WIDTH, "%s", node->name + length - MIN(length, NAME_WIDTH));
	put_bar(y, x + NAME_WIDTH, BAR_WIDTH, node->cpus);
	put(y, x + NAME_WIDTH + BAR_WIDTH + 1, STATE_WIDTH, "%s", node_state_code(node->state));
}

/* Each character stands for a run of nodes, and is the tenths of their CPUs that are in use. */
static int draw_node_map(int y, int lines, const struct picture *picture)
{
	uint32_t count = picture->nodes.count, each = howmany(count, (uint32_t)(lines * COLS));

	for (uint32_t first = 0, cell = 0; first < count; first += each, cell++) {
		struct node_line run = { 0 };

		for (uint32_t i = first; i < MIN(first + each, count); i++) {
			run.cpus.used += picture->nodes.items[i].cpus.used;
			run.cpus.total += picture->nodes.items[i].cpus.total;
			run.state |=
				is_out_of_service(&picture->nodes.items[i]) ? NODE_STATE_DRAIN : 0;
		}
		set_node_look(&run);
		mvaddch(y + cell / COLS, cell % COLS,
			is_out_of_service(&run)		? 'x' :
			run.cpus.used >= run.cpus.total ? '#' :
			run.cpus.used ? '0' + MAX(1, 10 * run.cpus.used / run.cpus.total) :
					'.');
	}
	return (int)howmany(howmany(count, each), (uint32_t)COLS);
}

/* Returns how many lines it took. */
static int draw_nodes(int y, int lines, const struct picture *picture)
{
	int across = COLS / NODE_CELL_WIDTH, count = (int)picture->nodes.count;

	if (count == 0)
		return 0;
	if (count > lines * across)
		return draw_node_map(y, lines, picture);
	for (int i = 0; i < count; i++)
		draw_node_cell(y + i / across, i % across * NODE_CELL_WIDTH,
			       &picture->nodes.items[i]);
	return howmany(count, across);
}

/* The queue */

static const struct column {
	const char *title;
	int width, growth; /* at 80 columns, and its tenths of any more */
} columns[] = {
	{ "JOBID", 13, 1 }, { "PARTITION", 9, 1 }, { "NAME", 12, 3 }, { "USER", 8, 1 },
	{ "ST", 2 },	    { "TIME", 10 },	   { "CPUS", 4 },     { "WHERE OR WHY", 15, 4 },
};

static void put_cells(int y, const char *const *cells)
{
	int x = 0, spare = MAX(0, COLS - 80);

	put(y, 0, COLS, "%s", "");
	for (size_t i = 0; i < ARRAY_SIZE(columns); i++) {
		int width = columns[i].width + spare * columns[i].growth / 10;

		put(y, x, width, "%s", cells ? cells[i] : columns[i].title);
		x += width + 1;
	}
}

static void draw_job(int y, const struct job_line *job, bool is_selected)
{
	SCOPED(buffer) used = { 0 }, cpus = { 0 };

	duration_put_short(&used, MAX(0, job->state == JOB_RUNNING ? time(NULL) - job->zero_time :
								     job->used_s));
	buffer_printf(&cpus, "%u", job->cpus);
	set_look(is_selected ? A_REVERSE : A_NORMAL, job->state == JOB_RUNNING ? TINT_GOOD :
						     job->state == JOB_PENDING ? TINT_NONE :
										 TINT_WAITING);
	put_cells(y, (const char *[]){ job->label, job->partition, job->name,
				       id_cache_user(job->user_id), job_state_code(job->state),
				       buffer_text(&used), buffer_text(&cpus), job->where });
}

static void draw_queue(int y, int lines, struct desk *desk)
{
	set_look(A_BOLD | A_UNDERLINE, TINT_NONE);
	put_cells(y++, NULL);
	desk_fit(desk, MAX(lines - 1, 0));
	for (uint32_t place = desk->top; --lines > 0 && desk_job(desk, place); place++)
		draw_job(y++, desk_job(desk, place), place == desk->cursor);
}

/* The first line and the last */

static void draw_title(const struct desk *desk)
{
	const struct picture *picture = &desk->picture;

	set_look(A_BOLD, picture->trouble ? TINT_BAD : TINT_NONE);
	if (picture->trouble)
		put(0, 0, COLS, "%s", picture->trouble);
	else
		put(0, 0, COLS, "%s: %u running, %u waiting; line %u of %u%s%s",
		    text_or(picture->cluster, "cluster"), picture->running, picture->pending,
		    MIN(desk->cursor + 1, desk->shown.count), desk->shown.count,
		    desk->filter.size ? " with " : "", buffer_text(&desk->filter));
}

static void draw_prompt(const struct desk *desk)
{
	set_look(A_BOLD, TINT_NONE);
	if (desk->mode == MODE_FILTERING)
		put(LINES - 1, 0, COLS, "Filter: %s_", buffer_text(&desk->filter));
	else
		put(LINES - 1, 0, COLS, "%s",
		    text_or(desk->notice.data,
			    "arrows move  / filter  h hold  r release  c cancel  q quit"));
}

void screen_draw(struct desk *desk)
{
	int y = 1, end = LINES - 1;

	erase();
	draw_title(desk);
	if (LINES >= LEAST_LINES_FOR_ALL) {
		set_look(A_NORMAL, TINT_NONE);
		put_paragraph(end -= WHY_LINES, WHY_LINES, text_or(desk->explanation, ""));
		mvhline(--end, 0, '-', COLS);
		draw_totals(y++, &desk->picture);
		y += draw_nodes(y, LINES / 5, &desk->picture);
	}
	draw_queue(y, end - y, desk);
	draw_prompt(desk);
	refresh();
}
