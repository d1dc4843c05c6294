/* SPDX-License-Identifier: MIT */
/* Short runs that cause events a known number of times. Each leaves the GPU idle. */
#ifndef SIMGPU_WORKLOAD_SCENARIO_H
#define SIMGPU_WORKLOAD_SCENARIO_H

#include <stdint.h>

/* Sizes by which a scenario's buffers can be told from the driver's own. */
#define PLAIN_BUFFER_SIZE (37 * 4096ull)
#define TILED_BUFFER_SIZE (48 * 4096ull)
#define LARGE_BUFFER_SIZE (5ull << 30)

/*
 * One context is created and freed. @count plain buffers are each created,
 * moved to the GTT domain, written by a request, bound for it, moved to the
 * CPU domain, unbound and destroyed.
 */
void scenario_objects(int fd, unsigned int count);

/* @count requests on each of the four engines, each of them waited for while it runs. */
void scenario_requests(int fd, unsigned int count);

/* @count empty requests on the render engine, with one wait at the end. */
void scenario_burst(int fd, unsigned int count);

/*
 * The processes "decoder", "filter" and "viewer" each submit a request, on vcs0, vecs0 and rcs0,
 * that needs the one before: through a shared buffer, and then an in-fence. The first runs for
 * @microseconds, the second for half of that and the third for a quarter. Only the last waits.
 */
void scenario_chain(unsigned int card, uint32_t microseconds);

/* The same, but each hands its own fence to the next, so that no fences are merged. */
void scenario_fenced_chain(unsigned int card, uint32_t microseconds);

/* @count submits of a batch for each of two video engines, each waited for. The second is half as long. */
void scenario_parallel(int fd, unsigned int count, uint32_t microseconds);

/* One request on the render engine, which runs until this process gets SIGTERM. */
void scenario_spin(int fd);

/* One write fault on a tiled buffer through the aperture, which takes one fence. */
void scenario_fence(int fd);

/* One eviction, of one page. */
void scenario_evict(int fd);

/* One call to the shrinker, for everything. It needs debugfs. */
void scenario_shrink(unsigned int card);

/* Two requests on the render engine; the second preempts the first. It needs CAP_SYS_NICE. */
void scenario_preempt(int fd);

/* The same on the copy engine, but the first cannot be preempted, so the engine is reset. */
void scenario_hang(int fd);

#endif
