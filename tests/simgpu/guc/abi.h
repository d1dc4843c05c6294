/* SPDX-License-Identifier: MIT */
/* What the driver and the GuC say to each other, in version 70 of the firmware. */
#ifndef SIMGPU_GUC_ABI_H
#define SIMGPU_GUC_ABI_H

#include <stdint.h>

#include "../regs.h"

#define GUC_AUTHENTIC	    (2u << 30)
#define GUC_READY	    (0xf0 << 8)
#define GUC_BOOT_ROM_PASSED (0x76 << 1)
#define HUC_LOAD_INFO	    0xc1dc
#define HUC_LOADED	    BIT(0)

/* A message's first word. */
#define MESSAGE_FROM_GUC     BIT(31)
#define MESSAGE_TYPE(word)   ((word) >> 28 & 7)
#define MESSAGE_ACTION(word) ((word)&0xffff)
#define MESSAGE(type, data)  (MESSAGE_FROM_GUC | (type) << 28 | (data))
#define MAILBOX_WORDS	     4

enum message_type {
	MESSAGE_REQUEST = 0,
	MESSAGE_EVENT = 1,
	MESSAGE_SUCCESS = 7,
};

/* In a ring, a word before the message has its length, and a number that its reply repeats. */
#define FRAME_LENGTH_MASK 0xff
#define FRAME_FENCE_MASK  0xffff0000

struct ring_descriptor {
	uint32_t head;
	uint32_t tail;
};

enum action {
	ACTION_SELF_CONFIG = 0x0508,
	ACTION_GLOBAL_POLICIES = 0x0509,
	ACTION_SCHEDULE = 0x1000,
	ACTION_SET_MODE = 0x1001,
	EVENT_MODE_DONE = 0x1002,
	EVENT_CONTEXT_RESET = 0x1008,
	ACTION_CONTEXT_POLICIES = 0x100b,
	ACTION_POWER = 0x3003,
	ACTION_AUTHENTICATE_HUC = 0x4000,
	ACTION_GET_HWCONFIG = 0x4100,
	ACTION_REGISTER = 0x4502,
	ACTION_DEREGISTER = 0x4503,
	ACTION_CONTROL_RINGS = 0x4509,
	EVENT_DEREGISTER_DONE = 0x4600,
	ACTION_REGISTER_PARALLEL = 0x4601,
	ACTION_SET_USAGE_BUFFER = 0x550a,
	ACTION_SET_ACTIVITY_BUFFER = 0x550c,
	ACTION_INVALIDATE_TLB = 0x7000,
	EVENT_TLB_DONE = 0x7001,
	ACTION_INVALIDATE_ALL_TLBS = 0x7002,
	EVENT_STATE_CAPTURED = 0x8002,
};

/* Settings come as a word with a key and a length, and then that many words. */
#define KLV_KEY(word)	 ((word) >> 16)
#define KLV_LENGTH(word) ((word)&0xffff)

enum klv_key {
	KEY_TO_GUC_ADDRESS = 0x0902,
	KEY_TO_GUC_DESCRIPTOR,
	KEY_TO_GUC_SIZE,
	KEY_TO_HOST_ADDRESS,
	KEY_TO_HOST_DESCRIPTOR,
	KEY_TO_HOST_SIZE,
	KEY_QUANTUM_US = 0x2001,
	KEY_PREEMPTION_TIMEOUT_US,
	KEY_PRIORITY,
};

#define HWCONFIG_MAX_SLICES    1
#define HWCONFIG_MAX_SUBSLICES 70

/* The other classes have the hardware's numbers. */
#define GUC_CLASS_COMPUTE 4

/* Addresses are pairs of words, of which the upper is always 0. */
struct register_message {
	uint32_t action;
	uint32_t flags;
	uint32_t id;
	uint32_t class;
	uint32_t engine_mask;
	uint32_t queue_descriptor[2];
	uint32_t queue_address[2];
	uint32_t queue_size;
	uint32_t rest[]; /* for a parallel context a count, and then the images */
};

/* A parallel context's tails come through a work queue, whose head and tail count bytes. */
#define WORK_TYPE(word)		      ((word)&0xff)
#define WORK_LENGTH(word)	      ((word) >> 16 & 0x7ff)
#define WORK_PARALLEL		      5
#define WORK_PARENT_TAIL	      2
#define WORK_PARENT_TAIL_QWORDS(word) ((word) >> 18 & 0x7ff)
#define WORK_CHILD_TAILS	      4

#define USAGE_INSTANCES	 32
#define USAGE_NO_CONTEXT (~0u)

struct usage_record {
	uint32_t context_id;
	uint32_t switched_in_ticks;
	uint32_t unused;
	uint32_t total_ticks;
	uint32_t reserved[4];
};

/* What xe reads in place of those. A share of ACTIVITY_WHOLE means that no virtual function has any. */
#define ACTIVITY_WHOLE 0x8000

struct activity_record {
	uint16_t changes;
	uint16_t share;
	uint32_t switched_in_ticks;
	uint64_t total_ticks;
};

struct activity_metadata {
	uint32_t hz;
	uint32_t lag_us;
	uint32_t changes;
};

/* The first boot parameter places the log: a page of states, two sections, and the captures. */
#define LOG_CAPTURE_IN_MIB	BIT(2)
#define LOG_IN_MIB		BIT(3)
#define LOG_CRASH_UNITS(word)	(((word) >> 4 & 3) + 1)
#define LOG_DEBUG_UNITS(word)	(((word) >> 6 & 15) + 1)
#define LOG_CAPTURE_UNITS(word) (((word) >> 10 & 3) + 1)
#define LOG_CAPTURE_SECTION	2

struct log_state {
	uint32_t marker[2];
	uint32_t read_offset;
	uint32_t write_offset;
	uint32_t size;
	uint32_t sampled_write_offset;
	uint32_t reserved[3];
};

#define CAPTURE_OF_ENGINE(class, instance) (2 | (class) << 4 | (instance) << 8)

/* The power controller, SLPC. */
#define POWER_EVENT(word)   ((word) >> 8 & 0xff)
#define POWER_STATE_OFFSET  4
#define POWER_STATE_RUNNING 3
#define POWER_LIMITS_OFFSET 132

enum power_event {
	POWER_RESET = 0,
	POWER_SHUT_DOWN = 1,
	POWER_QUERY = 5,
	POWER_SET = 6,
};

enum power_parameter {
	POWER_MIN_MHZ = 6,
	POWER_MAX_MHZ = 7,
};

#endif
