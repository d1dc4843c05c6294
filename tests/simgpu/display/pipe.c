// SPDX-License-Identifier: MIT
/* The pipe: a beam that sweeps the mode's lines 60 times a second, and planes that latch at its vblanks. */
#include <time.h>

#include "display.h"

#define FRAME_NS (1000000000 / 60)
/* By this many lines, the register is behind the beam on HDMI. */
#define SCANLINE_LAG(gpu) ((gpu)->model->generation == &xe2 ? 1 : 2)

#define DFSM_NO_PIPE_A	    BIT(30)
#define PIPE_IMR	    0x44404
#define PIPE_IER	    0x4440c
#define IRQ_VBLANK	    BIT(0)
#define IRQ_FLIP_DONE(p)    BIT(3 + (p))
#define TRANS_VTOTAL	    0x6000c
#define TRANS_VBLANK	    0x60010
#define LINES(field)	    (((field)&0xffff) + 1)
#define PIPE_SCANLINE	    0x70000
#define PIPE_CONF	    0x70008
#define PIPE_FRAME_COUNT    0x70040
#define PLANES		    3
#define PLANE_STRIDE	    0x100
#define PLANE_CTL(p)	    (0x70180 + PLANE_STRIDE * (p))
#define PLANE_ENABLE	    BIT(31)
#define PLANE_FLIPS_AT_ONCE BIT(9)
#define PLANE_SURF(p)	    (0x7019c + PLANE_STRIDE * (p))
#define PLANE_SURFLIVE(p)   (0x701ac + PLANE_STRIDE * (p))

void display_power_on(struct gpu *gpu)
{
	*gpu_reg(gpu, DFSM) &= ~DFSM_NO_PIPE_A;
	ports_power_on(gpu);
}

bool display_is_interrupting(struct gpu *gpu)
{
	return gpu->display.exists && (*gpu_reg(gpu, DE_PIPE_IIR(0)) & *gpu_reg(gpu, PIPE_IER));
}

static void interrupt(struct gpu *gpu, uint32_t cause)
{
	*gpu_reg(gpu, DE_PIPE_IIR(0)) |= cause & ~*gpu_reg(gpu, PIPE_IMR);
	irq_update(gpu);
}

static void latch(struct gpu *gpu, unsigned int plane, uint64_t time_ns)
{
	uint32_t surface = *gpu_reg(gpu, PLANE_SURFLIVE(plane)) = *gpu_reg(gpu, PLANE_SURF(plane));

	gpu->display.armed_planes &= ~BIT(plane);
	if (*gpu_reg(gpu, PLANE_CTL(plane)) & PLANE_ENABLE)
		log_flip(gpu, time_ns, plane, surface, *gpu_reg(gpu, PIPE_FRAME_COUNT));
	interrupt(gpu, IRQ_FLIP_DONE(plane));
}

/* Whoever looks first brings the pipe up to date, so its registers agree even if its thread is late. */
static uint64_t catch_up(struct gpu *gpu)
{
	struct display *display = &gpu->display;
	uint64_t now_ns = clock_ns();

	while (display->next_vblank_ns && display->next_vblank_ns <= now_ns) {
		++*gpu_reg(gpu, PIPE_FRAME_COUNT);
		while (display->armed_planes)
			latch(gpu, __builtin_ctz(display->armed_planes), display->next_vblank_ns);
		interrupt(gpu, IRQ_VBLANK);
		display->next_vblank_ns += FRAME_NS;
	}
	return now_ns;
}

static uint32_t scanline(struct gpu *gpu)
{
	uint64_t now_ns = catch_up(gpu), next_ns = gpu->display.next_vblank_ns;
	uint64_t lines = LINES(*gpu_reg(gpu, TRANS_VTOTAL) >> 16);
	uint64_t swept = (now_ns + FRAME_NS - next_ns) * lines / FRAME_NS;

	if (!next_ns)
		return 0;
	return (LINES(*gpu_reg(gpu, TRANS_VBLANK)) + swept + lines - SCANLINE_LAG(gpu)) % lines;
}

bool display_read(struct gpu *gpu, uint32_t offset, uint32_t *value)
{
	if (offset == PIPE_SCANLINE) {
		*value = scanline(gpu);
	} else if (offset == PIPE_FRAME_COUNT) {
		catch_up(gpu);
		*value = *gpu_reg(gpu, offset);
	}
	return offset == PIPE_SCANLINE || offset == PIPE_FRAME_COUNT;
}

/* The beam starts at the top. */
static void configure(struct gpu *gpu, uint32_t value)
{
	struct display *display = &gpu->display;
	uint64_t lines = LINES(*gpu_reg(gpu, TRANS_VTOTAL) >> 16);

	write_power_request(gpu_reg(gpu, PIPE_CONF), value);
	if (!(value & POWER_REQUEST))
		display->next_vblank_ns = 0;
	else if (!display->next_vblank_ns)
		display->next_vblank_ns = clock_ns() +
					  FRAME_NS * (uint64_t)LINES(*gpu_reg(gpu, TRANS_VBLANK)) /
						  lines;
	pthread_cond_signal(&display->switched);
}

static void arm(struct gpu *gpu, unsigned int plane, uint32_t surface)
{
	uint64_t now_ns = catch_up(gpu);

	*gpu_reg(gpu, PLANE_SURF(plane)) = surface;
	gpu->display.armed_planes |= BIT(plane);
	if (*gpu_reg(gpu, PLANE_CTL(plane)) & PLANE_FLIPS_AT_ONCE)
		latch(gpu, plane, now_ns);
}

bool display_write(struct gpu *gpu, uint32_t offset, uint32_t value)
{
	unsigned int plane = (offset - PLANE_SURF(0)) / PLANE_STRIDE;

	if (offset == PIPE_CONF)
		configure(gpu, value);
	else if (plane < PLANES && offset == PLANE_SURF(plane))
		arm(gpu, plane, value);
	else
		return ports_write(gpu, offset, value);
	return true;
}

void *display_run(void *arg)
{
	struct gpu *gpu = arg;
	struct display *display = &gpu->display;

	pthread_mutex_lock(&gpu->lock);
	for (;;) {
		struct timespec next;

		catch_up(gpu);
		next.tv_sec = (time_t)(display->next_vblank_ns / 1000000000);
		next.tv_nsec = (long)(display->next_vblank_ns % 1000000000);
		if (display->next_vblank_ns)
			pthread_cond_clockwait(&display->switched, &gpu->lock, CLOCK_MONOTONIC,
					       &next);
		else
			pthread_cond_wait(&display->switched, &gpu->lock);
	}
	return NULL;
}
