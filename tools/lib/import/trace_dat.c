// SPDX-License-Identifier: MIT
/*
 * trace.dat, through libtracecmd. That library crashes or spins on some damaged
 * files, so a child process does all the reading, and sends us events.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <trace-cmd.h>
#include <unistd.h>

#include "base/error.h"
#include "import/duplicates.h"
#include "import/import.h"
#include "import/tep_record.h"
#include "import/trace_dat_options.h"
#include "import/tracepoint.h"
#include "import/xe_jobs.h"

#define CPU_SECONDS	 10
#define BYTES_PER_SECOND (256 << 10)

struct message {
	struct event event;
	struct xe_step step;
	char comm[32];
	unsigned int buffer;
	char clock[DAT_CLOCK_SIZE];
};

struct trace_dat {
	struct source source;
	const char *name;
	pid_t child;
	FILE *pipe;
	bool has_events;
	char clock[DAT_CLOCK_SIZE]; /* of the events so far */
	struct dat_options options;
	struct duplicates duplicates;
	struct xe_jobs xe;
	struct message message;
};

struct child {
	FILE *out;
	struct tracecmd_input *handles[DAT_BUFFERS_MAX];
	const char *clocks[DAT_BUFFERS_MAX];
	struct trace_seq fields;
};

static void send_event(FILE *out, struct message *message)
{
	snprintf(message->comm, sizeof(message->comm), "%s", message->event.comm ?: "");
	if (!fwrite(message, sizeof(*message), 1, out))
		_exit(EXIT_FAILURE);
}

static int on_record(struct tracecmd_input *handle, struct tep_record *record, int cpu,
		     void *context)
{
	struct tep_handle *tep = tracecmd_get_tep(handle);
	struct tep_event *type = tep_find_event_by_record(tep, record);
	struct message message = { 0 };
	struct child *child = context;

	(void)cpu;
	while (child->handles[message.buffer] != handle)
		message.buffer++;
	snprintf(message.clock, sizeof(message.clock), "%s", child->clocks[message.buffer]);

	/* A record of an undescribed type means that the file is damaged. */
	if (!type)
		_exit(EXIT_FAILURE);
	if (record->missed_events) {
		event_make_loss(&message.event, record->ts, record->missed_events);
		send_event(child->out, &message);
	}
	if (tep_record_event(type, record, &message.event) ||
	    tep_record_step(type, record, &child->fields, &message.event, &message.step))
		send_event(child->out, &message);
	return 0;
}

__attribute__((noreturn)) static void read_in_child(int fd, int pipe_fd,
						    const struct dat_options *options)
{
	struct child child = { fdopen(pipe_fd, "w"), .clocks = { dat_options_clock(options, "") } };
	struct tracecmd_input **handles = child.handles;
	int quiet = open("/dev/null", O_WRONLY), count = 1;
	struct stat file;
	rlim_t seconds;

	if (!child.out || fstat(fd, &file) || lseek(fd, 0, SEEK_SET))
		_exit(EXIT_FAILURE);
	seconds = CPU_SECONDS + file.st_size / BYTES_PER_SECOND;
	setrlimit(RLIMIT_CPU, &(struct rlimit){ seconds, seconds });
	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
	signal(SIGSEGV, SIG_DFL); /* crashes in libtracecmd are expected; do not report them */
	dup2(quiet, STDOUT_FILENO);
	dup2(quiet, STDERR_FILENO);

	trace_seq_init(&child.fields);
	handles[0] = tracecmd_open_fd(fd, TRACECMD_FL_LOAD_NO_PLUGINS);
	if (!handles[0])
		_exit(EXIT_FAILURE);
	for (; count <= tracecmd_buffer_instances(handles[0]); count++) {
		if (count == DAT_BUFFERS_MAX)
			_exit(EXIT_FAILURE);
		child.clocks[count] = dat_options_clock(
			options, tracecmd_buffer_instance_name(handles[0], count - 1));
		handles[count] = tracecmd_buffer_instance_handle(handles[0], count - 1);
		if (!handles[count])
			_exit(EXIT_FAILURE);
	}
	_exit(tracecmd_iterate_events_multi(handles, count, on_record, &child) < 0 ||
	      fflush(child.out));
}

