// SPDX-License-Identifier: MIT
#include <curses.h>
#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "../cli.h"
#include "base/error.h"
#include "base/phrase.h"
#include "modes.h"
#include "monitor/clients.h"

#define HISTORY	      20
#define FIGURES_WIDTH 27
#define IDLE_PERCENT  0.05

static const char *const help[] = {
	"q  quit",
	"h  this help",
	"1  classes of engine, or each engine",
	"n  numbers or bars for processes",
	"s  sort by use, memory, pid or name",
	"i  hide idle processes",
	"H  processes, or each DRM client",
	"m  memory regions in place of cgroups",
	"",
	"-  unknown",
	"~  an upper bound: nobody waited, so completion was noticed late",
	"!  the counter ran ahead of the clock",
};

struct history {
	double percent[HISTORY]; /* the newest last */
};

struct histories {
	struct history engines[SAMPLE_ENGINES_MAX];
	struct history classes[ENGINE_CLASSES];
};

struct screen {
	bool utf8;
	bool help;
	bool physical;
	bool bars;
	bool hide_idle;
	struct client_columns columns;
	enum client_order order;

	struct gpu_sample *samples; /* NULL until the first sample */
	size_t count;
	uint64_t period_ns;
	struct histories *histories;
	int filled;
	int row;
	int last_row;
};

static void put_line(struct screen *screen, const char *text, attr_t style)
{
	if (screen->row <= screen->last_row) {
		mvaddnstr(screen->row, 0, text, COLS);
		if (style)
			mvchgat(screen->row, 0, -1, style, 0, NULL);
	}
	screen->row++;
}

static void put_bar(const struct screen *screen, double percent, int width)
{
	static const char *const eighths[] = { " ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█" };
	long length = lround(fmin(fmax(percent, 0), 100) / 100 * width * 8);

	for (int i = 0; i < width; i++, length -= 8)
		addstr(screen->utf8 ? eighths[MIN(MAX(length, 0), 8)] : length >= 4 ? "#" : " ");
}

static void put_history(const struct screen *screen, const struct history *history)
{
	static const char *const blocks[] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
	static const char *const ascii[] = { "_", ".", ",", "-", "=", "+", "*", "#" };

	for (int i = 0; i < HISTORY; i++) {
		double percent = history->percent[i];
		bool known = i >= HISTORY - screen->filled && !isnan(percent);

		addstr(known ? (screen->utf8 ? blocks :
					       ascii)[lround(fmin(percent, 100) * 7 / 100)] :
			       " ");
	}
}

static void draw_engine(struct screen *screen, const struct engine_sample *engine,
			const struct history *history)
{
	bool with_history = COLS >= FIGURES_WIDTH + HISTORY + 14;
	int width = COLS - FIGURES_WIDTH - 3 - (with_history ? HISTORY + 1 : 0);

	put_line(screen, sample_engine_figures(engine).text, A_NORMAL);
	if (screen->row - 1 > screen->last_row || width < 4)
		return;
	addstr(" |");
	put_bar(screen, engine->busy_percent.value, width);
	addstr("| ");
	if (with_history)
		put_history(screen, history);
}

/* Draws bars over the percentages, which are right-aligned with their headings. */
static void draw_client_bars(const struct screen *screen, const struct gpu_sample *sample,
			     const struct client_sample *client, const char *headings)
{
	for (int class = 0; class < ENGINE_CLASSES; ++class) {
		const char *heading = strstr(headings, engine_classes[class].heading);
		int end = heading ? (int)(heading - headings +
					  strlen(engine_classes[class].heading)) :
				    COLS;

		if (sample->has_class[class] && end < COLS && !isnan(client->busy_percent[class])) {
			mvaddstr(screen->row - 1, end - 6, "|");
			put_bar(screen, client->busy_percent[class], 5);
		}
	}
}

static void draw_clients(struct screen *screen, struct gpu_sample *sample)
{
	struct client_list *list = screen->columns.ids ? &sample->clients : &sample->processes;
	struct sample_line headings = sample_client_line(sample, NULL, screen->columns);

	client_list_sort(list, screen->order);
	put_line(screen, headings.text, A_REVERSE);
	for (size_t i = 0; i < list->count && screen->row <= screen->last_row; i++) {
		const struct client_sample *client = &list->items[i];

		if (screen->hide_idle &&
		    !(client_busiest(client) > IDLE_PERCENT || client->requests_per_s > 0))
			continue;
		put_line(screen, sample_client_line(sample, client, screen->columns).text,
			 A_NORMAL);
		if (screen->bars)
			draw_client_bars(screen, sample, client, headings.text);
	}
}

static void draw_note(struct screen *screen, const char *note)
{
	while (*note) {
		int length = (int)strcspn(note, "\n");
		const char *space = length > COLS ? memrchr(note, ' ', COLS) : NULL;

		length = space ? (int)(space - note) : length;
		if (screen->row <= screen->last_row)
			mvaddnstr(screen->row, 0, note, MIN(length, COLS));
		screen->row++;
		note += length + !!note[length];
	}
}

