// SPDX-License-Identifier: MIT
#include "model/display/screens.h"

/* Over a longer time, the screen may have been off, or refreshing itself. */
#define REFRESH_VBLANKS_MAX 64

struct screen *screens_get(struct display *display, const struct event *event)
{
	uint32_t number = event_get(event, FIELD(SCREEN));
	unsigned int index = 0;

	while (index < display->screen_count && (display->screens[index]->number != number ||
						 display->screens[index]->device != event->device))
		index++;
	if (index == SCREENS_MAX)
		return NULL;
	if (index == display->screen_count) {
		display->screens[display->screen_count++] = xalloc(sizeof(struct screen));
		*display->screens[index] = (struct screen){ event->device, number, .index = index };
	}
	return display->screens[index];
}

static void add_refresh(struct screen *screen, uint64_t refresh_ns)
{
	uint64_t sorted[RECENT_REFRESHES];
	size_t count;

	screen->refreshes_ns[screen->refresh_count++ % RECENT_REFRESHES] = refresh_ns;
	count = MIN(screen->refresh_count, RECENT_REFRESHES);
	memcpy(sorted, screen->refreshes_ns, sizeof(sorted));
	screen->refresh_ns = nth_smallest(sorted, count, count / 2);
}

void screen_see(struct screen *screen, const struct event *event)
{
	uint32_t vblank = event_get(event, FIELD(VBLANK)), passed = vblank - screen->vblank;
	uint64_t time_ns = event_get(event, FIELD(AT_NS));

	if (screen->vblank_ns && time_ns > screen->vblank_ns && passed &&
	    passed <= REFRESH_VBLANKS_MAX)
		add_refresh(screen, (time_ns - screen->vblank_ns) / passed);
	screen->vblank = vblank;
	screen->vblank_ns = time_ns;
	if (event->id != I915_TRACE_FLIP)
		return;

	if (screen->has_flipped && seqno_before(screen->flip_vblank, vblank))
		screen->idle_vblanks += vblank - screen->flip_vblank - 1;
	screen->has_flipped = true;
	screen->flip_vblank = vblank;
}

void screen_forget(struct screen *screen)
{
	screen->has_flipped = false;
	memset(screen->planes, 0, sizeof(screen->planes));
}
