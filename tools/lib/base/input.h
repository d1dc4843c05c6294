/* SPDX-License-Identifier: MIT */
/* Buffered input from a file, pipe or device. It never waits for more bytes than were asked for. */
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
	/* Optional. An interrupt also ends a pipe's writer, so the input's own end may come first. */
	bool (*was_interrupted)(void);

	/* If set, replaces read() on @fd. Returns a size, 0 at the end, or an error. */
	ssize_t (*read)(struct input *input, char *out, size_t size);
	void (*close)(struct input *input); /* optional */
	void *state; /* private to @read and @close */
	bool is_cut_short; /* damage ended the input early; a warning was printed */

	char *next; /* the unread bytes */
	char *end;
	uint64_t end_offset;
	char *buffer;
};

/* @path may be "-". The path or name must outlive the input. The input owns the descriptor. */
int input_open(struct input *input, const char *path);
void input_from_fd(struct input *input, int fd, const char *name);
void input_close(struct input *input);

/* Marks a file that no output may overwrite. input_open() marks every file that it opens. */
void input_protect(const char *path);
bool input_is_protected(const struct stat *file);

/* Buffers @wanted bytes (half a buffer at most), or fewer at the end. Returns the bytes available. */
ssize_t input_fill(struct input *input, size_t wanted);

/* Returns a new, seekable descriptor; a pipe is copied to a file. Call before consuming any input. */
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
