/* SPDX-License-Identifier: MIT */
/*
 * A GPU client that is safe beside a desktop. Its batches are long runs of commands that do
 * nothing. They have no loop and no address, so they end on any GPU, and they allow preemption.
 */
#ifndef CHECK_CLIENT_H
#define CHECK_CLIENT_H

#include "device/gpu.h"

struct check_client {
	int fd;
	bool is_xe;
	uint32_t batch;
	uint32_t queue; /* xe's */
	uint32_t syncobj; /* has the last batch's fence */
	uint32_t batch_bytes; /* how far before the batch's end it starts */
};

/* Chooses a length for the batches by running some. Closing @client->fd frees everything. */
int check_client_open(struct check_client *client, const struct gpu *gpu);
int check_client_submit(const struct check_client *client);
/* Waits for all that was submitted: through the sync object or, if @by_buffer, in i915's own way. */
int check_client_wait(const struct check_client *client, bool by_buffer);

#endif
