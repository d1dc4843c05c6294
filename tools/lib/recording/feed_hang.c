// SPDX-License-Identifier: MIT
/* What a bug report about a hang needs. Both sources are left as they are, for other tools to read. */
#include "recording/feed_hang.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "base/util.h"

/* The log is on the scheduler's clock, which is a little off CLOCK_MONOTONIC. */
#define LOG_SLACK_NS (2 * NS_PER_S)

static void add_error_state(struct recording *recording, const struct gpu *gpu)
{
	int fd = open(path_of("%s/error", gpu_folder(gpu).text).text, O_RDONLY | O_CLOEXEC);
	char bytes[4096];
	ssize_t size;

	if (fd < 0)
		return;
	for (bool is_first = true; (size = read(fd, bytes, sizeof(bytes) - 1)) > 0;
	     is_first = false) {
		bytes[size] = '\0';
		if (is_first && text_after(bytes, "No error state"))
			break;
		recording_add(recording, PART_ERROR_STATE, bytes, size);
	}
	close(fd);
}

/* Each read gives "LEVEL,NUMBER,MICROSECONDS,FLAGS;TEXT", already escaped. */
static void add_kernel_log(struct recording *recording, uint64_t since_ns)
{
	int fd = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	char record[8192], line[1100];
	ssize_t size;

	if (fd < 0)
		return;
	while ((size = read(fd, record, sizeof(record) - 1)) > 0 || (size < 0 && errno == EPIPE)) {
		char text[1024];
		uint64_t time_us;

		record[MAX(size, 0)] = '\0';
		if (sscanf(record, "%*u,%*u,%" SCNu64 "%*[^;];%1023[^\n]", &time_us, text) != 2 ||
		    time_us * NS_PER_US + LOG_SLACK_NS < since_ns ||
		    !(strstr(text, "i915") || strstr(text, "[drm")))
			continue;
		recording_add(recording, PART_KERNEL_LOG, line,
			      snprintf(line, sizeof(line), "[%12.6f] %s\n", (double)time_us / 1e6,
				       text));
	}
	close(fd);
}

void hang_feed_add(struct recording *recording, const struct gpu *gpu, uint64_t since_ns)
{
	add_error_state(recording, gpu);
	add_kernel_log(recording, since_ns);
}
