// SPDX-License-Identifier: MIT
#include "books.h"

#include <err.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xf86drm.h>

#include "gem.h"

#define WORKERS	  5
#define BUFFERS	  24
#define PAGES_MAX 64
#define EXIT_ODDS 100
#define SOCKET_FD 3

enum {
	HANDLE = 1,
	DESCRIPTOR = 2,
	MAPPING = 4
};

enum {
	CREATE,
	EXPORT,
	IMPORT,
	MAP,
	UNMAP,
	CLOSE_HANDLE,
	CLOSE_DESCRIPTOR,
	SEND,
	RECEIVE
};

/* An action is for a worker that holds the buffer in the way that it @needs, and not in the way that it @gives. */
static const struct rule {
	unsigned int needs, gives, takes;
} rules[] = {
	[CREATE] = { 0, HANDLE, 0 },
	[EXPORT] = { HANDLE, DESCRIPTOR, 0 },
	[IMPORT] = { DESCRIPTOR, HANDLE, 0 },
	[MAP] = { HANDLE, MAPPING, 0 },
	[UNMAP] = { MAPPING, 0, MAPPING },
	[CLOSE_HANDLE] = { HANDLE, 0, HANDLE },
	[CLOSE_DESCRIPTOR] = { DESCRIPTOR, 0, DESCRIPTOR },
	[SEND] = { DESCRIPTOR, 0, 0 },
	[RECEIVE] = { 0, DESCRIPTOR, 0 },
};

struct order {
	int action;
	int buffer;
	uint64_t size;
};

static struct worker {
	pid_t pid;
	int socket;
	unsigned int holds[BUFFERS];
} workers[WORKERS];
static uint64_t sizes[BUFFERS];

/* @fd goes with it, unless it is -1. */
static void send_order(int socket, struct order order, int fd)
{
	char control[CMSG_SPACE(sizeof(fd))] __attribute__((aligned(8))) = { 0 };
	struct msghdr message = { .msg_iov = &(struct iovec){ &order, sizeof(order) },
				  .msg_iovlen = 1,
				  .msg_control = control,
				  .msg_controllen = fd < 0 ? 0 : sizeof(control) };
	struct cmsghdr *header = CMSG_FIRSTHDR(&message);

	if (header) {
		*header = (struct cmsghdr){ CMSG_LEN(sizeof(fd)), SOL_SOCKET, SCM_RIGHTS };
		memcpy(CMSG_DATA(header), &fd, sizeof(fd));
	}
	if (sendmsg(socket, &message, 0) < 0)
		err(1, "cannot send an order");
}

/* Returns false if the other end has gone. */
static bool receive_order(int socket, struct order *order, int *fd)
{
	char control[CMSG_SPACE(sizeof(*fd))] __attribute__((aligned(8)));
	struct msghdr message = { .msg_iov = &(struct iovec){ order, sizeof(*order) },
				  .msg_iovlen = 1,
				  .msg_control = control,
				  .msg_controllen = sizeof(control) };

	*fd = -1;
	if (recvmsg(socket, &message, 0) <= 0)
		return false;
	if (CMSG_FIRSTHDR(&message))
		memcpy(fd, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof(*fd));
	return true;
}

static void work(unsigned int card)
{
	static struct held {
		uint32_t handle;
		int fd;
		void *map;
	} all[BUFFERS];
	int gpu = gem_open(card), received;
	struct order order;

	prctl(PR_SET_NAME, "bookkeeper");
	while (receive_order(SOCKET_FD, &order, &received)) {
		struct held *held = &all[order.buffer];

		if (order.action == CREATE)
			held->handle = gem_create(gpu, order.size);
		if (order.action == EXPORT &&
		    drmPrimeHandleToFD(gpu, held->handle, DRM_RDWR, &held->fd))
			err(1, "cannot export a buffer");
		if (order.action == IMPORT && drmPrimeFDToHandle(gpu, held->fd, &held->handle))
			err(1, "cannot import a buffer");
		if (order.action == MAP)
			held->map = gem_map(gpu, held->handle, order.size, I915_MMAP_OFFSET_WB);
		if (order.action == UNMAP)
			munmap(held->map, order.size);
		if (order.action == CLOSE_HANDLE)
			gem_close(gpu, held->handle);
		if (order.action == CLOSE_DESCRIPTOR)
			close(held->fd);
		if (order.action == RECEIVE)
			held->fd = received;
		send_order(SOCKET_FD, order, order.action == SEND ? held->fd : -1);
	}
	_exit(0);
}

