// SPDX-License-Identifier: MIT
#include "flips.h"

#include <drm_fourcc.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#include "base/util.h"
#include "batch.h"

struct screen {
	uint32_t crtc;
	uint32_t buffers[2];
	uint32_t framebuffers[2];
};

static drmModeConnector *find_connector(int fd, const drmModeRes *resources)
{
	for (int i = 0; resources && i < resources->count_connectors; i++) {
		drmModeConnector *connector = drmModeGetConnector(fd, resources->connectors[i]);

		if (connector && connector->count_modes)
			return connector;
		drmModeFreeConnector(connector);
	}
	errx(1, "this GPU has no screen");
}

/* Skylake flips only tiled buffers at once. */
static void add_buffer(int fd, struct screen *screen, int index, const drmModeModeInfo *mode,
		       bool is_tiled)
{
	struct drm_mode_create_dumb dumb = { mode->vdisplay, mode->hdisplay, .bpp = 32 };

	if (drmIoctl(fd, DRM_IOCTL_MODE_CREATE_DUMB, &dumb) ||
	    drmModeAddFB2WithModifiers(fd, dumb.width, dumb.height, DRM_FORMAT_XRGB8888,
				       (uint32_t[4]){ dumb.handle }, (uint32_t[4]){ dumb.pitch },
				       (uint32_t[4]){ 0 },
				       (uint64_t[4]){ is_tiled ? I915_FORMAT_MOD_X_TILED : 0 },
				       &screen->framebuffers[index], DRM_MODE_FB_MODIFIERS))
		err(1, "cannot make a framebuffer");
	screen->buffers[index] = dumb.handle;
}

static struct screen take_screen(int fd, bool is_tiled)
{
	drmModeRes *resources = drmModeGetResources(fd);
	drmModeConnector *connector = find_connector(fd, resources);
	struct screen screen = { .crtc = resources->crtcs[0] };

	for (int i = 0; i < 2; i++)
		add_buffer(fd, &screen, i, connector->modes, is_tiled);
	if (drmModeSetCrtc(fd, screen.crtc, screen.framebuffers[0], 0, 0, &connector->connector_id,
			   1, connector->modes))
		err(1, "cannot switch the screen on; another program may have it");
	drmModeFreeConnector(connector);
	drmModeFreeResources(resources);
	return screen;
}

static uint32_t flip(int fd, const struct screen *screen, long index, bool is_async)
{
	struct drm_event_vblank shown;

	if (drmModePageFlip(fd, screen->crtc, screen->framebuffers[index],
			    DRM_MODE_PAGE_FLIP_EVENT | (is_async ? DRM_MODE_PAGE_FLIP_ASYNC : 0),
			    NULL) ||
	    read(fd, &shown, sizeof(shown)) != sizeof(shown))
		err(1, "cannot flip");
	return shown.sequence;
}

void flips_run(int fd, const struct flips *flips)
{
	struct screen screen = take_screen(fd, flips->is_async);
	uint32_t context = gem_context_create(fd, 0);
	uint32_t *vblanks = xalloc((flips->count + 1) * sizeof(*vblanks));
	struct batch usual, odd;
	uint64_t due_ns = 0;

	batch_init(&usual, fd, gem_engines);
	batch_run_for(&usual, flips->draw_us);
	batch_init(&odd, fd, gem_engines);
	batch_run_for(&odd, flips->odd_draw_us ?: flips->draw_us);
	for (long frame = 1; frame <= flips->count; frame++) {
		bool is_odd = flips->odd_every && !(frame % flips->odd_every);
		uint64_t now_ns = monotonic_ns();

		due_ns = MAX(due_ns, now_ns);
		if (is_odd || due_ns > now_ns)
			usleep((due_ns - now_ns) / NS_PER_US + (is_odd ? flips->odd_sleep_us : 0));
		due_ns += flips->period_us * NS_PER_US;
		batch_submit(is_odd ? &odd : &usual, context, screen.buffers[frame % 2]);
		vblanks[frame] = flip(fd, &screen, frame % 2, flips->is_async);
	}

	/* Printing is slow in a guest, and would make frames late. */
	for (long frame = 1; frame <= flips->count; frame++)
		printf("%ld %ld %u\n", frame, frame % 2, vblanks[frame]);
	free(vblanks);
	batch_free(&usual);
	batch_free(&odd);
	gem_context_destroy(fd, context);
}
