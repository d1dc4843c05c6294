/* SPDX-License-Identifier: MIT */
/* A recording's lines of KEY=VALUE. Documentation/recording-format.md lists them. */
#ifndef CLI_RECORD_DETAILS_H
#define CLI_RECORD_DETAILS_H

#include "state.h"

/* What every file says of the machine, the GPU and the options. */
void details_add_heading(struct recorder *recorder);
void details_add_number(struct recording *recording, const char *key, uint64_t number);
void details_add_trigger(struct recording *recording, const char *reason);
/* The events that the module cannot give, and why. */
void details_add_unavailable(struct recording *recording, const struct gpu *gpu);

#endif
