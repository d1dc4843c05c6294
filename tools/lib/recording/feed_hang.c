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

/* The log has a clock of its own, so its lines are chosen by their place and not by their time. */
void hang_feed_open(struct hang_feed *feed)
{
	feed->log_fd = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	lseek(feed->log_fd, 0, SEEK_END);
}

void hang_feed_close(struct hang_feed *feed)
{
	if (feed->log_fd >= 0)
		close(feed->log_fd);
}

/* The driver keeps its first state until that is cleared, so one that we have met is of another hang. */
static void add_error_state(struct hang_feed *feed, struct recording *recording,
			    const struct gpu *gpu)
{
	const char *file = gpu_driver(gpu) == DRIVER_XE ? "device/devcoredump/data" : "error";
	int fd = open(path_of("%s/%s", gpu_folder(gpu).text, file).text, O_RDONLY | O_CLOEXEC);
	char bytes[4096];
	ssize_t size;

	if (fd < 0)
		return;
	for (bool is_first = true; (size = read(fd, bytes, sizeof(bytes) - 1)) > 0;
	     is_first = false) {
		bytes[size] = '\0';
		if (is_first && (text_after(bytes, "No error state") ||
				 chunk_check(bytes, size) == feed->state_check))
			break;
		if (is_first)
			feed->state_check = chunk_check(bytes, size);
		recording_add(recording, PART_ERROR_STATE, bytes, size);
	}
	close(fd);
}

/* Each read gives "LEVEL,NUMBER,MICROSECONDS,FLAGS;TEXT", already escaped. */
static void add_kernel_log(struct recording *recording, int fd)
{
	char record[8192], line[1100];
	ssize_t size;

	if (fd < 0)
		return;
	while ((size = read(fd, record, sizeof(record) - 1)) > 0 || (size < 0 && errno == EPIPE)) {
		char text[1024];
		uint64_t time_us;

		record[MAX(size, 0)] = '\0';
		if (sscanf(record, "%*u,%*u,%" SCNu64 "%*[^;];%1023[^\n]", &time_us, text) != 2 ||
		    !(strstr(text, "i915") || strstr(text, "[drm")))
			continue;
		recording_add(recording, PART_KERNEL_LOG, line,
			      snprintf(line, sizeof(line), "[%12.6f] %s\n", (double)time_us / 1e6,
				       text));
	}
}

void hang_feed_add(struct hang_feed *feed, struct recording *recording, const struct gpu *gpu)
{
	add_error_state(feed, recording, gpu);
	add_kernel_log(recording, feed->log_fd);
}