/* Called only for events that we import, so the clocks of other buffers do not matter. */
static int check_clock(struct trace_dat *dat, const char *clock)
{
	if (!strcmp(clock, dat->clock) || !*clock)
		return 0;
	if (!dat_options_counts_ns(&dat->options, clock))
		return fail(EINVAL,
			    "%s is on the clock %s, which does not count nanoseconds\n"
			    "Record again with: trace-cmd record -C mono",
			    dat->name, clock);
	if (*dat->clock)
		return fail(EINVAL,
			    "%s has i915 events in buffers on two clocks, %s and %s\n"
			    "Record again with one buffer, or give each the same -C.",
			    dat->name, dat->clock, clock);
	memcpy(dat->clock, clock, sizeof(dat->clock));
	return 0;
}

/* Returns 1 if the message is an event to be used, 0 if not, or an error. */
static int take_message(struct trace_dat *dat, struct event *event, struct xe_step *step)
{
	const struct message *message = &dat->message;

	*event = message->event;
	event->comm = *message->comm ? message->comm : NULL;
	if (event->id == I915_TRACE_LOSS)
		return 1;
	if (message->step.kind >= XE_STEP_QUEUED && !dat->xe.state)
		return 0;

	*step = message->step;
	dat->has_events = true;
	return check_clock(dat, message->clock) ?:
		       step->kind || !duplicates_is_copy(&dat->duplicates, event, message->buffer);
}

static int read_next(struct source *source, struct event *event, struct xe_step *step)
{
	struct trace_dat *dat = container_of(source, struct trace_dat, source);
	int status = 0;

	while (fread(&dat->message, sizeof(dat->message), 1, dat->pipe)) {
		int ret = take_message(dat, event, step);

		if (ret)
			return ret;
	}

	/* An interrupt breaks the read while the child still writes. */
	if (ferror(dat->pipe))
		return 0;
	if (dat->child)
		waitpid(dat->child, &status, 0);
	dat->child = 0;
	if (status)
		return fail(
			EINVAL,
			"%s is a trace.dat that is damaged or cut short\n"
			"Copy it again, or see what \"trace-cmd report\" can save of it, and give that.",
			dat->name);
	return dat->has_events ? 0 :
				 fail(ENODATA, "%s has no i915 events\n" HOW_TO_TRACE, dat->name);
}

static int trace_dat_next(struct source *source, struct event *event)
{
	return xe_jobs_next(&container_of(source, struct trace_dat, source)->xe, source, event);
}

static void trace_dat_close(struct source *source)
{
	struct trace_dat *dat = container_of(source, struct trace_dat, source);

	xe_jobs_free(&dat->xe);
	fclose(dat->pipe);
	if (dat->child) {
		kill(dat->child, SIGKILL);
		waitpid(dat->child, NULL, 0);
	}
	free(dat);
}

/* Replaces @fd with a copy whose option at @offset has an unknown id, which libtracecmd skips. */
static int without_option(int fd, off_t offset, const char *name)
{
	int copy = open(temp_folder(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600), err = 0;
	const uint16_t unknown = UINT16_MAX;
	ssize_t sent = copy < 0 ? -1 : 1;

	for (off_t at = 0; sent > 0;)
		sent = sendfile(copy, fd, &at, INT32_MAX);
	if (sent || pwrite(copy, &unknown, sizeof(unknown), offset) < 0)
		err = fail(
			errno,
			"%s has an option of gpuvis's, and a copy without it cannot be made in %s: %m\nSet TMPDIR.",
			name, temp_folder());
	else
		dup3(copy, fd, O_CLOEXEC);
	if (copy >= 0)
		close(copy);
	return err;
}

int trace_dat_open(struct input *input, struct source **source)
{
	int fd = input_seekable(input), ends[2], err = 0;
	struct dat_options options;
	struct trace_dat *dat;
	pid_t child;

	if (fd < 0)
		return fd;
	dat_options_read(&options, fd);
	if (options.thread_groups_offset)
		err = without_option(fd, options.thread_groups_offset, input->name);
	if (!err && pipe2(ends, O_CLOEXEC))
		err = fail(errno, "cannot make a pipe: %m");
	if (err)
		goto out;

	child = fork();
	if (!child) {
		close(ends[0]);
		read_in_child(fd, ends[1], &options);
	}
	if (child < 0) {
		err = fail(errno, "cannot start a process to read %s: %m", input->name);
		close(ends[0]);
	} else {
		dat = xalloc(sizeof(*dat));
		*dat = (struct trace_dat){
			.source = { trace_dat_next, trace_dat_close, .kind = "trace.dat",
				    .is_imported = true },
			.xe.read = read_next,
			.name = input->name,
			.child = child,
			.options = options,
			.pipe = fdopen(ends[0], "r"),
		};
		*source = &dat->source;
	}
	close(ends[1]);
out:
	close(fd);
	return err;
}
