// SPDX-License-Identifier: MIT
#include "source/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"

void input_from_fd(struct input *input, int fd, const char *name)
{
	char *buffer = xalloc(INPUT_BUFFER_SIZE);

	*input = (struct input){ fd, name, .next = buffer, .end = buffer, .buffer = buffer };
}

int input_open(struct input *input, const char *path)
{
	bool is_stdin = !strcmp(path, "-");
	int fd = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return fail(errno, "cannot open %s: %m", path);
	input_from_fd(input, fd, is_stdin ? "standard input" : path);
	return 0;
}

void input_close(struct input *input)
{
	close(input->fd);
	free(input->buffer);
}

ssize_t input_fill(struct input *input, size_t wanted)
{
	size_t have = input_available(input);

	if (have >= wanted)
		return (ssize_t)have;

	input->next = memmove(input->buffer, input->next, have);
	input->end = input->next + have;

	while (input_available(input) < wanted && !input->stopped) {
		ssize_t got;

		input->stopped = input->wait && !input->wait(input->wait_context, input->fd);
		if (input->stopped)
			break;

		got = read(input->fd, input->end, INPUT_BUFFER_SIZE - input_available(input));
		if (got < 0 && errno == EINTR)
			continue;
		if (got < 0 && errno == ENODEV)
			return fail(errno,
				    "%s: the GPU has been unbound from i915\n"
				    "Run this again when it is back.",
				    input->name);
		if (got < 0)
			return fail(errno, "cannot read %s: %m", input->name);
		if (!got)
			break;
		input->end += got;
		input->end_offset += got;
	}
	return (ssize_t)input_available(input);
}