static void start(struct worker *worker, unsigned int card)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends))
		err(1, "cannot make a socket");
	*worker = (struct worker){ fork(), .socket = ends[0] };
	if (worker->pid < 0)
		err(1, "cannot start a process");
	if (!worker->pid) {
		dup2(ends[1], SOCKET_FD);
		close_range(SOCKET_FD + 1, ~0u, 0);
		work(card);
	}
	close(ends[1]);
}

static unsigned int holders_of(int buffer)
{
	unsigned int count = 0;

	for (int i = 0; i < WORKERS; i++)
		count += !!workers[i].holds[buffer];
	return count;
}

static bool may(const struct worker *worker, int action, int buffer)
{
	return (worker->holds[buffer] & (rules[action].needs | rules[action].gives)) ==
	       rules[action].needs;
}

/* Returns any descriptor that the worker sends back. */
static int command(struct worker *worker, int action, int buffer, int fd)
{
	struct order order = { action, buffer, sizes[buffer] };

	send_order(worker->socket, order, fd);
	if (!receive_order(worker->socket, &order, &fd))
		errx(1, "a worker has died");
	worker->holds[buffer] = (worker->holds[buffer] | rules[action].gives) &
				~rules[action].takes;
	return fd;
}

/* Returns false if the choice was of something that cannot be done. */
static bool try_step(void)
{
	struct worker *worker = &workers[random() % WORKERS], *other = &workers[random() % WORKERS];
	int buffer = (int)(random() % BUFFERS), action = (int)(random() % RECEIVE), fd;

	if (!may(worker, action, buffer) || (action == CREATE && holders_of(buffer)) ||
	    (action == SEND && !may(other, RECEIVE, buffer)))
		return false;
	if (action == CREATE)
		sizes[buffer] = (1 + random() % PAGES_MAX) * GEM_PAGE_SIZE;
	fd = command(worker, action, buffer, -1);
	if (action == SEND) {
		command(other, RECEIVE, buffer, fd);
		close(fd);
	}
	return true;
}

static void print_books(void)
{
	uint64_t total = 0;

	for (const struct worker *worker = workers; worker < workers + WORKERS; worker++) {
		uint64_t bytes = 0, shared = 0;

		for (int i = 0; i < BUFFERS; i++) {
			bytes += worker->holds[i] ? sizes[i] : 0;
			shared += worker->holds[i] && holders_of(i) > 1 ? sizes[i] : 0;
		}
		if (bytes)
			printf("%d %" PRIu64 " %" PRIu64 "\n", worker->pid, bytes, shared);
	}
	for (int i = 0; i < BUFFERS; i++)
		total += holders_of(i) ? sizes[i] : 0;
	printf("total %" PRIu64 "\n", total);
	fflush(stdout);
}

void books_run(unsigned int card, unsigned int seed, long steps)
{
	srandom(seed);
	for (int i = 0; i < WORKERS; i++)
		start(&workers[i], card);
	while (steps--) {
		struct worker *leaver = random() % EXIT_ODDS ? NULL : &workers[random() % WORKERS];

		if (leaver) {
			close(leaver->socket);
			waitpid(leaver->pid, NULL, 0);
			start(leaver, card);
		}
		while (!try_step())
			;
	}
	print_books();
	pause();
}
