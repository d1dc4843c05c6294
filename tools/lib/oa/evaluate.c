// SPDX-License-Identifier: MIT
/* Runs compiled equations. */
#include "base/util.h"
#include "oa/equations.h"

/* Counters are not read at one instant, so slightly over 100% is noise. */
#define PERCENT_LIMIT 100.5

#define WHOLE_LIMIT 0x1p127

/* 128-bit division and conversion are slow library calls, and are seldom needed. */
static ALWAYS_INLINE __uint128_t divide(__uint128_t a, __uint128_t b)
{
	if (!b)
		return 0;
	return (a | b) >> 64 ? a / b : (uint64_t)a / (uint64_t)b;
}

static ALWAYS_INLINE double to_real(__uint128_t whole)
{
	return whole >> 63 ? (double)whole : (double)(int64_t)whole;
}

static ALWAYS_INLINE __uint128_t to_whole(double real)
{
	if (real < 0x1p63)
		return real > 0 ? (int64_t)real : 0;
	return real < WHOLE_LIMIT ? (__uint128_t)real : (__uint128_t)WHOLE_LIMIT;
}

void equations_run_steps(const struct step *steps, size_t count, union number *slots,
			 const uint64_t *deltas)
{
	for (const struct step *step = steps; step < steps + count; step++) {
		const union number *a = &slots[step->a], *b = &slots[step->b];
		union number *to = &slots[step->to];

		/* clang-format off */
		switch (step->operation) {
		case OP_CONSTANT: break;
		case OP_READ:     to->whole = deltas[step->a]; break;
		case OP_TO_REAL:  to->real = to_real(a->whole); break;
		case OP_TO_WHOLE: to->whole = to_whole(a->real); break;
		case OP_UADD:     to->whole = a->whole + b->whole; break;
		/* Counters are not read at one instant, so a difference can dip below 0. */
		case OP_USUB:     to->whole = a->whole - MIN(a->whole, b->whole); break;
		case OP_UMUL:     to->whole = a->whole * b->whole; break;
		case OP_UDIV:     to->whole = divide(a->whole, b->whole); break;
		case OP_UMIN:     to->whole = MIN(a->whole, b->whole); break;
		case OP_SHL:      to->whole = b->whole < 128 ? a->whole << b->whole : 0; break;
		case OP_SHR:      to->whole = b->whole < 128 ? a->whole >> b->whole : 0; break;
		case OP_AND:      to->whole = a->whole & b->whole; break;
		case OP_UGT:      to->whole = a->whole > b->whole; break;
		case OP_UGTE:     to->whole = a->whole >= b->whole; break;
		case OP_ULT:      to->whole = a->whole < b->whole; break;
		case OP_ULTE:     to->whole = a->whole <= b->whole; break;
		case OP_BOTH:     to->whole = a->whole && b->whole; break;
		case OP_FADD:     to->real = a->real + b->real; break;
		case OP_FSUB:     to->real = a->real - b->real; break;
		case OP_FMUL:     to->real = a->real * b->real; break;
		case OP_FDIV:     to->real = b->real != 0 ? a->real / b->real : 0; break;
		case OP_FMAX:     to->real = MAX(a->real, b->real); break;
		}
		/* clang-format on */
	}
}

void equations_evaluate(const struct equations *equations, const struct oa_deltas *deltas)
{
	equations_run_steps(equations->steps, equations->step_count, equations->slots,
			    deltas->values);

	for (struct result *result = equations->results;
	     result < equations->results + equations->result_count; result++) {
		if (!result->is_percent)
			continue;
		result->is_implausible = (result->is_real ?
						  result->value->real :
						  to_real(result->value->whole)) > PERCENT_LIMIT;
		result->was_implausible |= result->is_implausible;
	}
}
