// SPDX-License-Identifier: MIT
#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"

#define PAGE_BYTES ((size_t)4096)

static struct file_id {
	dev_t device;
	ino_t inode;
} * opened;
static size_t opened_count;

bool input_is_protected(const struct stat *file)
{
	for (size_t i = 0; i < opened_count; i++)
		if (opened[i].device == file->st_dev && opened[i].inode == file->st_ino)
			return true;
	return false;
}

void input_protect(const char *path)
{
	struct stat file;

	if ((strcmp(path, "-") ? stat(path, &file) : fstat(STDIN_FILENO, &file)) ||
	    !S_ISREG(file.st_mode) || input_is_protected(&file))
		return;
	opened = xappend(opened, opened_count, sizeof(*opened));
	opened[opened_count++] = (struct file_id){ file.st_dev, file.st_ino };
}

void input_from_fd(struct input *input, int fd, const char *name)
{
	char *buffer = xalloc(PAGE_BYTES + INPUT_BUFFER_SIZE + INPUT_SLACK);

	*input = (struct input){ fd, name, .next = buffer, .end = buffer, .buffer = buffer };
}

int input_open(struct input *input, const char *path)
{
	bool is_stdin = !strcmp(path, "-");
	int fd = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return fail(errno, "cannot open %s: %m", path);
	input_protect(path);
	input_from_fd(input, fd, is_stdin ? "standard input" : path);
	return 0;
}

void input_close(struct input *input)
{
	if (input->close)
		input->close(input);
	if (input->fd >= 0)
		close(input->fd);
	free(input->buffer);
}

static ssize_t read_descriptor(struct input *input, char *out, size_t size)
{
	ssize_t got;

	do {
		input->stopped = input->wait && !input->wait(input->wait_context, input->fd);
		got = input->stopped ? 0 : read(input->fd, out, size);
	} while (got < 0 && errno == EINTR);

	if (got < 0 && errno == ENODEV)
		return fail(
			errno,
			"%s: the GPU has been unbound from its driver\nRun this again when it is back.",
			input->name);
	return got < 0 ? fail(errno, "cannot read %s: %m", input->name) : got;
}

ssize_t input_fill(struct input *input, size_t wanted)
{
	size_t have = input_available(input);

	if (have >= wanted)
		return (ssize_t)have;

	/* The kernel copies fastest to a page boundary. Records stay aligned to 8 bytes. */
	input->next =
		memmove(input->buffer + (-((uintptr_t)input->buffer + have) & (PAGE_BYTES - 8)),
			input->next, have);
	input->end = input->next + have;

	while (input_available(input) < wanted && !input->stopped) {
		ssize_t got = (input->read ?: read_descriptor)(
			input, input->end,
			(INPUT_BUFFER_SIZE - input_available(input)) & ~(PAGE_BYTES - 1));

		if (got < 0)
			return got;
		if (!got)
			break;
		input->end += got;
		input->end_offset += got;
	}
	return (ssize_t)input_available(input);
}

int input_seekable(struct input *input)
{
	const char *folder = temp_folder();
	ssize_t have;
	int fd;

	if (!input->read && lseek(input->fd, 0, SEEK_CUR) == (off_t)input->end_offset)
		return dup(input->fd);

	fd = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
	while (fd >= 0 && (have = input_fill(input, 1)) > 0) {
		ssize_t written = write(fd, input->next, have);

		if (written < 0)
			break;
		input->next += written;
	}
	if (fd >= 0 && !have)
		return fd;

	if (fd < 0 || have > 0)
		have = fail(errno,
			    "cannot keep a copy of %s in %s: %m\nSet TMPDIR, or give a file.",
			    input->name, folder);
	if (fd >= 0)
		close(fd);
	return (int)have;
}
