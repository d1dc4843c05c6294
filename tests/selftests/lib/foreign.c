// SPDX-License-Identifier: MIT
#include "foreign.h"

#include <fcntl.h>
#include <linux/dma-buf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "../../simgpu/workload/fences.h"
#include "ktap.h"

#define CARDS_MAX 16

/* libdrm has no header for vgem. */
#define VGEM_ATTACH DRM_IOWR(DRM_COMMAND_BASE + 1, uint32_t[4]) /* handle, flags, id */
#define VGEM_SIGNAL DRM_IOW(DRM_COMMAND_BASE + 2, uint32_t[2]) /* id */
#define VGEM_WRITE  1

static int open_vgem(void)
{
	for (int card = 0; card < CARDS_MAX; card++) {
		char path[32], name[8] = "";
		int fd;

		snprintf(path, sizeof(path), DRM_DIR_NAME "/card%d", card);
		fd = open(path, O_RDWR);
		if (fd < 0)
			continue;
		drmIoctl(fd, DRM_IOCTL_VERSION,
			 &(struct drm_version){ .name_len = sizeof(name) - 1, .name = name });
		if (!strcmp(name, "vgem"))
			return fd;
		close(fd);
	}
	return -1;
}

struct foreign foreign_create(void)
{
	struct drm_mode_create_dumb buffer = { .height = 1, .width = 1, .bpp = 32 };
	struct dma_buf_export_sync_file export = { .flags = DMA_BUF_SYNC_RW };
	uint32_t attach[4] = { 0, VGEM_WRITE };
	int fd = open_vgem(), dma_buf;

	/* NOLINTNEXTLINE(cert-env33-c) */
	if (fd < 0 && getenv("I915_TRACE_GUEST") && !system("modprobe vgem"))
		fd = open_vgem();
	if (fd < 0)
		ktap_skip("this needs the vgem module");
	EXPECT(!drmIoctl(fd, DRM_IOCTL_MODE_CREATE_DUMB, &buffer));
	dma_buf = dma_buf_export(fd, buffer.handle);
	attach[0] = buffer.handle;
	EXPECT(!drmIoctl(fd, VGEM_ATTACH, attach));
	EXPECT(!drmIoctl(dma_buf, DMA_BUF_IOCTL_EXPORT_SYNC_FILE, &export));
	close(dma_buf);
	return (struct foreign){ fd, attach[2], export.fd };
}

void foreign_signal(const struct foreign *foreign)
{
	EXPECT(!drmIoctl(foreign->fd, VGEM_SIGNAL, (uint32_t[2]){ foreign->id }));
}
