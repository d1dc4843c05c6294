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
#include <sys/stat.h>
#include <sys/wait.h>
#include <trace-cmd.h>
#include <unistd.h>

#include "base/error.h"
#include "source/source.h"
#include "source/tep_record.h"
#include "source/tracepoint.h"

#define INSTANCES_MAX	 64
#define CPU_SECONDS	 10
#define BYTES_PER_SECOND (256 << 10)

struct message {
	struct event event;
	char comm[32];
};

struct trace_dat {
	struct source source;
	const char *name;
	pid_t child;
	FILE *pipe;
	bool has_events;
	struct message message;
};

static void send_event(FILE *out, struct message *message)
{
	snprintf(message->comm, sizeof(message->comm), "%s", message->event.comm ?: "");
	if (!fwrite(message, sizeof(*message), 1, out))
		_exit(EXIT_FAILURE);
}

static int on_record(struct tracecmd_input *handle, struct tep_record *record, int cpu, void *out)
{
	struct tep_handle *tep = tracecmd_get_tep(handle);
	struct tep_event *type = tep_find_event_by_record(tep, record);
	struct message message = { 0 };

	(void)cpu;
	if (record->missed_events) {
		event_make_loss(&message.event, record->ts, record->missed_events);
		send_event(out, &message);
	}

	/* Every record's type is described in the file, unless one of the two is damaged. */
	if (!type)
		_exit(EXIT_FAILURE);
	if (tep_record_event(type, record, &message.event))
		send_event(out, &message);
	return 0;
}

__attribute__((noreturn)) static void read_in_child(int fd, int pipe_fd)
{
	struct tracecmd_input *handles[INSTANCES_MAX];
	int quiet = open("/dev/null", O_WRONLY), count = 1;
	FILE *out = fdopen(pipe_fd, "w");
	struct stat file;
	rlim_t seconds;

	if (!out || fstat(fd, &file) || lseek(fd, 0, SEEK_SET))
		_exit(EXIT_FAILURE);
	seconds = CPU_SECONDS + file.st_size / BYTES_PER_SECOND;
	setrlimit(RLIMIT_CPU, &(struct rlimit){ seconds, seconds });
	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
	signal(SIGSEGV,
	       SIG_DFL); /* the library's crashes are expected, so no handler need tell of them */
	dup2(quiet, STDOUT_FILENO);
	dup2(quiet, STDERR_FILENO);

	handles[0] = tracecmd_open_fd(fd, TRACECMD_FL_LOAD_NO_PLUGINS);
	if (!handles[0])
		_exit(EXIT_FAILURE);
	for (; count <= tracecmd_buffer_instances(handles[0]); count++) {
		if (count == INSTANCES_MAX)
			_exit(EXIT_FAILURE);
		handles[count] = tracecmd_buffer_instance_handle(handles[0], count - 1);
		if (!handles[count])
			_exit(EXIT_FAILURE);
	}
	_exit(tracecmd_iterate_events_multi(handles, count, on_record, out) < 0 || fflush(out));
}

static int trace_dat_next(struct source *source, struct event *event)
{
	struct trace_dat *dat = container_of(source, struct trace_dat, source);
	int status = 0;

	if (fread(&dat->message, sizeof(dat->message), 1, dat->pipe)) {
		*event = dat->message.event;
		event->comm = *dat->message.comm ? dat->message.comm : NULL;
		dat->has_events |= event->id != I915_TRACE_LOSS;
		return 1;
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

static void trace_dat_close(struct source *source)
{
	struct trace_dat *dat = container_of(source, struct trace_dat, source);

	fclose(dat->pipe);
	if (dat->child) {
		kill(dat->child, SIGKILL);
		waitpid(dat->child, NULL, 0);
	}
	free(dat);
}

int trace_dat_open(struct input *input, struct source **source)
{
	int fd = input_seekable(input), ends[2], err = 0;
	struct trace_dat *dat;
	pid_t child;

	if (fd < 0)
		return fd;
	if (pipe2(ends, O_CLOEXEC)) {
		err = fail(errno, "cannot make a pipe: %m");
		goto out;
	}

	child = fork();
	if (!child) {
		close(ends[0]);
		read_in_child(fd, ends[1]);
	}
	if (child < 0) {
		err = fail(errno, "cannot start a process to read %s: %m", input->name);
		close(ends[0]);
	} else {
		dat = xalloc(sizeof(*dat));
		*dat = (struct trace_dat){
			.source = { trace_dat_next, trace_dat_close, .kind = "trace.dat" },
			.name = input->name,
			.child = child,
			.pipe = fdopen(ends[0], "r"),
		};
		*source = &dat->source;
	}
	close(ends[1]);
out:
	close(fd);
	return err;
}
