// SPDX-License-Identifier: MIT
/*
 * Everything that is particular to QEMU. Accesses arrive over the socket of an
 * x-pci-proxy-dev. That device has no MSI without KVM, so an interrupt is sent
 * as the memory write that it is, over the qtest socket.
 */
#include <err.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "gpu.h"

enum proxy_command {
	PROXY_SYNC_SYSMEM,
	PROXY_REPLY,
	PROXY_CONFIG_WRITE,
	PROXY_CONFIG_READ,
	PROXY_BAR_WRITE,
	PROXY_BAR_READ,
	PROXY_SET_IRQFD,
	PROXY_DEVICE_RESET,
};

struct proxy_header {
	int command;
	size_t size;
};

struct proxy_message {
	struct proxy_header header;
	union {
		struct {
			uint32_t offset;
			uint32_t value;
			int size;
		} config;
		struct {
			uint64_t address;
			uint64_t value;
			unsigned int size;
		} bar;
		struct {
			uint64_t start[RAM_REGIONS];
			uint64_t size[RAM_REGIONS];
			uint64_t offset[RAM_REGIONS];
		} ram;
	} body;
	int fds[RAM_REGIONS];
	unsigned int fd_count;
};

static bool receive(int fd, struct proxy_message *message)
{
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(message->fds))];
	struct iovec iov = { &message->header, sizeof(message->header) };
	struct msghdr msg = {
		.msg_iov = &iov,
		.msg_iovlen = 1,
		.msg_control = control,
		.msg_controllen = sizeof(control),
	};
	struct cmsghdr *rights;
	size_t size;

	if (recvmsg(fd, &msg, MSG_WAITALL) != sizeof(message->header))
		return false;

	rights = CMSG_FIRSTHDR(&msg);
	message->fd_count = rights ? (rights->cmsg_len - CMSG_LEN(0)) / sizeof(int) : 0;
	if (rights)
		memcpy(message->fds, CMSG_DATA(rights), message->fd_count * sizeof(int));

	size = message->header.size;
	if (size > sizeof(message->body))
		errx(1, "a %zu-byte message from QEMU: its proxy protocol has changed", size);
	return !size || recv(fd, &message->body, size, MSG_WAITALL) == (ssize_t)size;
}

static void reply(int fd, uint64_t value)
{
	struct {
		struct proxy_header header;
		uint64_t value;
	} message = { { PROXY_REPLY, sizeof(value) }, value };

	send(fd, &message, sizeof(message), MSG_NOSIGNAL);
}

static uint64_t dispatch(struct gpu *gpu, const struct proxy_message *message)
{
	const typeof(message->body) *body = &message->body;

	switch (message->header.command) {
	case PROXY_SYNC_SYSMEM:
		for (unsigned int i = 0; i < RAM_REGIONS; i++)
			memory_set_region(gpu, i, body->ram.start[i], body->ram.size[i],
					  i < message->fd_count ? message->fds[i] : -1,
					  body->ram.offset[i]);
		break;
	case PROXY_CONFIG_READ:
		return pci_config_read(gpu, body->config.offset, body->config.size);
	case PROXY_CONFIG_WRITE:
		pci_config_write(gpu, body->config.offset, body->config.value, body->config.size);
		break;
	case PROXY_BAR_READ:
		return pci_bar_read(gpu, body->bar.address, body->bar.size);
	case PROXY_BAR_WRITE:
		pci_bar_write(gpu, body->bar.address, body->bar.value, body->bar.size);
		break;
	}
	return 0;
}

void *transport_serve(void *arg)
{
	struct proxy_message message = { 0 };
	struct gpu *gpu = arg;

	while (receive(gpu->device_fd, &message)) {
		int command = message.header.command;
		uint64_t value;

		pthread_mutex_lock(&gpu->lock);
		value = dispatch(gpu, &message);
		pthread_mutex_unlock(&gpu->lock);

		for (unsigned int i = 0; i < message.fd_count; i++)
			close(message.fds[i]);
		if (command != PROXY_SYNC_SYSMEM && command != PROXY_SET_IRQFD)
			reply(gpu->device_fd, value);
	}
	return NULL;
}

void transport_send_msi(struct gpu *gpu, uint32_t address, uint16_t data)
{
	char text[4096];
	int length = snprintf(text, sizeof(text), "writel %#x %#x\n", address, data);

	send(gpu->irq_fd, text, length, MSG_NOSIGNAL);
	/* Waiting for the "OK" would deadlock: QEMU may be waiting for us. Drop earlier ones. */
	recv(gpu->irq_fd, text, sizeof(text), MSG_DONTWAIT);
}
