#include "top/desk.h"

#include <curses.h>
#include <signal.h>
#include <wctype.h>

#include "base/cleanup.h"
#include "base/names.h"
#include "base/text.h"
#include "common/id_cache.h"

enum { ESCAPE = 0x1b, DELETE = 0x7f };

/* Function keys are numbered past every character. */
#define FUNCTION(code) (0x110000 + (code))

const struct job_line *desk_job(const struct desk *desk, uint32_t place)
{
	return place < desk->shown.count ? &desk->picture.jobs.items[desk->shown.items[place]] :
					   NULL;
}

static void move_to(struct desk *desk, int64_t place)
{
	desk->cursor = MAX(0, MIN(place, (int64_t)desk->shown.count - 1));
	desk->selected_id = desk->shown.count ? desk_job(desk, desk->cursor)->id : 0;
}

void desk_fit(struct desk *desk, uint32_t page)
{
	desk->page = page = MAX(page, 1);
	desk->top = MIN(desk->top, desk->shown.count - MIN(desk->shown.count, page));
	desk->top = MIN(desk->top, desk->cursor);
	if (desk->cursor >= desk->top + page)
		desk->top = desk->cursor - page + 1;
}

/* Filtering */

static bool has_word(const struct job_line *job, const char *word)
{
	const char *texts[] = { job->label,
				job->name,
				job->partition,
				job->where,
				id_cache_user(job->user_id),
				job_state_name(job->state) };

	ARRAY_FOREACH (text, texts)
		if (strcasestr(*text, word))
			return true;
	return false;
}

static bool has_words(const struct job_line *job, const struct strings *words)
{
	VEC_FOREACH (word, words)
		if (!has_word(job, *word))
			return false;
	return true;
}

static void apply_filter(struct desk *desk)
{
	SCOPED(strings) words = { 0 };

	must_succeed(strings_split(&words, desk->filter.data, " "));
	desk->shown.count = 0;
	for (uint32_t i = 0; i < desk->picture.jobs.count; i++) {
		const struct job_line *job = &desk->picture.jobs.items[i];

		if (!has_words(job, &words))
			continue;
		if (job->id == desk->selected_id)
			desk->cursor = desk->shown.count;
		VEC_MUST_ADD(&desk->shown, i);
	}
	move_to(desk, desk->cursor);
}

static void erase_character(struct buffer *text)
{
	size_t size = text->size;

	while (size > 0 && (text->data[--size] & 0xc0) == 0x80)
		continue;
	buffer_resize(text, size);
}

static void edit_filter(struct desk *desk, wint_t key)
{
	if (key == '\n' || key == FUNCTION(KEY_ENTER) || key == ESCAPE)
		desk->mode = MODE_BROWSING;
	if (key == ESCAPE)
		buffer_clear(&desk->filter);
	else if (key == FUNCTION(KEY_BACKSPACE) || key == DELETE || key == '\b')
		erase_character(&desk->filter);
	else if (iswprint(key))
		buffer_printf(&desk->filter, "%lc", key);
	apply_filter(desk);
}

/* Asking the cluster */

void desk_refresh(struct desk *desk)
{
	for (uint32_t place = desk->top; place < desk->top + desk->page && desk_job(desk, place);
	     place++)
		picture_doubt(&desk->picture, desk_job(desk, place)->family);
	picture_refresh(&desk->picture);
	apply_filter(desk);
	desk->explained_id = 0;
}

void desk_explain(struct desk *desk)
{
	const struct job_line *job = desk_job(desk, desk->cursor);

	if (job && EXCHANGE(desk->explained_id, job->id) == job->id)
		return;
	free(TAKE(desk->explanation));
	if (!job || desk->picture.trouble)
		return;

	AUTO_FREE char *name = MUST(
		strndup(job->label, strchr(job->label, '[') ? strcspn(job->label, "_") : SIZE_MAX));
	spur_explanation_t *why = spur_explain_job(name);

	desk->explanation = why ? MUST(text_format("%s %s", why->text, why->advice)) :
				  must_strdup(spur_last_error().text);
	spur_explanation_free(why);
}

static void report(struct desk *desk, int status, const char *done)
{
	buffer_puts(&desk->notice, status == 0 ? done : spur_last_error().text);
}

/* Like the cancelling below, it acts on the one line and not on the rest of an array. */
static void set_priority(struct desk *desk, uint32_t priority, const char *done)
{
	job_desc_msg_t desc;

	slurm_init_job_desc_msg(&desc);
	desc.step_id.job_id = desk->selected_id;
	desc.priority = priority;
	if (desk->selected_id)
		report(desk, slurm_update_job(&desc), done);
}

static void ask_to_cancel(struct desk *desk)
{
	if (!(desk->doomed_id = desk->selected_id))
		return;
	desk->mode = MODE_CONFIRMING;
	buffer_printf(&desk->notice, "Cancel job %s? (y/n)", desk_job(desk, desk->cursor)->label);
}

static void confirm(struct desk *desk, wint_t key)
{
	desk->mode = MODE_BROWSING;
	if (key == 'y' || key == 'Y')
		report(desk, slurm_kill_job(desk->doomed_id, SIGKILL, KILL_ARRAY_TASK),
		       "Cancelled.");
}

/* Keys */

static void move_by_key(struct desk *desk, wint_t key)
{
	const struct {
		wint_t letter, code;
		int64_t distance;
	} moves[] = {
		{ 'k', KEY_UP, -1 },
		{ 'j', KEY_DOWN, 1 },
		{ 'b', KEY_PPAGE, -(int64_t)desk->page },
		{ ' ', KEY_NPAGE, desk->page },
		{ 'g', KEY_HOME, -(int64_t)desk->shown.count },
		{ 'G', KEY_END, desk->shown.count },
	};

	ARRAY_FOREACH (row, moves)
		if (key == row->letter || key == FUNCTION(row->code))
			move_to(desk, desk->cursor + row->distance);
}

static void browse(struct desk *desk, wint_t key)
{
	switch (key) {
	case '/':
		desk->mode = MODE_FILTERING;
		break;
	case ESCAPE:
		edit_filter(desk, key);
		break;
	case 'h':
		set_priority(desk, 0, "Held.");
		break;
	case 'r':
		set_priority(desk, INFINITE, "Released.");
		break;
	case 'c':
		ask_to_cancel(desk);
		break;
	case 'q':
		desk->wants_quit = true;
		break;
	default:
		move_by_key(desk, key);
	}
}

void desk_press(struct desk *desk, wint_t key, bool is_function)
{
	static void (*const hear[])(struct desk * desk, wint_t key) = {
		[MODE_BROWSING] = browse,
		[MODE_FILTERING] = edit_filter,
		[MODE_CONFIRMING] = confirm,
	};

	if (is_function && key == KEY_RESIZE)
		return;
	buffer_clear(&desk->notice);
	hear[desk->mode](desk, is_function ? FUNCTION(key) : key);
}

void desk_clear(struct desk *desk)
{
	picture_clear(&desk->picture);
	buffer_clear(&desk->filter);
	buffer_clear(&desk->notice);
	numbers_clear(&desk->shown);
	free(desk->explanation);
}
