// SPDX-License-Identifier: MIT
#include "harness.h"

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "analysis/report_read.h"
#include "model/source_open.h"
#include "output/events.h"
#include "output/report.h"
#include "output/tracks.h"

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

static void on_batch(void *printer, const struct span_batch *batch)
{
	event_printer_batch(printer, batch);
}

static void print_events(struct source *source, size_t choice)
{
	static const char *const formats[] = { "text", "classic", "json", "csv", "text" };
	struct event_printer printer;
	struct event event;

	event_printer_init(&printer, formats[choice % ARRAY_SIZE(formats)], harness_writer());
	source->sink = (struct source_sink){ .batch = on_batch, .context = &printer };
	while (source->next(source, &event) > 0)
		printer.print(&printer, &event);
	event_printer_free(&printer);
}

static void print_report(struct source *source, size_t choice)
{
	static const struct report_filter everything;
	struct report *report = report_new(&everything);
	struct writer *writer = harness_writer();
	struct picture *picture = (choice % 3 ? report_begin_html : report_begin_perfetto)(report,
											   writer);
	int err = report_read(report, source, false, &picture->is_full);

	if (!err) {
		report_print_text(report->figures, writer);
		report_print_classic(report->figures, writer, true);
	}
	picture->end(picture, err);
	report_free(report);
}

static void read_with(void (*print)(struct source *, size_t), const void *data, size_t size)
{
	struct source *source;
	struct input input;

	harness_input(&input, data, size);
	if (!source_open(&input, &source)) {
		print(source, size);
		source->close(source);
	}
	input_close(&input);
}

void harness_capture(const void *data, size_t size)
{
	read_with(print_events, data, size);
	read_with(print_report, data, size);
}
