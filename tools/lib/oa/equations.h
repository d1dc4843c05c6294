/* SPDX-License-Identifier: MIT */
/* A metric set's equations, compiled for one device and format. */
#ifndef OA_EQUATIONS_H
#define OA_EQUATIONS_H

#include "oa/deltas.h"
#include "oa/metric_set.h"

union number {
	__uint128_t whole; /* a product of 64-bit counts must not overflow */
	double real;
};

struct result {
	const struct metric *metric;
	const union number *value; /* from the last evaluation; NULL if the stream lacks an input */
	bool is_real;
	bool is_percent;
	bool is_implausible; /* over 100% in the last evaluation */
	bool was_implausible; /* over 100% in any evaluation */
};

struct equations {
	/* One result for each metric that the device has. */
	struct result *results;
	size_t result_count;

	struct step *steps;
	size_t step_count;
	union number *slots;
};

int equations_compile(struct equations *equations, const struct metric_set *set,
		      const struct oa_device *device, const struct oa_format *format);
void equations_evaluate(const struct equations *equations, const struct oa_deltas *deltas);
void equations_free(struct equations *equations);

/* Evaluates an availability expression on @device. Returns 1 if true, 0 if false, or an error. */
int equation_holds(const char *availability, const struct oa_device *device);

/* The compiled form, shared by equations.c and evaluate.c. */
enum operation {
	OP_CONSTANT,
	OP_READ,
	OP_TO_REAL,
	OP_TO_WHOLE,
	OP_UADD,
	OP_USUB,
	OP_UMUL,
	OP_UDIV,
	OP_UMIN,
	OP_SHL,
	OP_SHR,
	OP_AND,
	OP_UGT,
	OP_UGTE,
	OP_ULT,
	OP_ULTE,
	OP_BOTH,
	OP_FADD,
	OP_FSUB,
	OP_FMUL,
	OP_FDIV,
	OP_FMAX,
};

struct step {
	enum operation operation;
	uint32_t to;
	uint32_t a; /* a slot; for OP_READ, an index into the deltas */
	uint32_t b;
};

void equations_run_steps(const struct step *steps, size_t count, union number *slots,
			 const uint64_t *deltas);

#endif
