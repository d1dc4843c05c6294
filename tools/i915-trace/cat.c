// SPDX-License-Identifier: MIT
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "capture/live.h"
#include "cli.h"
#include "model/process_events.h"
#include "model/source_open.h"
#include "output/events.h"

static const char usage[] =
	"usage: i915-trace cat [FILE|-] [-d DEV] [-e EVENTS] [OPTION]...\n"
	"\n"
	"Prints a GPU's events as they happen, or the events and spans of a capture.\n"
	"\n"
	"  -d, --device DEV     a card number, a device node or a PCI address\n"
	"  -e, --events EVENTS  only these (submit,wait_*), or changes (-object_*)\n"
	"  -f, --format FORMAT  text (the default), classic, json or csv\n"
	"      --process PID|NAME\n"
	"                       only the events of this process and its children; may be repeated\n"
	"      --no-module      use tracefs, the fallback when the module is unavailable\n";

struct cat {
	const char *path;
	const char *device;
	bool without_module;
	struct selection selection;
	struct process_events processes;
	struct live live;
	struct writer writer;
	struct event_printer printer;
	uint64_t interrupted_ns;
	uint64_t last_mask;
	uint64_t lost;
	uint64_t missed;
	bool hid_spans;
};

static bool before_read(void *context, int fd)
{
	struct cat *cat = context;

	writer_flush(&cat->writer);
	if (cat->writer.error)
		return false;

	/* After an interrupt, stop reading a file, but drain a device up to that moment. */
	if (cli_interrupted() && cat->path)
		return false;
	if (cli_interrupted() && !cat->interrupted_ns)
		cat->interrupted_ns = monotonic_ns();
	return cli_wait_readable(fd) || (cli_interrupted() && live_stop(&cat->live));
}

/* A live stream has the default events until our selection takes effect, so filter it too. */
static bool is_shown(struct cat *cat, struct event *event)
{
	uint64_t *mask = &event->value[FIELD(EVENTS)];

	if (event->id == I915_TRACE_LOSS)
		*(event_has(event, FIELD(MISSED)) ? &cat->missed :
						    &cat->lost) += event_get(event, FIELD(LOST));
	else if (cat->processes.choice.count && event->id != I915_TRACE_MASK &&
		 !process_events_passes(&cat->processes, event))
		return false;
	if (event->id != I915_TRACE_MASK)
		return !(cat->selection.off & I915_TRACE_BIT(event->id));

	*mask &= ~(cat->selection.off & I915_TRACE_ALL_EVENTS);
	if (*mask == cat->last_mask)
		return false;
	cat->last_mask = *mask;
	return true;
}

/* Spans are not printed with --process, or when -e lists the only events wanted. */
static void on_batch(void *context, const struct span_batch *batch)
{
	struct cat *cat = context;

	if (!cat->processes.choice.count &&
	    (!(cat->selection.on & I915_TRACE_ALL_EVENTS) || !cat->selection.off))
		cat->hid_spans |= !event_printer_batch(&cat->printer, batch);
}

static void on_detail(void *context, const char *key, const char *value)
{
	struct cat *cat = context;

	lineage_add_detail(&cat->processes.lineage, key, value);
	cat->printer.with_spans |= !strcmp(key, "spans") && !cat->printer.started;
}

