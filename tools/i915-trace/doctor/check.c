// SPDX-License-Identifier: MIT
#include "check.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../child.h"
#include "../cli.h"
#include "../record/recorder.h"
#include "base/error.h"
#include "base/phrase.h"
#include "check/comparisons.h"
#include "device/module.h"
#include "device/proc.h"
#include "output/events.h"

/* This is shared with the process that runs the trial. */
struct job {
	const struct gpu *gpu;
	bool without_module;
	struct trial trial;
	char failure[512];
};

static int run_trial(void *context)
{
	struct job *job = context;
	int err = trial_run(&job->trial, job->gpu, job->without_module, cli_interrupted);

	snprintf(job->failure, sizeof(job->failure), "%s", err ? error_message() : "");
	return !!err;
}

static int record_trial(struct job *job, const char *path)
{
	const struct record_options options = {
		.output = path,
		.force = true,
		.selection.on = I915_TRACE_ALL_EVENTS | EVENT_BIT(PROMPT_COMPLETION),
		.without_module = job->without_module,
		.command = (char *[]){ "doctor --check", NULL },
		.job = &(struct child_job){ run_trial, job },
	};
	int ret = record(&options, job->gpu);

	if (cli_interrupted())
		return fail(EINTR, "interrupted, so nothing was compared");
	return ret > 0 ? fail(EIO, "%s",
			      *job->failure ? job->failure : "the check's client was killed") :
			 ret;
}

static struct phrase phrase_of(double value, enum unit unit)
{
	if (!(value >= 0))
		return phrase_unknown;
	return unit == UNIT_NS	  ? phrase_duration((uint64_t)value) :
	       unit == UNIT_BYTES ? phrase_bytes((uint64_t)value) :
				    phrase_count((uint64_t)value);
}

static void print_row(struct writer *writer, const struct comparison *row)
{
	if (row->excuse) {
		writer_printf(writer, "--   %-22s not checked: %s\n", row->what, row->excuse);
		return;
	}
	writer_printf(writer, "%-4s %-22s %9s %9s  %s", comparison_agrees(row) ? "ok" : "FAIL",
		      row->what, phrase_of(row->ours, row->unit).text,
		      phrase_of(row->theirs, row->unit).text, row->source);
	if (row->bound == AT_MOST)
		writer_printf(writer, ", at most %.0f%%", 100 + 100 * row->tolerance);
	else if (row->bound == AT_LEAST)
		writer_printf(writer, ", at least %.0f%%", 100 - 100 * row->tolerance);
	else if (row->tolerance)
		writer_printf(writer, ", within %.0f%%", 100 * row->tolerance);
	writer_put(writer, "\n");
}

static int print_comparisons(struct writer *writer, const struct comparisons *all,
			     const struct gpu *gpu)
{
	int made = 0, failed = 0;

	writer_printf(writer, "\n%-27s %9s %9s  which is from\n",
		      all->is_from_module ? "Through the module" : "Through tracefs", "ours",
		      "other");
	for (const struct comparison *row = all->rows; row < all->rows + all->count; row++) {
		print_row(writer, row);
		made += !row->excuse;
		failed += !row->excuse && !comparison_agrees(row);
	}
	writer_printf(writer, "\n%d of %d comparisons agree%s.\n", made - failed, made,
		      gpu->simulated ? ", on a SIMULATED GPU" : "");
	if (failed && all->lost_events)
		writer_printf(
			writer,
			"%s events were lost, which may be why. Try again with less running.\n",
			phrase_count(all->lost_events).text);
	if (failed)
		writer_put(
			writer,
			"Do not trust the figures marked FAIL. For a bug report, save this with -o FILE.\n");
	return failed;
}

static void save_event(void *printer, const struct event *event)
{
	((struct event_printer *)printer)->print(printer, event);
}

static int compare(const struct job *job, const char *path, struct writer *writer,
		   struct writer *saved)
{
	struct comparisons comparisons = { 0 };
	struct event_printer printer;
	int failed = comparisons_make(&comparisons, &job->trial, path) ?:
			     print_comparisons(writer, &comparisons, job->gpu);

	if (failed < 0 || !saved)
		return failed;
	print_comparisons(saved, &comparisons, job->gpu);
	writer_put(saved, "\nThe check's own events, by i915-trace " VERSION ":\n");
	event_printer_init(&printer, "text", saved);
	comparisons = (struct comparisons){ .on_own_event = save_event, .context = &printer };
	failed = comparisons_make(&comparisons, &job->trial, path) ?: failed;
	event_printer_free(&printer);
	return failed;
}

/* The recording has other programs' names, so it is never in a file that could outlast us. */
static int check_in_memory(struct job *job, struct writer *writer, struct writer *saved)
{
	int fd = memfd_create("recording", MFD_CLOEXEC), ret;
	struct path path = path_of("/proc/self/fd/%d", fd);

	if (fd < 0)
		return fail(errno, "cannot make a file in memory: %m");
	ret = record_trial(job, path.text) ?: compare(job, path.text, writer, saved);
	close(fd);
	return ret;
}

int doctor_check(const struct health *health, bool without_module, struct writer *writer,
		 struct writer *saved)
{
	struct job *job;
	int ret;

	if (!health->has_gpu || !health->user.is_root)
		return fail(EPERM, "--check needs %s",
			    health->has_gpu ? "root\nRun this again with sudo." : "an Intel GPU");
	if (!proc_has_kernel_pids())
		return fail(EINVAL,
			    "--check cannot tell its own events in a container\nRun it outside.");
	job = mmap(NULL, sizeof(*job), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (job == MAP_FAILED)
		return fail(errno, "cannot share memory: %m");

	job->gpu = &health->gpu;
	job->without_module = without_module;
	cli_catch_interrupts();
	ret = check_in_memory(job, writer, saved);
	munmap(job, sizeof(*job));
	if (!health->module_is_loaded)
		module_unload();
	return ret;
}
