// SPDX-License-Identifier: MIT
#include "kernel_log.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <syslog.h>
#include <unistd.h>

#define HARMLESS "loading out-of-tree module taints kernel"

unsigned int kernel_log_check(uint64_t *next, FILE *out, const char *prefix)
{
	int fd = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	unsigned int complaints = 0;
	uint64_t first = *next;
	char record[8192];
	regex_t harmless;
	ssize_t size;

	/* Without root it may not be read, and then every test is skipped. */
	if (fd < 0 && geteuid())
		return 0;
	if (fd < 0)
		err(1, "cannot read the kernel's log");
	if (regcomp(&harmless, getenv("I915_TRACE_HARMLESS_LOG") ?: HARMLESS,
		    REG_EXTENDED | REG_NOSUB))
		errx(1, "I915_TRACE_HARMLESS_LOG is not an extended regular expression");

	/* A test that provokes complaints judges them itself, and clears them with dmesg. */
	if (first != KERNEL_LOG_END)
		lseek(fd, 0, SEEK_DATA);

	while ((size = read(fd, record, sizeof(record) - 1)) > 0 || (size && errno == EPIPE)) {
		char *field, *text;
		long priority;

		if (size < 0)
			continue;
		record[size] = '\0';
		record[strcspn(record, "\n")] = '\0';
		priority = strtol(record, &field, 10);
		*next = strtoull(field + 1, NULL, 10) + 1;
		text = strchrnul(record, ';');
		if (*next > first && LOG_PRI(priority) <= LOG_WARNING && *text &&
		    regexec(&harmless, text + 1, 0, NULL, 0)) {
			fprintf(out, "%sthe kernel logged: %s\n", prefix, text + 1);
			complaints++;
		}
	}
	regfree(&harmless);
	close(fd);
	return complaints;
}