static int print_all(struct cat *cat, struct input *input)
{
	struct source *source;
	struct event event;
	int ret;

	input->wait = before_read;
	input->wait_context = cat;
	ret = source_open(input, &source);
	if (ret)
		return input->stopped ? 0 : ret;

	if (isatty(STDERR_FILENO) && (!cat->path || source->simulated))
		warning("%s %s%s", cat->path ? "reading" : "watching", input->name,
			source->simulated ? " (a simulated GPU)" : "");

	source->sink =
		(struct source_sink){ .batch = on_batch, .detail = on_detail, .context = cat };
	while ((ret = source->next(source, &event)) > 0) {
		if (is_shown(cat, &event))
			cat->printer.print(&cat->printer, &event);
		/* A loss record is stamped late, so it may count events from before the interrupt. */
		if (cat->interrupted_ns && event.time_ns > cat->interrupted_ns &&
		    event.id != I915_TRACE_LOSS)
			break;
	}
	event_printer_finish(&cat->printer);
	source->close(source);
	if (ret < 0 || !cat->path)
		return MIN(ret, 0);

	if (input->stopped && cli_interrupted() && lseek(input->fd, 0, SEEK_CUR) > 0)
		return fail(EINTR, "interrupted, so this is only a part of %s", input->name);
	return input->stopped ? 0 :
				process_choice_check(&cat->processes.choice, cat->processes.matched,
						     &cat->processes.seen);
}

static int open_input(struct cat *cat, struct input *input)
{
	static struct gpu gpu;
	int err;

	if (cat->path)
		return input_open(input, cat->path);

	err = gpu_find(cat->device, &gpu) ?:
		      live_open(&cat->live, &gpu, &cat->selection, cat->without_module);
	if (!err)
		input_from_fd(input, cat->live.fd, gpu.address);
	return err;
}

static int parse_arguments(struct cat *cat, int argc, char **argv)
{
	static const struct option options[] = {
		{ "device", required_argument, NULL, 'd' },
		{ "events", required_argument, NULL, 'e' },
		{ "format", required_argument, NULL, 'f' },
		{ "process", required_argument, NULL, 'P' },
		{ "no-module", no_argument, NULL, 'M' },
		{ 0 },
	};
	const char *format = "text";
	int option;

	while ((option = cli_option(argc, argv, "d:e:f:", options)) != -1) {
		if (option == 'd')
			cat->device = optarg;
		else if (option == 'M')
			cat->without_module = true;
		else if (option == 'f')
			format = optarg;
		else if (option == 'P' ? process_choice_add(&cat->processes.choice, optarg) :
					 selection_parse_option(&cat->selection, optarg))
			return -1;
	}

	cat->path = argv[optind];
	if (argc - optind > 1)
		return fail(0, "cat reads one file at a time");
	if (cat->path && cat->device)
		return fail(0, "give a file or -d, not both");
	return event_printer_init(&cat->printer, format, &cat->writer);
}

static void tell_losses(const struct cat *cat)
{
	if (cat->lost)
		warning("%" PRIu64 " events were lost\n"
			"Choose fewer with -e%s.",
			cat->lost, cat->live.helper ? "" : OR_RAISE_RING_SIZE);
	if (cat->missed)
		warning("up to %" PRIu64
			" events were missed, as the kernel skips a kprobe inside another\n"
			"That is rarer with -e -flush,-object_change_domain.",
			cat->missed);
}

static int run(int argc, char **argv)
{
	static struct cat cat = { .last_mask = UINT64_MAX };
	struct input input;
	int err;

	if (parse_arguments(&cat, argc, argv))
		return cli_usage_failure();

	writer_init(&cat.writer, STDOUT_FILENO);
	/* Opening a FIFO blocks, so for a path catch interrupts only after the open. */
	if (!cat.path)
		cli_catch_interrupts();
	err = open_input(&cat, &input);
	if (!err) {
		cli_catch_interrupts();
		err = cli_open_output(&cat.writer, NULL) ?: print_all(&cat, &input);
		input_close(&input);
		live_finish(&cat.live);
	}
	event_printer_free(&cat.printer);
	process_events_free(&cat.processes);

	if (cat.hid_spans)
		warning("this format has no room for the spans\nUse --format text or json.");
	if (event_printer_hides_loss(&cat.printer) || !cat.path)
		tell_losses(&cat);
	return cli_finish_output(&cat.writer, err);
}

const struct command cat_command = { "cat", "print events, live or from a capture", usage, run };
