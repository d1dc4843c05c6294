// SPDX-License-Identifier: MIT
/* MI_MATH, with which a batch times itself. */
#include <string.h>

#include "commands.h"
#include "gpu.h"

struct alu {
	uint64_t gpr[RING_GPR_COUNT];
	uint64_t a;
	uint64_t b;
	uint64_t accumulator;
	bool carry;
};

static uint64_t operand(const struct alu *alu, uint32_t name)
{
	switch (name) {
	case ALU_ACCU:
		return alu->accumulator;
	case ALU_ZF:
		return alu->accumulator ? 0 : UINT64_MAX;
	case ALU_CF:
		return alu->carry ? UINT64_MAX : 0;
	default:
		return alu->gpr[name % RING_GPR_COUNT];
	}
}

static void execute(struct alu *alu, uint32_t instruction)
{
	uint32_t target = instruction >> 10 & 0x3ff;
	uint64_t value = operand(alu, instruction & 0x3ff);
	uint64_t *source = target == ALU_SRCA ? &alu->a : &alu->b;

	switch (instruction >> 20) {
	case ALU_LOAD:
		*source = value;
		break;
	case ALU_LOADINV:
		*source = ~value;
		break;
	case ALU_LOAD0:
		*source = 0;
		break;
	case ALU_LOAD1:
		*source = UINT64_MAX;
		break;
	case ALU_ADD:
		alu->carry = __builtin_add_overflow(alu->a, alu->b, &alu->accumulator);
		break;
	case ALU_SUB:
		alu->carry = __builtin_sub_overflow(alu->a, alu->b, &alu->accumulator);
		break;
	case ALU_AND:
		alu->accumulator = alu->a & alu->b;
		break;
	case ALU_OR:
		alu->accumulator = alu->a | alu->b;
		break;
	case ALU_XOR:
		alu->accumulator = alu->a ^ alu->b;
		break;
	case ALU_STORE:
		alu->gpr[target % RING_GPR_COUNT] = value;
		break;
	case ALU_STOREINV:
		alu->gpr[target % RING_GPR_COUNT] = ~value;
		break;
	}
}

void alu_run(uint32_t *gpr_regs, const uint32_t *program, unsigned int length)
{
	struct alu alu = { 0 };

	memcpy(alu.gpr, gpr_regs, sizeof(alu.gpr));
	for (unsigned int i = 0; i < length; i++)
		execute(&alu, program[i]);
	memcpy(gpr_regs, alu.gpr, sizeof(alu.gpr));
}
