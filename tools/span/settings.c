// SPDX-License-Identifier: MIT
#include "settings.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define SEPARATORS ", \t"

static unsigned int traces;

void complain(const char *format, ...)
{
	char message[512];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	fprintf(stderr, "libi915span: %s\n", message);
}

/* Moves *@word past @length characters to the next word of a list, and returns its length. */
static size_t next_word(const char **word, size_t length)
{
	*word += length;
	*word += strspn(*word, SEPARATORS);
	return strcspn(*word, SEPARATORS);
}

static bool is_word(const char *word, size_t length, const char *wanted)
{
	return length == strlen(wanted) && !memcmp(word, wanted, length);
}

static void read_traces(void)
{
	static const char *const names[] = { "print", "print_json", "markers", "perfetto" };
	const char *word = getenv("I915_GPU_TRACES") ?: "";

	for (size_t length = 0, bit; (length = next_word(&word, length));) {
		for (bit = 0; bit < ARRAY_SIZE(names) && !is_word(word, length, names[bit]);)
			bit++;
		if (bit < ARRAY_SIZE(names))
			traces |= 1u << bit;
		else
			complain(
				"I915_GPU_TRACES has no '%.*s'. There are: print, print_json, markers, perfetto",
				(int)length, word);
	}

	if ((traces & TRACE_PRINT) && (traces & TRACE_PRINT_JSON)) {
		complain(
			"print and print_json exclude each other, so this is JSON. Give I915_GPU_TRACES one.");
		traces &= ~TRACE_PRINT;
	}
}

unsigned int settings_traces(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, read_traces);
	return traces;
}

static bool is_chosen(const char *name, bool on)
{
	const char *word = getenv("I915_GPU_TRACEPOINT") ?: "";

	for (size_t length = 0; (length = next_word(&word, length));) {
		bool sign = *word == '+' || *word == '-';

		if (is_word(word + sign, length - sign, name) ||
		    is_word(word + sign, length - sign, "all"))
			on = *word != '-';
	}
	return on;
}

/* No lock is needed: racing threads all store the same value. */
bool settings_is_on(struct i915_span_tracepoint *tracepoint)
{
	int state = __atomic_load_n(&tracepoint->state, __ATOMIC_RELAXED);

	if (state == I915_SPAN_ON || state == I915_SPAN_OFF) {
		state = settings_traces() && is_chosen(tracepoint->name, state == I915_SPAN_ON);
		__atomic_store_n(&tracepoint->state, state, __ATOMIC_RELAXED);
	}
	return state;
}

/* Returns -1, with errno EWOULDBLOCK, if another process is printing to the file. */
static int claim(const char *path)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
	struct stat file;

	if (fd < 0 || fstat(fd, &file) || !S_ISREG(file.st_mode))
		return fd;
	if ((!flock(fd, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK) && !ftruncate(fd, 0))
		return fd;
	close(fd);
	return -1;
}

static int open_output(const char *path, const char *otherwise)
{
	char own[PATH_MAX + 16];
	int fd = claim(path);

	if (fd < 0 && errno == EWOULDBLOCK) {
		snprintf(own, sizeof(own), "%s.%d", path, getpid());
		complain("another process is printing to %s, so this one uses %s", path, own);
		fd = claim(own);
	}
	if (fd < 0)
		complain("cannot write %s: %m. %s", path, otherwise);
	return fd;
}

static const char *trace_file(void)
{
	const char *path = secure_getenv("I915_GPU_TRACEFILE");

	return path && *path ? path : NULL;
}

int settings_open_print(void)
{
	int fd;

	if (!(settings_traces() & TRACE_PRINTS))
		return -1;
	fd = trace_file() ?
		     open_output(trace_file(), "Using standard output, not I915_GPU_TRACEFILE.") :
		     -1;
	return fd < 0 ? STDOUT_FILENO : fd;
}

/* A setuid program must not create a file where its caller chooses, even the current directory. */
int settings_open_perfetto(void)
{
	char path[PATH_MAX];

	if (!(settings_traces() & TRACE_PERFETTO) || getauxval(AT_SECURE))
		return -1;
	if (trace_file())
		snprintf(path, sizeof(path), "%s%s", trace_file(),
			 settings_traces() & TRACE_PRINTS ? ".pftrace" : "");
	else
		snprintf(path, sizeof(path), "i915-span-%d.pftrace", getpid());
	return open_output(path, "Set I915_GPU_TRACEFILE to somewhere else.");
}
