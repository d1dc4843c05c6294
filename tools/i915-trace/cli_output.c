// SPDX-License-Identifier: MIT
/* Opens output files without overwriting inputs, recordings or another recorder's file. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "cli.h"
#include "device/sysfs.h"
#include "recording/chunk.h"

static char draft[PATH_MAX + 32];
static char target[PATH_MAX]; /* what the draft will replace */

static bool is_recording(const char *path)
{
	char magic[sizeof(CHUNK_MAGIC)];

	return sysfs_read(path_of("%s", path), magic, sizeof(magic)) && !strcmp(magic, CHUNK_MAGIC);
}

static int check_not_input(const char *name, const struct stat *file)
{
	return input_is_protected(file) ?
		       fail(EINVAL, "%s is the input\nGive another name for the output.", name) :
		       0;
}

static int check_output(const char *path)
{
	struct stat file;

	if (stat(path, &file) || !S_ISREG(file.st_mode))
		return 0;
	if (check_not_input(path, &file))
		return -EINVAL;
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

int cli_open_output(struct writer *writer, const char *path)
{
	struct stat file;

	if (path && strcmp(path, "-") != 0)
		return check_output(path) ?: open_as(writer, path, path, O_TRUNC);
	return fstat(STDOUT_FILENO, &file) ? 0 : check_not_input("standard output", &file);
}

int cli_open_draft(struct writer *writer, const char *path)
{
	struct stat file;
	bool exists = path && !stat(path, &file);
	int err;

	/* /dev/stdout may resolve to a file that the shell has open, so do not rename over it. */
	if (!path || !strcmp(path, "-") || text_after(path, "/dev/std") ||
	    text_after(path, "/dev/fd/") || text_after(path, "/proc/") ||
	    (exists && (!S_ISREG(file.st_mode) || access(path, W_OK))))
		return cli_open_output(writer, path);
	if (check_output(path))
		return -EINVAL;

	if (!realpath(path, target))
		snprintf(target, sizeof(target), "%s", path);
	snprintf(draft, sizeof(draft), "%s.%d.part", target, getpid());
	err = open_as(writer, path, draft, O_EXCL);
	if (!err && exists)
		fchmod(writer->fd, file.st_mode & ACCESSPERMS);
	if (!err)
		return 0;
	/* The file may be writable even though its directory is not. */
	*draft = '\0';
	return exists && err == -EACCES ? cli_open_output(writer, path) : err;
}

int cli_close_draft(struct writer *writer, const char *path, int err)
{
	if (err)
		writer->next = writer->buffer;
	writer_flush(writer);
	if (!*draft || (!err && !writer->error && !rename(draft, target)))
		return err;
	err = err ?: writer->error ? 0 : fail(errno, "cannot write %s: %m", path);
	unlink(draft);
	return err;
}

static int refuse_busy(const char *path)
{
	return fail(EBUSY,
		    "another recorder is using %s\nGive another name with -o, or stop that one.",
		    path);
}

/* Opens and locks an existing file, without truncating it. */
static int open_existing(const char *path, bool force, const struct passwd *owner, int flags)
{
	struct stat file;
	bool is_there = !stat(path, &file);
	int fd;

	if (is_there && S_ISDIR(file.st_mode))
		return fail(EISDIR, "cannot write %s: it is a folder\nGive -o the name of a file.",
			    path);
	if (is_there && check_not_input(path, &file))
		return -EINVAL;
	if (!force)
		return fail(EEXIST, "cannot write %s: %s\nGive another name with -o, or --force.",
			    path, strerror(EEXIST));

	fd = open(path, O_WRONLY | O_CLOEXEC | flags | (owner ? O_NOFOLLOW : O_CREAT), 0666);
	if (fd < 0)
		return fail(errno, "cannot write %s: %s", path,
			    errno == ELOOP && owner ?
				    "it is a link, and under sudo none is followed" :
				    strerror(errno));
	if (is_there && S_ISREG(file.st_mode) && flock(fd, LOCK_EX | LOCK_NB) &&
	    errno == EWOULDBLOCK) {
		close(fd);
		return refuse_busy(path);
	}
	return fd;
}

int cli_create_file(const char *path, bool force, const struct passwd *owner)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), err;

	if (fd >= 0) {
		flock(fd, LOCK_EX | LOCK_NB);
		if (owner && fchown(fd, owner->pw_uid, owner->pw_gid))
			warning("cannot give %s to %s: %m", path, owner->pw_name);
		return fd;
	}
	if (errno != EEXIST && errno != EISDIR)
		return fail(errno, "cannot write %s: %m", path);

	fd = open_existing(path, force, owner, 0);
	if (fd < 0 || !ftruncate(fd, 0) || errno == EINVAL) /* a pipe or a device */
		return fd;
	err = fail(errno, "cannot write %s: %m", path);
	close(fd);
	return err;
}

/*
 * A flight recorder creates no file until it saves, so reserve the name by locking one byte of its
 * directory until we exit. A directory accepts only read locks.
 */
int cli_hold_name(const char *path)
{
	struct path folder = path_of("%s", path), name = folder;
	struct flock lock = { F_RDLCK, SEEK_SET, (off_t)(hash_text(basename(name.text)) >> 2),
			      .l_len = 1 };
	int fd = open(dirname(folder.text), O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0 || fcntl(fd, F_OFD_SETLK, &lock))
		return 0;
	lock.l_type = F_WRLCK;
	return !fcntl(fd, F_OFD_GETLK, &lock) && lock.l_type != F_UNLCK ? refuse_busy(path) : 0;
}

int cli_claim_file(const char *path, bool force, const struct passwd *owner)
{
	struct stat file;
	int fd = !stat(path, &file) && !S_ISREG(file.st_mode) ? 0 : cli_hold_name(path);

	fd = fd ?: cli_create_file(path, false, NULL);
	if (fd >= 0)
		unlink(path);
	if (fd == -EEXIST && force)
		fd = open_existing(path, force, owner, O_NONBLOCK);
	if (fd == -ENXIO) /* a pipe that has no reader yet */
		return 0;
	return fd < 0 ? fd : close(fd);
}

int cli_finish_output(struct writer *writer, int err)
{
	writer_flush(writer);
	if (!err && writer->error && writer->error != EPIPE)
		err = fail(writer->error, "cannot write the output: %s", strerror(writer->error));
	return err ? cli_failure() : EXIT_SUCCESS;
}
