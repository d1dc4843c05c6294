/* SPDX-License-Identifier: MIT */
/* What only the flight recorder does: resting, saving on a trigger, and arming again. */
#ifndef CLI_RECORD_FLIGHT_H
#define CLI_RECORD_FLIGHT_H

#include "state.h"

/* Sets up the window and the trigger. */
void flight_prepare(struct recorder *recorder);
void flight_announce(const struct recorder *recorder);
bool flight_may_rest(const struct recorder *recorder);
void flight_rest(struct recorder *recorder);
/* Returns @err, unless the saving fails too. */
int flight_save_if_triggered(struct recorder *recorder, int err);
/* Closes a file that is finished up to @ended_ns. */
void flight_arm_again(struct recorder *recorder, uint64_t ended_ns);

#endif
