// SPDX-License-Identifier: MIT
#include "device/cgroup.h"

#include <fcntl.h>
#include <mntent.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/text.h"
#include "device/container.h"
#include "device/proc.h"
#include "device/sysfs.h"

/* The type of a file handle whose content is a cgroup's id. */
#define FILEID_KERNFS 0xfe
#define REMEMBERED    256

void cgroup_path_of_process(uint32_t pid, char path[CGROUP_PATH_SIZE])
{
	char text[4096] = "\n", *found;

	sysfs_read(path_of("%s/proc/%u/cgroup", sysfs_root(), pid), text + 1, sizeof(text) - 1);
	found = strchr(strstr(text, "\n0::") ?: text, '/');
	snprintf(path, CGROUP_PATH_SIZE, "%.*s", found ? (int)strcspn(found, "\n") : 0,
		 found ?: "");
}

/* Returns "" if cgroup2 is not mounted. */
static const char *mount_point(void)
{
	static struct path found;
	FILE *mounts = *found.text ? NULL : setmntent("/proc/self/mounts", "re");

	for (const struct mntent *mount; mounts && !*found.text && (mount = getmntent(mounts));)
		if (!strcmp(mount->mnt_type, "cgroup2"))
			found = path_of("%s", mount->mnt_dir);
	if (mounts)
		endmntent(mounts);
	return found.text;
}

uint64_t cgroup_id_of_process(uint32_t pid)
{
	char path[CGROUP_PATH_SIZE];
	struct stat folder;

	cgroup_path_of_process(pid, path);
	return *path && *mount_point() &&
			       !stat(path_of("%s%s", mount_point(), path).text, &folder) ?
		       folder.st_ino :
		       0;
}

/* systemd writes a hyphen in a name as \x2d. */
static void unescape(char *name)
{
	unsigned int byte;

	for (char *at = name; (at = strstr(at, "\\x")); at++) {
		if (strspn(at + 2, "0123456789abcdef") >= 2 && sscanf(at + 2, "%2x", &byte) == 1 &&
		    byte) {
			*at = (char)byte;
			memmove(at + 1, at + 4, strlen(at + 4) + 1);
		}
	}
}

/* From the innermost unit of systemd's on or, with none, the last part alone. */
static const char *unit_of(const char *path)
{
	const char *unit = NULL;

	for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
		const char *dot = memrchr(slash, '.', strcspn(slash + 1, "/") + 1);

		if (dot && (text_after(dot, ".service") || text_after(dot, ".scope")))
			unit = slash + 1;
	}
	return unit ?: *basename(path) ? basename(path) : path;
}

struct cgroup_label cgroup_label_of_path(const char *path)
{
	static struct cgroup_label remembered[REMEMBERED];
	struct cgroup_label *label = &remembered[hash_text(path) % REMEMBERED];

	if (strcmp(label->path, path) != 0) {
		snprintf(label->path, sizeof(label->path), "%s", path);
		if (!container_name(path, label->name, sizeof(label->name)))
			snprintf(label->name, sizeof(label->name), "%s", unit_of(path));
		unescape(label->name);
	}
	return *label;
}

static int open_by_id(uint64_t id)
{
	struct file_handle *handle = xalloc(sizeof(*handle) + sizeof(id));
	int mount = open(mount_point(), O_RDONLY | O_CLOEXEC), fd;

	handle->handle_bytes = sizeof(id);
	handle->handle_type = FILEID_KERNFS;
	memcpy(handle->f_handle, &id, sizeof(id));
	fd = mount < 0 ? -1 : open_by_handle_at(mount, handle, O_PATH | O_CLOEXEC);
	if (mount >= 0)
		close(mount);
	free(handle);
	return fd;
}

struct cgroup_label cgroup_label_of_id(uint64_t id, uint32_t pid)
{
	char path[CGROUP_PATH_SIZE] = "";
	struct path target = { "" };
	int fd = id ? open_by_id(id) : -1;
	const char *rest;

	if (fd >= 0 &&
	    readlink(path_of("/proc/self/fd/%d", fd).text, target.text, sizeof(target.text) - 1) >
		    0 &&
	    (rest = text_after(target.text, mount_point())))
		snprintf(path, sizeof(path), "%s", *rest ? rest : "/");
	else if (proc_has_kernel_pids())
		cgroup_path_of_process(pid, path);
	if (fd >= 0)
		close(fd);
	return cgroup_label_of_path(path);
}
