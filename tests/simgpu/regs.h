/* SPDX-License-Identifier: MIT */
/* The registers that have a meaning on every generation. Those that no header names are storage. */
#ifndef SIMGPU_REGS_H
#define SIMGPU_REGS_H

#define BIT(n) (1u << (n))

/* Relative to an engine's base. */
#define RING_PWRCTX_MAXCNT	   0x054
#define RING_HWS_PGA		   0x080
#define RING_ENGINE_ID		   0x08c
#define ENGINE_ID(class, instance) ((class) | (instance) << 4)
#define RING_MI_MODE		   0x09c
#define MI_MODE_STOP_RING	   BIT(8)
#define MI_MODE_IDLE		   BIT(9)
#define RING_IMR		   0x0a8
#define RING_EIR		   0x0b0
#define RING_RESET_CTL		   0x0d0
#define RESET_CTL_REQUEST	   BIT(0)
#define RESET_CTL_READY		   BIT(1)
#define RING_ELSP		   0x230
#define RING_EXECLIST_STATUS_HI	   0x238
#define RING_TIMESTAMP		   0x358
#define RING_TIMESTAMP_UDW	   0x35c
#define RING_CONTEXT_STATUS_PTR	   0x3a0
#define CSB_WRITE_PTR_MASK	   7
#define RING_CTX_TIMESTAMP	   0x3a8
#define RING_CTX_TIMESTAMP_UDW	   0x3ac
#define RING_PREDICATE_RESULT_1	   0x41c
#define RING_GPR		   0x600
#define RING_GPR_COUNT		   16
#define RING_REGS_SIZE		   0x800

/* An engine's interrupts. */
#define IRQ_USER	   BIT(0)
#define IRQ_CONTEXT_SWITCH BIT(8)
#define IRQ_ENGINE_MASK	   0xffff
#define MASTER_IRQ_ENABLE  BIT(31)

/* Interrupts that never come. */
#define DE_PIPE_IIR(pipe) (0x44408 + 16 * (pipe))
#define DE_PORT_IIR	  0x44448
#define DE_MISC_IIR	  0x44468
#define PCU_IIR		  0x444e8
#define SOUTH_DISPLAY_IIR 0xc4008

/* A media GT repeats the first registers here. */
#define MEDIA_GT      0x380000
#define MEDIA_GT_SIZE 0x40000

/* Power, clocks and reset. */
#define FORCEWAKE_GT		     0xa188
#define FORCEWAKE_RENDER	     0xa278
#define FORCEWAKE_ACK_GT	     0x130044
#define FORCEWAKE_ACK_RENDER	     0xd84
#define GDRST			     0x941c
#define GDRST_FULL		     BIT(0)
#define GDRST_RENDER		     BIT(1)
#define GEN11_GDRST_BLT		     BIT(2)
#define GEN11_GDRST_GUC		     BIT(3)
#define GEN11_GDRST_MEDIA(instance)  BIT(5 + (instance))
#define GEN11_GDRST_VECS	     BIT(13)
#define RPNSWREQ		     0xa008
#define RP_RATIO_SHIFT		     23 /* in units of 50/3 MHz */
#define RP_RATIO(mhz)		     ((mhz)*3 / 50)
#define RP_STATE_CAP		     0x145998
#define RP_CAPS(max, efficient, min) ((max) / 50 | (efficient) / 50 << 8 | (min) / 50 << 16)
#define RC6_RESIDENCY		     0x138108
#define RC6_UNIT_NS		     1280
#define RC6_LOCATION		     0xd40
#define RC6_CTX_IN_DRAM		     BIT(0)
#define PCODE_MAILBOX		     0x138124
#define PCODE_READY		     BIT(31)
#define PCODE_CDCLK_CONTROL	     7
#define PCODE_DATA		     0x138128
#define GUC_STATUS		     0xc000
#define GUC_IN_RESET		     BIT(0)

/* What is left of the display block when every pipe is fused off. */
#define IRQ_OF_DISPLAY	    BIT(16) /* in the master register, and in the display's own */
#define DISPLAY_FUSE_STATUS 0x42000
#define FUSES_DISTRIBUTED   (BIT(31) | BIT(27) | BIT(26) | BIT(25))
#define FPGA_DBG	    0x42300
#define DBUF_CTL	    0x45008
#define PWR_WELL_CTL2	    0x45404
#define PWR_WELL_REQUESTS   0xaaaaaaaa
#define POWER_REQUEST	    BIT(31)
#define POWER_STATE	    BIT(30)
#define DFSM		    0x51000
#define DFSM_NO_PIPES	    (BIT(30) | BIT(28) | BIT(21))

/* Bits of the OA unit's registers, which each generation has in its own places. */
#define OA_TIMER_ENABLE	     BIT(1)
#define OA_TIMER_EXPONENT(v) ((v) >> 2 & 0x3f)
#define OA_COUNTER_ENABLE    BIT(0)
#define OASTATUS_OVERFLOW    BIT(1)
#define GEN12_OA_REGISTERS                                                            \
	{                                                                             \
		.timer = 0x2b28, .control = 0xdaf4, .status = 0xdafc, .head = 0xdb00, \
		.tail = 0xdb04, .buffer = 0xdb08                                      \
	}

#endif
