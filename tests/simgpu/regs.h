/* SPDX-License-Identifier: MIT */
/* The Skylake registers that the model gives a meaning to. All others are plain storage. */
#ifndef SIMGPU_REGS_H
#define SIMGPU_REGS_H

#define BIT(n) (1u << (n))

/* Relative to an engine's base. */
#define RING_HWS_PGA		0x080
#define RING_MI_MODE		0x09c
#define MI_MODE_STOP_RING	BIT(8)
#define MI_MODE_IDLE		BIT(9)
#define RING_IMR		0x0a8
#define RING_EIR		0x0b0
#define RING_RESET_CTL		0x0d0
#define RESET_CTL_REQUEST	BIT(0)
#define RESET_CTL_READY		BIT(1)
#define RING_ELSP		0x230
#define RING_EXECLIST_STATUS_HI 0x238
#define RING_TIMESTAMP		0x358
#define RING_TIMESTAMP_UDW	0x35c
#define RING_CONTEXT_STATUS_PTR 0x3a0
#define CSB_WRITE_PTR_MASK	7
#define RING_CTX_TIMESTAMP	0x3a8
#define RING_PREDICATE_RESULT_1 0x41c
#define RING_GPR		0x600
#define RING_GPR_COUNT		16
#define RING_REGS_SIZE		0x800

/* Interrupts. */
#define MASTER_IRQ	   0x44200
#define MASTER_IRQ_ENABLE  BIT(31)
#define GT_IIR(bank)	   (0x44308 + 16 * (bank))
#define GT_IER(bank)	   (0x4430c + 16 * (bank))
#define IRQ_USER	   BIT(0)
#define IRQ_CONTEXT_SWITCH BIT(8)
#define IRQ_ENGINE_MASK	   0xffff
#define DE_PIPE_IIR(pipe)  (0x44408 + 16 * (pipe))
#define DE_PORT_IIR	   0x44448
#define DE_MISC_IIR	   0x44468
#define PCU_IIR		   0x444e8
#define SOUTH_DISPLAY_IIR  0xc4008

/* Power, clocks and reset. */
#define FORCEWAKE_GT		     0xa188
#define FORCEWAKE_MEDIA		     0xa270
#define FORCEWAKE_RENDER	     0xa278
#define FORCEWAKE_ACK_GT	     0x130044
#define FORCEWAKE_ACK_MEDIA	     0xd88
#define FORCEWAKE_ACK_RENDER	     0xd84
#define GDRST			     0x941c
#define GDRST_FULL		     BIT(0)
#define GDRST_RENDER		     BIT(1)
#define GDRST_MEDIA		     BIT(2)
#define GDRST_BLT		     BIT(3)
#define GDRST_VECS		     BIT(4)
#define GDRST_MEDIA2		     BIT(7)
#define RPNSWREQ		     0xa008
#define RPSTAT1			     0xa01c
#define RP_RATIO_SHIFT		     23 /* in units of 50/3 MHz */
#define RP_STATE_CAP		     0x145998
#define RP_CAPS(max, efficient, min) ((max) / 50 | (efficient) / 50 << 8 | (min) / 50 << 16)
#define RC6_RESIDENCY		     0x138108
#define RC6_UNIT_NS		     1280
#define RC6_LOCATION		     0xd40
#define RC6_CTX_IN_DRAM		     BIT(0)
#define RC6_CTX_INFO		     0x8504
#define CTC_MODE		     0xa26c
#define CTC_SHIFT_12MHZ		     (2 << 1)
#define PCODE_MAILBOX		     0x138124
#define PCODE_READY		     BIT(31)
#define PCODE_CDCLK_CONTROL	     7
#define PCODE_DATA		     0x138128
#define GUC_STATUS		     0xc000
#define GUC_IN_RESET		     BIT(0)
#define TLB_INVALIDATE_FIRST	     0x4260
#define TLB_INVALIDATE_LAST	     0x4270
#define FUSE2			     0x9120
#define FUSE2_SLICE0		     BIT(25)
#define FUSE2_NO_SUBSLICE3	     BIT(23)

/* What is left of the display block when every pipe is fused off. */
#define DISPLAY_FUSE_STATUS 0x42000
#define FUSES_DISTRIBUTED   (BIT(31) | BIT(27) | BIT(26) | BIT(25))
#define FPGA_DBG	    0x42300
#define DBUF_CTL	    0x45008
#define PWR_WELL_CTL2	    0x45404
#define PWR_WELL_REQUESTS   0xaaaaaaaa
#define LCPLL1_CTL	    0x46010
#define POWER_REQUEST	    BIT(31)
#define POWER_STATE	    BIT(30)
#define DFSM		    0x51000
#define DFSM_NO_PIPES	    (BIT(30) | BIT(28) | BIT(21))

/* The OA unit. */
#define OACTXCONTROL	     0x2360
#define OA_TIMER_ENABLE	     BIT(1)
#define OA_TIMER_EXPONENT(v) ((v) >> 2 & 0x3f)
#define OACONTROL	     0x2b00
#define OA_COUNTER_ENABLE    BIT(0)
#define OASTATUS	     0x2b08
#define OASTATUS_OVERFLOW    BIT(1)
#define OAHEADPTR	     0x2b0c
#define OATAILPTR	     0x2b10
#define OABUFFER	     0x2b14

#endif
