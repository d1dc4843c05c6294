// SPDX-License-Identifier: MIT
/*
 * The OA unit: periodic A32u40_A4u32_B8_C8 reports, or PEC64u64 on Xe2. The clock
 * count follows the requested frequency and counter 0 the render engine's activity.
 * Every other counter is made up: counter N advances once in N + 1 busy clocks.
 */
#include <string.h>

#include "gpu.h"

#define BUFFER_SIZE	 (16u << 20)
#define LINE_SIZE	 64u
#define BUFFER_PTR_MASK	 (-LINE_SIZE)
#define WIDE_COUNTERS	 32
#define A_COUNTERS	 36
#define B_AND_C_COUNTERS 16
#define REASON_TIMER	 BIT(19)
#define CONTEXT_VALID	 BIT(16)
/* Bounds the time under the lock when the period is shorter than the model can serve. */
#define REPORTS_PER_TURN 1024

#define oa_reg(gpu, name) gpu_reg(gpu, (gpu)->model->generation->oa.name)

struct report {
	uint32_t reason;
	uint32_t timestamp;
	uint32_t context;
	uint32_t clocks;
	uint32_t a_low[A_COUNTERS];
	uint8_t a_high[WIDE_COUNTERS];
	uint32_t b_and_c[B_AND_C_COUNTERS];
};

struct pec_report {
	uint64_t reason;
	uint64_t timestamp;
	uint64_t context;
	uint64_t clocks;
	uint64_t counters[OA_COUNTERS];
	uint64_t reserved[4];
};

bool oa_enabled(struct gpu *gpu)
{
	return *oa_reg(gpu, control) & OA_COUNTER_ENABLE;
}

void oa_restart(struct gpu *gpu)
{
	gpu->oa.counted_ticks = clock_ticks();
	gpu->oa.next_ticks = gpu->oa.counted_ticks;
	pthread_cond_signal(&gpu->work);
}

static void count_until(struct gpu *gpu, uint64_t ticks)
{
	uint64_t mhz = registers_frequency(gpu) * 50 / 3 ?: MIN_MHZ;
	struct oa_unit *oa = &gpu->oa;
	uint64_t clocks = (ticks - oa->counted_ticks) * mhz * 1000 / clock_ticks_in(1000);

	oa->counted_ticks = ticks;
	oa->clocks += clocks;
	if (gpu->engines[0].descriptor)
		for (unsigned int i = 0; i < OA_COUNTERS; i++)
			oa->counters[i] += clocks / (i + 1);
}

/* The buffer ends after its last whole report. A report may lie across two pages. */
static void append(struct gpu *gpu, const void *report, uint32_t size)
{
	uint32_t base = *oa_reg(gpu, buffer) & -GPU_PAGE_SIZE;
	uint32_t tail = *oa_reg(gpu, tail) & BUFFER_PTR_MASK;
	uint32_t next = base + (tail - base + size) % (BUFFER_SIZE - BUFFER_SIZE % size);

	if (next == (*oa_reg(gpu, head) & BUFFER_PTR_MASK)) {
		*oa_reg(gpu, status) |= OASTATUS_OVERFLOW;
		return;
	}
	for (uint32_t at = 0; at < size; at += LINE_SIZE)
		memcpy(memory_ggtt(gpu, tail + at), (const char *)report + at, LINE_SIZE);
	*oa_reg(gpu, tail) = next;
}

static void write_report(struct gpu *gpu)
{
	uint64_t running = gpu->engines[0].descriptor;
	const struct oa_unit *oa = &gpu->oa;
	struct report report = {
		.reason = running ? REASON_TIMER | CONTEXT_VALID : REASON_TIMER,
		.timestamp = oa->counted_ticks,
		.context = running >> 32,
		.clocks = oa->clocks,
	};

	if (gpu->model->generation->has_pec_counters) {
		struct pec_report pec = { REASON_TIMER, oa->counted_ticks, report.context,
					  .clocks = oa->clocks };

		memcpy(pec.counters, oa->counters, sizeof(pec.counters));
		append(gpu, &pec, sizeof(pec));
		return;
	}

	for (unsigned int i = 0; i < WIDE_COUNTERS; i++)
		report.a_high[i] = oa->counters[i] >> 32;
	for (unsigned int i = 0; i < A_COUNTERS; i++)
		report.a_low[i] = oa->counters[i];
	for (unsigned int i = 0; i < B_AND_C_COUNTERS; i++)
		report.b_and_c[i] = oa->counters[A_COUNTERS + i];
	append(gpu, &report, sizeof(report));
}

/* Catches up to now. The engines have not changed state since the last call. */
void oa_advance(struct gpu *gpu)
{
	uint32_t control = *oa_reg(gpu, timer);
	uint64_t now = clock_ticks();
	struct oa_unit *oa = &gpu->oa;

	if (!oa_enabled(gpu))
		return;

	for (int i = 0; (control & OA_TIMER_ENABLE) && i < REPORTS_PER_TURN; i++) {
		if (oa->next_ticks > now)
			break;
		count_until(gpu, oa->next_ticks);
		write_report(gpu);
		oa->next_ticks += 2ull << OA_TIMER_EXPONENT(control);
	}
	count_until(gpu, now);
	if (oa->next_ticks < now)
		oa->next_ticks = now;
}
