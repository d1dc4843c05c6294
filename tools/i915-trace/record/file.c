// SPDX-License-Identifier: MIT
#include "file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"

int file_create(const char *path, bool force, const struct passwd *owner)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

	if (fd >= 0 && owner && fchown(fd, owner->pw_uid, owner->pw_gid))
		warning("cannot give %s to %s: %m", path, owner->pw_name);
	if (fd < 0 && errno == EEXIST && force)
		fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC | (owner ? O_NOFOLLOW : 0));
	if (fd < 0)
		return fail(errno, "cannot write %s: %m%s", path,
			    errno == EEXIST ? "\nGive another name with -o, or --force." : "");
	return fd;
}

int file_check(const char *path, bool force, const struct passwd *owner)
{
	int fd = file_create(path, false, NULL);

	if (fd >= 0)
		unlink(path);
	if (fd == -EEXIST && force) {
		fd = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC | (owner ? O_NOFOLLOW : 0));
		if (fd < 0)
			return errno == ENXIO ? 0 : fail(errno, "cannot write %s: %m", path);
	}
	return fd < 0 ? fd : close(fd);
}

void file_describe(struct recording *recording, const struct record_options *options,
		   const struct gpu *gpu)
{
	char text[1024] = "";
	time_t now = time(NULL);
	struct utsname system;

	for (char **word = options->command; word && *word; word++)
		TEXT_APPEND(text, "%s%s", word == options->command ? "" : " ", *word);
	if (options->command)
		recording_add_detail(recording, "command", text);

	uname(&system);
	strftime(text, sizeof(text), "%FT%TZ", gmtime(&now));
	recording_add_detail(recording, "started", text);
	recording_add_detail(recording, "recorder", "i915-trace " VERSION);
	recording_add_detail(recording, "kernel", system.release);
	recording_add_detail(recording, "card", path_of("%u", gpu->card).text);
	recording_add_detail(recording, "address", gpu->address);
	recording_add_detail(recording, "pci_id",
			     path_of("%04x:%04x", gpu->vendor_id, gpu->device_id).text);
	recording_add_detail(recording, "gpu", gpu->simulated ? "simulated" : "hardware");
	if (options->with_spans)
		recording_add_detail(recording, "spans", "yes");
}
