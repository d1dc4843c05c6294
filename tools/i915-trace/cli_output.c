// SPDX-License-Identifier: MIT
/* Where results go. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/chunk.h"
#include "base/error.h"
#include "cli.h"
#include "device/sysfs.h"

static char draft[PATH_MAX + 32];

static bool is_recording(const char *path)
{
	char magic[sizeof(CHUNK_MAGIC)];

	return sysfs_read(path_of("%s", path), magic, sizeof(magic)) && !strcmp(magic, CHUNK_MAGIC);
}

static int check_output(const char *path, const char *input)
{
	struct stat from, to;

	if (stat(path, &to) || !S_ISREG(to.st_mode))
		return 0;
	if (input && !(strcmp(input, "-") ? stat(input, &from) : fstat(STDIN_FILENO, &from)) &&
	    from.st_dev == to.st_dev && from.st_ino == to.st_ino)
		return fail(EINVAL, "%s is the input\nGive another name for the output.", path);
	return is_recording(path) ?
		       fail(EINVAL,
			    "%s is a recording\nGive another name for the output, or remove it.",
			    path) :
		       0;
}

static int open_as(struct writer *writer, const char *path, const char *own_path, int flags)
{
	writer->fd = open(own_path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
	cli_set_output(writer->fd);
	return writer->fd < 0 ? fail(errno, "cannot write %s: %m", path) : 0;
}

int cli_open_output(struct writer *writer, const char *path, const char *input)
{
	if (!path || !strcmp(path, "-"))
		return 0;
	return check_output(path, input) ?: open_as(writer, path, path, O_TRUNC);
}

int cli_open_draft(struct writer *writer, const char *path, const char *input)
{
	struct stat file;

	if (!path || !strcmp(path, "-") || (!lstat(path, &file) && !S_ISREG(file.st_mode)))
		return cli_open_output(writer, path, input);
	snprintf(draft, sizeof(draft), "%s.%d.part", path, getpid());
	return check_output(path, input) ?: open_as(writer, path, draft, O_EXCL);
}

int cli_close_draft(struct writer *writer, const char *path, int err)
{
	if (err)
		writer->next = writer->buffer;
	writer_flush(writer);
	if (!*draft || (!err && !writer->error && !rename(draft, path)))
		return err;
	err = err ?: writer->error ? 0 : fail(errno, "cannot write %s: %m", path);
	unlink(draft);
	return err;
}

int cli_create_file(const char *path, bool force, const struct passwd *owner)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

	if (fd >= 0 && owner && fchown(fd, owner->pw_uid, owner->pw_gid))
		warning("cannot give %s to %s: %m", path, owner->pw_name);
	if (fd < 0 && errno == EEXIST && force)
		fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC | (owner ? O_NOFOLLOW : O_CREAT),
			  0666);
	if (fd < 0)
		return fail(errno, "cannot write %s: %m%s", path,
			    errno == EEXIST ? "\nGive another name with -o, or --force." : "");
	return fd;
}

int cli_check_file(const char *path, bool force, const struct passwd *owner)
{
	int fd = cli_create_file(path, false, NULL);

	if (fd >= 0)
		unlink(path);
	if (fd == -EEXIST && force) {
		fd = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC | (owner ? O_NOFOLLOW : 0));
		if (fd < 0)
			return errno == ENXIO ? 0 : fail(errno, "cannot write %s: %m", path);
	}
	return fd < 0 ? fd : close(fd);
}

int cli_finish_output(struct writer *writer, int err)
{
	writer_flush(writer);
	if (!err && writer->error && writer->error != EPIPE)
		err = fail(writer->error, "cannot write the output: %s", strerror(writer->error));
	return err ? cli_failure() : EXIT_SUCCESS;
}
