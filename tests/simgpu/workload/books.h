/* SPDX-License-Identifier: MIT */
/* Processes that create, share, map and close buffers at random, and keep their own books. */
#ifndef SIMGPU_WORKLOAD_BOOKS_H
#define SIMGPU_WORKLOAD_BOOKS_H

/*
 * After @steps, prints "PID BYTES SHARED_BYTES" for each process that holds anything, and then
 * "total BYTES". The processes keep what they have until this one is killed.
 */
void books_run(unsigned int card, unsigned int seed, long steps);

#endif
