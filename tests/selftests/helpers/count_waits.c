// SPDX-License-Identifier: MIT
/*
 * A library to preload, which counts a program's waits without our module. For each ioctl
 * or poll that can wait for the GPU it appends "PID WAY SLEPT NANOSECONDS" to $COUNT_WAITS.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <i915_drm.h>
#include <linux/sync_file.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

struct moment {
	long long time_ns;
	long sleeps;
};

static int (*real_ioctl)(int fd, unsigned long request, ...);
static int (*real_poll)(struct pollfd *fds, nfds_t count, int timeout);
static int log_fd;

__attribute__((constructor)) static void begin(void)
{
	real_ioctl = dlsym(RTLD_NEXT, "ioctl");
	real_poll = dlsym(RTLD_NEXT, "poll");
	log_fd = open(getenv("COUNT_WAITS") ?: "waits", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC,
		      0644);
}

static struct moment now(void)
{
	struct timespec time;
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	clock_gettime(CLOCK_MONOTONIC, &time);
	return (struct moment){ time.tv_sec * 1000000000ll + time.tv_nsec, usage.ru_nvcsw };
}

static void tell(const char *way, struct moment before)
{
	int saved_errno = errno;
	struct moment after = now();

	dprintf(log_fd, "%d %s %d %lld\n", getpid(), way, after.sleeps > before.sleeps,
		after.time_ns - before.time_ns);
	errno = saved_errno;
}

/* The sizes of these have grown, so go by the number. */
static const char *way_of(unsigned long request)
{
	switch (_IOC_TYPE(request) == DRM_IOCTL_BASE ? _IOC_NR(request) : 0) {
	case _IOC_NR(DRM_IOCTL_SYNCOBJ_WAIT):
	case _IOC_NR(DRM_IOCTL_SYNCOBJ_TIMELINE_WAIT):
		return "syncobj";
	case _IOC_NR(DRM_IOCTL_I915_GEM_WAIT):
	case _IOC_NR(DRM_IOCTL_I915_GEM_SET_DOMAIN):
		return "gem";
	default:
		return NULL;
	}
}

int ioctl(int fd, unsigned long request, ...)
{
	struct moment before = now();
	va_list arguments;
	int ret;

	va_start(arguments, request);
	ret = real_ioctl(fd, request, va_arg(arguments, void *));
	va_end(arguments);
	if (way_of(request))
		tell(way_of(request), before);
	return ret;
}

int counted_poll(struct pollfd *fds, nfds_t nfds, int timeout) __asm__("poll");

/* Under its own name, the compiler would believe that @fds is only written. */
int counted_poll(struct pollfd *fds, nfds_t nfds, int timeout)
{
	struct sync_file_info info = { 0 };
	int is_fence = nfds == 1 && !real_ioctl(fds->fd, SYNC_IOC_FILE_INFO, &info);
	struct moment before = now();
	int ret = real_poll(fds, nfds, timeout);

	if (is_fence)
		tell("sync_file", before);
	return ret;
}