static void draw_gpu(struct screen *screen, struct gpu_sample *sample,
		     const struct histories *histories)
{
	struct engine_sample classes[ENGINE_CLASSES];
	unsigned int count = screen->physical ? sample->engine_count :
						sample_classes(sample, classes);

	put_line(screen, sample_title(sample).text, A_BOLD);
	for (unsigned int gt = 0; gt < sample->gt_count; gt++)
		put_line(screen, sample_gt_line(sample, gt).text, A_NORMAL);
	for (unsigned int i = 0; i < sample->screen_count; i++)
		put_line(screen, sample_screen_line(&sample->screens[i]).text, A_NORMAL);
	put_line(screen, sample_platform_line(sample).text, A_NORMAL);
	for (unsigned int i = 0; i < sample->note_count; i++)
		draw_note(screen, sample->notes[i]);

	put_line(screen, sample_engine_figures(NULL).text, A_REVERSE);
	for (unsigned int i = 0; i < count; i++)
		draw_engine(screen, screen->physical ? &sample->engines[i] : &classes[i],
			    screen->physical ? &histories->engines[i] :
					       &histories->classes[classes[i].class]);
	draw_clients(screen, sample);
}

static void draw(struct screen *screen)
{
	static const char *const orders[] = { "use", "memory", "pid", "name" };
	char status[96];

	erase();
	screen->row = 0;
	screen->last_row = LINES - 2;
	for (size_t i = 0; screen->help && i < ARRAY_SIZE(help); i++)
		put_line(screen, help[i], A_NORMAL);
	if (!screen->help && !screen->samples)
		put_line(screen, "Measuring the first period...", A_NORMAL);

	/* Each GPU may use its share of the rows that are left. */
	for (size_t i = 0; !screen->help && screen->samples && i < screen->count; i++) {
		screen->last_row = screen->row +
				   (LINES - 1 - screen->row) / (int)(screen->count - i) - 1;
		draw_gpu(screen, &screen->samples[i], &screen->histories[i]);
		screen->row = MIN(screen->row + 1, screen->last_row + 1);
	}

	snprintf(status, sizeof(status), "q quit  h help  s sorted by %s  every %.16s%s",
		 orders[screen->order], phrase_duration(screen->period_ns).text,
		 screen->hide_idle ? "  i idle hidden" : "");
	mvaddnstr(LINES - 1, 0, status, COLS - 1);
	refresh();
}

static void push(struct history *history, double percent)
{
	memmove(history->percent, history->percent + 1, (HISTORY - 1) * sizeof(*history->percent));
	history->percent[HISTORY - 1] = percent;
}

static void take_sample(struct screen *screen, struct session *session)
{
	screen->samples = session_sample(session);
	screen->filled += screen->filled < HISTORY;
	for (size_t i = 0; i < screen->count; i++) {
		const struct gpu_sample *sample = &screen->samples[i];
		struct engine_sample classes[ENGINE_CLASSES];

		for (unsigned int e = 0; e < sample->engine_count; e++)
			push(&screen->histories[i].engines[e],
			     sample->engines[e].busy_percent.value);
		for (unsigned int c = sample_classes(sample, classes); c--;)
			push(&screen->histories[i].classes[classes[c].class],
			     classes[c].busy_percent.value);
	}
}

/* Returns false to quit. */
static bool take_key(struct screen *screen, int key)
{
	if (key == 'q' && !screen->help)
		return false;
	if (key == KEY_RESIZE)
		return true;

	screen->help = key == 'h' && !screen->help;
	screen->physical ^= key == '1';
	screen->bars ^= key == 'n';
	screen->hide_idle ^= key == 'i';
	screen->columns.ids ^= key == 'H';
	screen->columns.regions ^= key == 'm';
	screen->order = (screen->order + (key == 's')) % CLIENT_ORDERS;
	return true;
}

static void restore(void)
{
	if (!isendwin())
		endwin();
}

/* The handler is reset on entry, so the signal then has its usual effect. */
static void restore_and_die(int signal)
{
	restore(); /* NOLINT(bugprone-signal-handler): nothing runs after it */
	raise(signal);
}

int top_screen(struct session *session, const struct sample_printer *options, uint64_t limit)
{
	static const int crashes[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT };
	struct screen screen = { .physical = options->physical,
				 .columns.regions = options->memory,
				 .count = session->count,
				 .period_ns = session->options.period_ns };
	bool going = true;
	uint64_t taken = 0;
	SCREEN *terminal;

	setlocale(LC_CTYPE, "");
	screen.utf8 = !strcmp(nl_langinfo(CODESET), "UTF-8");
	terminal = newterm(NULL, stdout, stdin);
	if (!terminal)
		return fail(
			EINVAL,
			"cannot draw on a terminal of type '%s'\nSet TERM, or use -l or --format text.",
			getenv("TERM") ?: "");
	atexit(restore);
	for (size_t i = 0; i < ARRAY_SIZE(crashes); i++)
		sigaction(crashes[i],
			  &(struct sigaction){ .sa_handler = restore_and_die,
					       .sa_flags = SA_RESETHAND },
			  NULL);
	cbreak();
	noecho();
	nodelay(stdscr, TRUE);
	keypad(stdscr, TRUE);
	curs_set(0);

	screen.histories = xalloc(screen.count * sizeof(*screen.histories));
	while (going) {
		draw(&screen);
		going = cli_sleep_until(session->due_ns, isatty(STDIN_FILENO) ? STDIN_FILENO : -1);
		for (int key; going && isatty(STDIN_FILENO) && (key = getch()) != ERR;)
			going = take_key(&screen, key);
		if (going && monotonic_ns() >= session->due_ns) {
			going = !limit || taken++ < limit;
			take_sample(&screen, session);
		}
	}
	restore();
	free(screen.histories);
	return 0;
}
