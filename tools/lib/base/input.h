/* SPDX-License-Identifier: MIT */
/* Buffered bytes from a file, a pipe or a device, with nothing held back while waiting. */
#ifndef BASE_INPUT_H
#define BASE_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>

#define INPUT_BUFFER_SIZE ((size_t)256 << 10)
/* Bytes past the end that a parser may touch, so that it can load whole words. */
#define INPUT_SLACK 32

struct input {
	int fd;
	const char *name;

	/* If set, called before each read. It returns false to end the input there. */
	bool (*wait)(void *context, int fd);
	void *wait_context;
	bool stopped;

	/* If set, it stands in for the descriptor. It returns as read() does, or an error. */
	ssize_t (*read)(struct input *input, char *out, size_t size);
	void (*close)(struct input *input); /* or NULL */
	void *state; /* for those two */
	bool is_cut_short; /* by damage that has had its warning */

	char *next; /* the unread bytes */
	char *end;
	uint64_t end_offset;
	char *buffer;
};

/* @path may be "-". Names must outlive the input, which owns the descriptor. */
int input_open(struct input *input, const char *path);
void input_from_fd(struct input *input, int fd, const char *name);
void input_close(struct input *input);

/* No output may replace a file that input_open() has opened, or that has been named here. */
void input_protect(const char *path);
bool input_is_protected(const struct stat *file);

/* Reads until there are @wanted unread bytes, at most half a buffer, or no more. Returns how many. */
ssize_t input_fill(struct input *input, size_t wanted);

/* Returns a new descriptor for all of an input that nothing has consumed; a pipe is spooled. */
int input_seekable(struct input *input);

static inline size_t input_available(const struct input *input)
{
	return input->end - input->next;
}

static inline uint64_t input_offset(const struct input *input)
{
	return input->end_offset - input_available(input);
}

#endif
