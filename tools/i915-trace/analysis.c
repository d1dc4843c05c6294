// SPDX-License-Identifier: MIT
#include "analysis.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/error.h"
#include "source/ahead.h"
#include "source/reorder.h"

struct reading_job {
	struct report *report;
	struct input input;
	struct source *source;
	struct picture *picture;
};

/* An interrupt ends the input, so that a live stream can be piped in. */
static bool before_read(void *context, int fd)
{
	(void)context;
	return !cli_interrupted() && cli_wait_readable(fd);
}

/* Events wait in the window that orders them, so what is no event may be the first to come. */
static struct report *begun(const struct reading_job *job)
{
	job->report->simulated = job->source->simulated;
	if (job->report->start_ns == NO_TIME && job->source->start_ns &&
	    job->source->start_ns != NO_TIME)
		report_begin(job->report, job->source->start_ns);
	return job->report;
}

static void on_batch(void *context, const struct span_batch *batch)
{
	const struct reading_job *job = context;

	report_add_batch(begun(job), batch, !job->source->start_ns);
}

static void on_counter(void *job, const struct counter_point *point)
{
	report_add_counter(begun(job), point);
}

static void on_detail(void *job, const char *key, const char *value)
{
	report_add_detail(begun(job), key, value);
}

static bool is_file(const struct input *input)
{
	struct stat file;

	return !fstat(input->fd, &file) && S_ISREG(file.st_mode);
}

static int read_all(struct reading_job *job)
{
	struct source *source = job->source,
		      *ahead = source->is_text && is_file(&job->input) ? ahead_open(source) : NULL;
	struct reorder *reorder = reorder_new(ahead ?: source);
	struct report *report = job->report;
	const struct event *event;
	int ret;

	source->sink = (struct source_sink){ on_batch, on_counter, on_detail, job };
	while ((ret = reorder_next(reorder, &event)) > 0) {
		if (!ahead)
			report->simulated = source->simulated;
		ret = report_add(report, event, reorder_ids_seen(reorder, event->device));
		if (ret || (job->picture && job->picture->is_full))
			break;
	}
	if (ahead)
		ahead->close(ahead);

	report->kind = source->kind;
	report->damaged_lines = source->damaged_lines;
	report->damaged_places = source->damaged_places;
	report->is_cut_short = source->is_cut_short;
	report->unpaired_marks = source->unpaired_marks;
	report->late_events = reorder_late(reorder);
	reorder_free(reorder);
	source->close(source);

	ret = ret ?: report_finish(report);
	if (!ret && cli_interrupted())
		warning("interrupted: this covers what had been read");
	return ret;
}

static int open_capture(struct reading_job *job, const char *path)
{
	int err = input_open(&job->input, path);

	if (err)
		return err;
	cli_catch_interrupts();
	job->input.wait = before_read;
	err = source_open(&job->input, &job->source);
	if (err)
		input_close(&job->input);
	return err;
}

int analyse(struct report *report, const char *path)
{
	struct reading_job job = { .report = report };
	int err = open_capture(&job, path);

	if (!err) {
		err = read_all(&job);
		input_close(&job.input);
	}
	return err;
}

int analyse_to_picture(struct report *report, const char *path,
		       struct picture *(*begin)(struct report *report, struct writer *writer),
		       struct writer *writer, const char *output)
{
	struct reading_job job = { .report = report };
	int err = open_capture(&job, path);

	if (err)
		return err;
	err = cli_open_draft(writer, output, path);
	if (err) {
		job.source->close(job.source);
	} else {
		job.picture = begin(report, writer);
		err = read_all(&job);
		err = job.picture->end(job.picture, err) ?: err;
		err = cli_close_draft(writer, output, err);
	}
	input_close(&job.input);
	return err;
}
