// SPDX-License-Identifier: MIT
/*
 * Spans arrive through named pipes, because each process that uses Mesa would truncate a file. Mesa
 * and libi915span have a pipe each, so that their lines never mix.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "recording/feeds.h"

#define PIPE_BYTES (1 << 20)
#define READS_MAX  64
#define BATCH_END  "ELAPSED: "

static int open_pipe(struct span_pipe *pipe, const char *folder, const char *name,
		     const struct passwd *user)
{
	pipe->path = xasprintf("%s/%s", folder, name);
	/* Open for writing too, so that there is no EOF between one writer and the next. */
	pipe->fd = mkfifo(pipe->path, 0600) ? -1 :
					      open(pipe->path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
	if (pipe->fd < 0 || (user && fchown(pipe->fd, user->pw_uid, user->pw_gid)))
		return fail(errno, "cannot make %s: %m\nSet TMPDIR to another folder.", pipe->path);
	fcntl(pipe->fd, F_SETPIPE_SZ, PIPE_BYTES);
	return 0;
}

static void set_variables(const struct span_feed *feed)
{
	const char *traces = getenv("I915_GPU_TRACES") ?: "";

	setenv("MESA_GPU_TRACES", "print", true);
	setenv("MESA_GPU_TRACEFILE", feed->pipes[0].path, true);

	/* Mesa 22.3 and older. */
	setenv("GPU_TRACE", "1", true);
	setenv("GPU_TRACE_FORMAT", "txt", true);
	setenv("GPU_TRACEFILE", feed->pipes[0].path, true);

	setenv("I915_GPU_TRACES", strstr(traces, "markers") ? "print,markers" : "print", true);
	setenv("I915_GPU_TRACEFILE", feed->pipes[1].path, true);
}

int span_feed_open(struct span_feed *feed, const struct passwd *user)
{
	int err;

	snprintf(feed->folder, sizeof(feed->folder), "%s/i915-trace.XXXXXX", temp_folder());
	if (!mkdtemp(feed->folder) || chmod(feed->folder, 0711))
		return fail(errno, "cannot make %s: %m\nSet TMPDIR to another folder.",
			    feed->folder);

	err = open_pipe(&feed->pipes[0], feed->folder, "mesa", user) ?:
		      open_pipe(&feed->pipes[1], feed->folder, "spans", user);
	if (!err)
		set_variables(feed);
	return err;
}

/* A chunk has whole lines, so that it can be read without the one before. */
static void pass_lines(struct span_feed *feed, struct span_pipe *pipe)
{
	const char *last = memrchr(pipe->text, '\n', pipe->size);
	size_t size = last			       ? (size_t)(last + 1 - pipe->text) :
		      pipe->size == sizeof(pipe->text) ? pipe->size :
							 0;

	if (feed->recording) {
		for (const char *at = pipe->text;
		     (at = memmem(at, pipe->text + size - at, BATCH_END, strlen(BATCH_END))); at++)
			feed->batches++;
		recording_add(feed->recording, pipe == feed->pipes ? PART_MESA : PART_SPANS,
			      pipe->text, size);
	}
	pipe->size -= size;
	memmove(pipe->text, pipe->text + size, pipe->size);
}

void span_feed_read(struct span_feed *feed)
{
	for (struct span_pipe *pipe = feed->pipes; pipe < feed->pipes + ARRAY_SIZE(feed->pipes);
	     pipe++) {
		for (int reads = 0; pipe->path && reads < READS_MAX; reads++) {
			ssize_t size = read(pipe->fd, pipe->text + pipe->size,
					    sizeof(pipe->text) - pipe->size);

			if (size <= 0)
				break;
			pipe->size += size;
			pass_lines(feed, pipe);
		}
	}
}

/* A process that outlives the command would get SIGPIPE, so fork a child to drain the pipe. */
static void close_pipe(const struct span_pipe *pipe)
{
	int fd = open(pipe->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	char unwanted[4096];

	unlink(pipe->path);
	close(pipe->fd);
	if (fd >= 0 && read(fd, unwanted, sizeof(unwanted)) && !fork()) {
		setsid();
		dup2(fd, STDIN_FILENO);
		close_range(STDOUT_FILENO, ~0u, 0);
		fcntl(STDIN_FILENO, F_SETFL, 0);
		while (read(STDIN_FILENO, unwanted, sizeof(unwanted)) > 0)
			;
		_exit(EXIT_SUCCESS);
	}
	if (fd >= 0)
		close(fd);
}

void span_feed_close(struct span_feed *feed)
{
	for (struct span_pipe *pipe = feed->pipes;
	     pipe < feed->pipes + ARRAY_SIZE(feed->pipes) && pipe->path; pipe++) {
		if (pipe->fd >= 0)
			close_pipe(pipe);
		free(pipe->path);
	}
	if (*feed->folder)
		rmdir(feed->folder);
}
