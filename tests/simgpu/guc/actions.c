// SPDX-License-Identifier: MIT
/* What the driver can ask of the GuC. Whatever is not here succeeds, and changes nothing. */
#include <err.h>

#include "guc.h"

#define DEFAULT_PRIORITY 2

static void configure(struct guc *guc, enum klv_key key, uint32_t value)
{
	uint32_t *const settings[] = {
		&guc->to_guc.address,  &guc->to_guc.descriptor,	 &guc->to_guc.size,
		&guc->to_host.address, &guc->to_host.descriptor, &guc->to_host.size,
	};

	if (key >= KEY_TO_GUC_ADDRESS && key <= KEY_TO_HOST_SIZE)
		*settings[key - KEY_TO_GUC_ADDRESS] = value;
}

/* Returns the table's size, which the driver first asks for with no room. */
static uint32_t describe_hardware(struct guc *guc, uint32_t address, uint32_t room)
{
	static const uint32_t table[] = { HWCONFIG_MAX_SLICES, 1, 2, HWCONFIG_MAX_SUBSLICES, 1, 8 };

	for (size_t i = 0; room >= sizeof(table) && i < sizeof(table) / 4; i++)
		*guc_word(guc, address + 4 * i) = table[i];
	return sizeof(table);
}

/* The model has no governor, and runs at the lowest frequency that it is allowed. */
static void control_power(struct guc *guc, const uint32_t *message)
{
	switch (POWER_EVENT(message[1])) {
	case POWER_RESET:
		*guc_word(guc, message[2] + POWER_STATE_OFFSET) = POWER_STATE_RUNNING;
		break;
	case POWER_SHUT_DOWN:
		*guc_word(guc, message[2] + POWER_STATE_OFFSET) = 0;
		break;
	case POWER_QUERY:
		*guc_word(guc, message[2] + POWER_LIMITS_OFFSET) = RP_RATIO(guc->max_mhz) |
								   RP_RATIO(guc->min_mhz) << 8;
		break;
	case POWER_SET:
		if (message[2] == POWER_MIN_MHZ)
			guc->min_mhz = message[3];
		else if (message[2] == POWER_MAX_MHZ)
			guc->max_mhz = message[3];
		break;
	default:
		break;
	}
	*guc_reg(guc, RPNSWREQ) = RP_RATIO(guc->min_mhz) << RP_RATIO_SHIFT;
}

static void register_context(struct guc *guc, const struct register_message *message)
{
	bool is_parallel = MESSAGE_ACTION(message->action) == ACTION_REGISTER_PARALLEL;
	struct guc_context *context = &guc->contexts[message->id % GUC_CONTEXTS];

	*context = (struct guc_context){
		.class = message->class,
		.engine_mask = message->engine_mask,
		.width = is_parallel ? message->rest[0] : 1,
		.queue = { message->queue_descriptor[0], message->queue_address[0],
			   message->queue_size },
		.priority = DEFAULT_PRIORITY,
	};
	if (context->width > PARALLEL_WIDTH_MAX)
		errx(1, "a parallel context has %u engines, and the GPU has fewer", context->width);
	for (unsigned int i = 0; i < context->width; i++)
		context->images[i] = message->rest[is_parallel + 2 * i];
}

static void set_policies(struct guc *guc, struct guc_context *context, const uint32_t *klv,
			 const uint32_t *end)
{
	for (; klv + 1 < end; klv += 1 + KLV_LENGTH(*klv)) {
		if (KLV_KEY(*klv) == KEY_QUANTUM_US)
			context->quantum_ticks = clock_ticks_in(klv[1]);
		else if (KLV_KEY(*klv) == KEY_PREEMPTION_TIMEOUT_US)
			context->timeout_ticks = clock_ticks_in(klv[1]);
		else if (KLV_KEY(*klv) == KEY_PRIORITY)
			context->priority = klv[1];
	}
	if (context->is_waiting) {
		guc_unschedule(guc, context);
		guc_schedule(guc, context);
	}
}

static void set_mode(struct guc *guc, struct guc_context *context, bool enable)
{
	context->is_enabled = enable;
	if (enable)
		guc_schedule(guc, context);
	else
		guc_unschedule(guc, context);

	context->owes_mode_done = !enable && context->engines[0];
	if (!context->owes_mode_done)
		guc_report_mode(guc, context);
}

static void take_tails(struct guc *guc, const struct guc_context *context)
{
	const struct guc_ring *queue = &context->queue;
	struct ring_descriptor *at = (void *)guc_word(guc, queue->descriptor);

	while (at->head != __atomic_load_n(&at->tail, __ATOMIC_ACQUIRE)) {
		uint32_t header = *guc_ring_word(guc, queue, at->head);

		for (unsigned int i = 0; WORK_TYPE(header) == WORK_PARALLEL && i < context->width;
		     i++) {
			unsigned int index = i ? WORK_CHILD_TAILS + i - 1 : WORK_PARENT_TAIL;
			uint32_t word = *guc_ring_word(guc, queue, at->head + 4 * index);

			context_set_tail(guc->gpu, context->images[i],
					 8 * (i ? word : WORK_PARENT_TAIL_QWORDS(word)));
		}
		at->head = (at->head + 4 * (1 + WORK_LENGTH(header))) % queue->size;
	}
}

uint32_t guc_act(struct guc *guc, const uint32_t *message, unsigned int length)
{
	struct guc_context *context = &guc->contexts[message[1] % GUC_CONTEXTS];

	switch (MESSAGE_ACTION(message[0])) {
	case ACTION_SELF_CONFIG:
		configure(guc, KLV_KEY(message[1]), message[2]);
		return 1; /* the keys that were understood */
	case ACTION_GLOBAL_POLICIES:
		return 1;
	case ACTION_GET_HWCONFIG:
		return describe_hardware(guc, message[1], message[3]);
	case ACTION_CONTROL_RINGS:
		guc->has_rings = message[1];
		break;
	case ACTION_AUTHENTICATE_HUC:
		*guc_reg(guc, HUC_LOAD_INFO) = HUC_LOADED;
		break;
	case ACTION_POWER:
		control_power(guc, message);
		break;
	case ACTION_SET_USAGE_BUFFER:
		guc->usage_address = message[1];
		break;
	case ACTION_SET_ACTIVITY_BUFFER:
		guc_usage_set_activity(guc, message[1], message[3]);
		break;
	case ACTION_INVALIDATE_TLB:
	case ACTION_INVALIDATE_ALL_TLBS:
		guc_send_event(guc, EVENT_TLB_DONE, message[1]);
		break;
	case ACTION_REGISTER:
	case ACTION_REGISTER_PARALLEL:
		register_context(guc, (const void *)message);
		break;
	case ACTION_DEREGISTER:
		guc_unschedule(guc, context);
		guc_send_event(guc, EVENT_DEREGISTER_DONE, message[1]);
		break;
	case ACTION_CONTEXT_POLICIES:
		set_policies(guc, context, message + 2, message + length);
		break;
	case ACTION_SET_MODE:
		set_mode(guc, context, message[2]);
		break;
	case ACTION_SCHEDULE:
		if (context->width > 1)
			take_tails(guc, context);
		guc_schedule(guc, context);
		break;
	default:
		break;
	}
	return 0;
}
