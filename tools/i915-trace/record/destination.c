// SPDX-License-Identifier: MIT
#include "destination.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../cli.h"
#include "base/error.h"

/* Returns @fd if it is valid. Otherwise creates a file in the next spare directory; sets *@path. */
static int create_spare(struct destination *destination, int fd, char **path)
{
	const char *folders[] = { temp_folder(), "/var/tmp", "/dev/shm" };

	while (fd < 0 && destination->spares_tried < ARRAY_SIZE(folders)) {
		char *spare = xasprintf("%s/i915-trace-%d.rec",
					folders[destination->spares_tried++], getpid());

		fd = cli_create_file(spare, false, destination->owner);
		free(fd < 0 ? spare : *path);
		*path = fd < 0 ? *path : spare;
	}
	return fd;
}

/* Closes @fd and removes its incomplete file, unless @path now names another file. */
static void remove_part(int fd, const char *path)
{
	struct stat written, named;

	if (!fstat(fd, &written) && !lstat(path, &named) && S_ISREG(named.st_mode) &&
	    written.st_dev == named.st_dev && written.st_ino == named.st_ino)
		unlink(path);
	close(fd);
}

void destination_rescue(struct destination *destination)
{
	struct recording *recording = destination->recording;
	int first_fd = recording->fd, first_error = recording->error, fd;
	uint64_t first_bytes = recording->bytes;
	char *path = NULL;

	if (!recording->error || !recording->keeps_saved)
		return;
	while (recording->error && (fd = create_spare(destination, -1, &path)) >= 0) {
		recording_save(recording, fd);
		if (recording->error)
			remove_part(fd, path);
	}

	if (recording->error) {
		recording->fd = first_fd;
		recording->error = first_error;
		recording->bytes = first_bytes;
		free(path);
		return;
	}
	warning("cannot write %s: %s\nIt is saved as %s instead.", destination->path,
		strerror(first_error), path);
	remove_part(first_fd, destination->path);
	free(destination->path);
	destination->path = path;
}

/* If the path has become unusable since the start, save elsewhere rather than lose the recording. */
int destination_save(struct destination *destination)
{
	int fd = cli_create_file(destination->path, destination->force, destination->owner);

	if (fd < 0)
		warning("%s", error_message());
	fd = create_spare(destination, fd, &destination->path);
	if (fd < 0)
		return fd;
	recording_save(destination->recording, fd);
	destination_rescue(destination);
	return 0;
}
