/* SPDX-License-Identifier: MIT */
/* Scans /proc repeatedly and cheaply for open DRM descriptors. Zero a new struct descriptors. */
#ifndef MONITOR_DESCRIPTORS_H
#define MONITOR_DESCRIPTORS_H

#include "monitor/dma_bufs.h"
#include "monitor/fdinfo.h"

struct descriptors {
	struct scanned *processes;
	unsigned int round;
	bool some_hidden; /* permission to list some process's descriptors was denied */
};

struct descriptor_visitor {
	/* @minor is the N of cardN or renderDN. Return false to skip the descriptor's fdinfo. */
	bool (*may_read)(void *context, const struct holder *holder, unsigned int minor);
	void (*visit)(void *context, const struct holder *holder, const struct fdinfo *fdinfo);
	void *context;
	struct dma_bufs *dma_bufs; /* if set, descriptors of dma-bufs are added to it */
};

void descriptors_scan(struct descriptors *descriptors, const struct descriptor_visitor *visitor);

/* When two processes share a DRM client, whether @holder is likelier than @other to be using it. */
bool holder_is_likelier(const struct holder *holder, const struct holder *other);
void descriptors_free(struct descriptors *descriptors);

#endif
