// SPDX-License-Identifier: MIT
#include "output/writer.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

char four_digits[10000][4];

__attribute__((constructor)) static void fill_four_digits(void)
{
	for (unsigned int value = 0; value < ARRAY_SIZE(four_digits); value++)
		for (unsigned int rest = value, i = 4; i--; rest /= 10)
			four_digits[value][i] = (char)('0' + rest % 10);
}

void writer_init(struct writer *writer, int fd)
{
	writer->fd = fd;
	writer->error = 0;
	writer->next = writer->buffer;
}

void writer_flush(struct writer *writer)
{
	for (const char *from = writer->buffer; from < writer->next && !writer->error;) {
		ssize_t written = write(writer->fd, from, writer->next - from);

		if (written >= 0)
			from += written;
		else if (errno == EAGAIN)
			poll(&(struct pollfd){ writer->fd, POLLOUT, 0 }, 1, -1);
		else if (errno != EINTR)
			writer->error = errno;
	}
	writer->next = writer->buffer;
}

void writer_printf(struct writer *writer, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(writer->next, WRITER_LINE_MAX, format, args);
	va_end(args);
	writer_commit(writer, writer->next + strlen(writer->next));
}

void writer_write(struct writer *writer, const char *bytes, size_t size)
{
	while (size) {
		size_t part = size < WRITER_LINE_MAX ? size : WRITER_LINE_MAX;

		writer_commit(writer, mempcpy(writer->next, bytes, part));
		bytes += part;
		size -= part;
	}
}
