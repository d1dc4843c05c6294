/* SPDX-License-Identifier: MIT */
#ifndef ANALYSIS_WAIT_EXPLANATION_H
#define ANALYSIS_WAIT_EXPLANATION_H

#include "model/request.h"

/* "execution", "queue", "dependency", "priority_inversion", "submission", "wakeup", or NULL if unknown. */
const char *wait_cause(const struct wait *wait);

/* It is safe to print. */
struct sentence wait_explanation(const struct wait *wait);

#endif
