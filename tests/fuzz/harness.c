// SPDX-License-Identifier: MIT
#include "harness.h"

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "output/events.h"
#include "output/report.h"
#include "source/reorder.h"

const char *harness_path(const void *data, size_t size)
{
	static char path[32];
	static int fd;

	fd = fd ?: memfd_create("input", 0);
	if (ftruncate(fd, (off_t)size) || pwrite(fd, data, size, 0) != (ssize_t)size)
		err(1, "cannot store the input");
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	return path;
}

void harness_input(struct input *input, const void *data, size_t size)
{
	if (input_open(input, harness_path(data, size)))
		err(1, "cannot open the input");
}

char *harness_string(const void *data, size_t size)
{
	return memcpy(xalloc(size + 1), data, size);
}

struct writer *harness_writer(void)
{
	static struct writer writer;

	writer_init(&writer, writer.fd ?: open("/dev/null", O_WRONLY));
	return &writer;
}

struct job {
	struct source *source;
	struct event_printer printer;
	struct report *report;
};

static struct report *begun(const struct job *job)
{
	if (job->report->start_ns == NO_TIME && job->source->start_ns &&
	    job->source->start_ns != NO_TIME)
		report_begin(job->report, job->source->start_ns);
	return job->report;
}

static void on_batch(void *context, const struct span_batch *batch)
{
	struct job *job = context;

	event_printer_batch(&job->printer, batch);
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

static void read_source(struct job *job, struct writer *writer, bool as_page)
{
	struct picture *picture = (as_page ? report_begin_html : report_begin_perfetto)(job->report,
											writer);
	struct reorder *reorder = reorder_new(job->source);
	const struct event *event;
	int ret;

	job->source->sink = (struct source_sink){ on_batch, on_counter, on_detail, job };
	while ((ret = reorder_next(reorder, &event)) > 0) {
		job->printer.print(&job->printer, event);
		ret = report_add(job->report, event, reorder_ids_seen(reorder, event->device));
		if (ret)
			break;
	}
	ret = ret ?: report_finish(job->report);
	if (!ret) {
		report_print_text(job->report, writer);
		report_print_classic(job->report, writer, true);
	}
	picture->end(picture, ret);
	reorder_free(reorder);
}

void harness_capture(const void *data, size_t size)
{
	static const char *const formats[] = { "text", "classic", "json", "csv", "text" };
	static const struct report_filter everything;
	struct writer *writer = harness_writer();
	struct input input;
	struct job job;

	harness_input(&input, data, size);
	if (!source_open(&input, &job.source)) {
		event_printer_init(&job.printer, formats[size % ARRAY_SIZE(formats)], writer);
		job.report = report_new(&everything);
		read_source(&job, writer, size % 3);
		report_free(job.report);
		event_printer_free(&job.printer);
		job.source->close(job.source);
	}
	input_close(&input);
}
