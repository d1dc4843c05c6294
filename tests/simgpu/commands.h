/* SPDX-License-Identifier: MIT */
/* The Gen8+ command encoding, for the model that runs batches and the workload that writes them. */
#ifndef SIMGPU_COMMANDS_H
#define SIMGPU_COMMANDS_H

#include "regs.h"

#define COMMAND_TYPE(header) ((header) >> 29)
#define COMMAND_TYPE_MI	     0
#define COMMAND_TYPE_3D	     3
#define COMMAND_LENGTH_MASK  0xff
#define COMMAND_LENGTH_BIAS  2

#define MI_OPCODE_SHIFT	    23
#define MI(opcode, dwords)  ((opcode) << MI_OPCODE_SHIFT | ((dwords) > 1 ? (dwords)-2 : 0))
#define MI_USE_GGTT	    BIT(22)
#define MI_STORE_INDEX	    BIT(21)
#define MI_POST_SYNC(dword) ((dword) >> 14 & 3)

enum mi_opcode {
	MI_NOOP = 0x00,
	MI_USER_INTERRUPT = 0x02,
	MI_ARB_CHECK = 0x05,
	MI_ARB_ON_OFF = 0x08,
	MI_BATCH_BUFFER_END = 0x0a,
	MI_FIRST_WITH_LENGTH = 0x10,
	MI_MATH = 0x1a,
	MI_SEMAPHORE_WAIT = 0x1c,
	MI_STORE_DATA_IMM = 0x20,
	MI_LOAD_REGISTER_IMM = 0x22,
	MI_STORE_REGISTER_MEM = 0x24,
	MI_FLUSH_DW = 0x26,
	MI_LOAD_REGISTER_MEM = 0x29,
	MI_LOAD_REGISTER_REG = 0x2a,
	MI_BATCH_BUFFER_START = 0x31,
	MI_COND_BATCH_BUFFER_END = 0x36,
	MI_OPCODE_COUNT = 0x40,
};

enum post_sync {
	POST_SYNC_NONE,
	POST_SYNC_IMMEDIATE,
	POST_SYNC_DEPTH_COUNT,
	POST_SYNC_TIMESTAMP,
};

#define MI_NOOP_SET_ID	BIT(22)
#define MI_NOOP_ID_MASK (BIT(22) - 1)
/* These four are Gen12's. The first two make a register's offset relative to the engine. */
#define MI_RELATIVE_DESTINATION	 BIT(19)
#define MI_RELATIVE_SOURCE	 BIT(18)
#define MI_ARB_SETS_PRE_PARSER	 BIT(8)
#define MI_SEMAPHORE_OF_REGISTER BIT(16)
#define MI_ARB_ENABLE		 BIT(0)
#define MI_SEMAPHORE_COMPARE(h)	 ((h) >> 12 & 7)
#define MI_SEMAPHORE_EQUAL	 (4 << 12)
#define MI_SEMAPHORE_POLL	 BIT(15)
#define MI_STORE_LENGTH_MASK	 0x3ff
#define MI_FLUSH_DW_LENGTH_MASK	 0x3f
#define MI_FLUSH_DW_USE_GGTT	 BIT(2)
#define MI_BATCH_PPGTT		 BIT(8)
#define MI_BATCH_PREDICATED	 BIT(15)
#define MI_BATCH_SECOND_LEVEL	 BIT(22)
#define MI_COND_COMPARE		 BIT(21)

#define GFX_OPCODE(header)	 ((header) >> 16)
#define GFX_SUBTYPE(header)	 ((header) >> 27 & 3)
#define GFX_SUBTYPE_SINGLE	 1
#define GFX_PIPE_CONTROL	 0x7a00
#define GFX_3DPRIMITIVE		 0x7b00
#define GFX_MFX_PIPE_MODE_SELECT 0x7000
#define PIPE_CONTROL_USE_GGTT	 BIT(24)

#define ALU(opcode, a, b) ((opcode) << 20 | (a) << 10 | (b))

enum alu_opcode {
	ALU_LOAD = 0x080,
	ALU_LOADINV = 0x480,
	ALU_LOAD0 = 0x081,
	ALU_LOAD1 = 0x481,
	ALU_ADD = 0x100,
	ALU_SUB = 0x101,
	ALU_AND = 0x102,
	ALU_OR = 0x103,
	ALU_XOR = 0x104,
	ALU_STORE = 0x180,
	ALU_STOREINV = 0x580,
};

/* Operands below RING_GPR_COUNT are the general registers. */
enum alu_operand {
	ALU_SRCA = 0x20,
	ALU_SRCB = 0x21,
	ALU_ACCU = 0x31,
	ALU_ZF = 0x32,
	ALU_CF = 0x33,
};

#endif
