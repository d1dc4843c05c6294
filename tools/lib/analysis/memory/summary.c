// SPDX-License-Identifier: MIT
#include "analysis/memory/summary.h"

#include <errno.h>

#include "base/error.h"
#include "base/text.h"
#include "memory/from_fdinfo.h"
#include "memory/from_module.h"

#define OWNERS_NAMED 3

const struct column buffer_columns[] = {
	{ "size_bytes", "", 9, NULL, NULL },
	{ "region", "region", -8, NULL, NULL },
	{ "_state", "state", -9, NULL, NULL },
	{ "age_ns", "age", 8, NULL, NULL },
	{ "idle_ns", "GPU idle", 8, NULL, NULL },
	{ "_holders", "held by", 0, NULL, NULL },
	{ 0 },
};

static void describe_owner(struct figure *group, const struct owner *owner)
{
	figure_number(group, "pid", owner ? owner->key : 0, measured_if(owner));
	figure_text(group, "name", owner ? owner->name : NULL);
}

static void describe_owners(struct figure *row, const struct buffer *buffer)
{
	struct figure *list = figure_list(row, "holders");
	char text[256] = "";

	for (uint32_t i = 0; i < buffer->owner_count; i++) {
		describe_owner(figure_group(list, NULL), buffer->owners[i]);
		if (i < OWNERS_NAMED)
			TEXT_APPEND(text, "%s%s (%u)", i ? ", " : "", buffer->owners[i]->name,
				    (unsigned int)buffer->owners[i]->key);
	}
	if (buffer->owner_count > OWNERS_NAMED)
		TEXT_APPEND(text, " and %u more", buffer->owner_count - OWNERS_NAMED);
	TEXT_APPEND(text, "%s%s", *text ? "" : "no owner",
		    buffer->is_framebuffer ? ", as a framebuffer" : "");
	figure_text(row, "_holders", text);
	/* A buffer that never left its client was made by whoever has that client. */
	describe_owner(figure_group(row, "creator"),
		       buffer->is_private && buffer->owner_count == 1 ? buffer->owners[0] : NULL);
}

static void describe_buffer(struct figure *row, const struct inventory *inventory,
			    const struct buffer *buffer)
{
	const struct inventory_region *region = &inventory->regions[buffer->region];
	enum basis has_state = measured_if(buffer->resident_bytes != UNKNOWN_BYTES);
	uint64_t now_ns = inventory->began_ns;

	figure_number(row, "obj", buffer->key, BASIS_MEASURED);
	figure_number(row, "size_bytes", buffer->size, BASIS_MEASURED);
	figure_text(row, "region", region->name);
	figure_number(row, "device", region->device, measured_if(region->device != DEVICE_UNKNOWN));
	figure_flag(row, "resident", buffer->resident_bytes)->basis = has_state;
	figure_flag(row, "purgeable", buffer->purgeable_bytes)->basis = has_state;
	figure_flag(row, "framebuffer", buffer->is_framebuffer);
	figure_text(row, "_state",
		    !has_state		    ? NULL :
		    buffer->purgeable_bytes ? "purgeable" :
		    buffer->resident_bytes  ? "resident" :
					      "no pages");
	figure_number(row, "age_ns", now_ns - MIN(buffer->created_ns, now_ns),
		      measured_if(buffer->created_ns));
	figure_number(row, "idle_ns", now_ns - MIN(buffer->used_ns, now_ns),
		      measured_if(buffer->used_ns));
	describe_owners(row, buffer);
}

static int by_size(const void *first, const void *second)
{
	const struct buffer *a = *(struct buffer *const *)first,
			    *b = *(struct buffer *const *)second;

	return COMPARE(b->size, a->size)		     ?:
		       COMPARE(a->created_ns, b->created_ns) ?:
							       COMPARE(a->key, b->key);
}

static void describe_buffers(const struct inventory *inventory, struct figure *list)
{
	const struct buffer **sorted =
		xalloc((HASH_COUNT(inventory->buffers) + 1) * sizeof(void *));
	size_t count = 0;

	for (const struct buffer *buffer = inventory->buffers; buffer; buffer = buffer->hh.next)
		sorted[count++] = buffer;
	qsort(sorted, count, sizeof(void *), by_size);
	for (size_t i = 0; i < MIN(count, BUFFERS_LISTED); i++)
		describe_buffer(figure_group(list, NULL), inventory, sorted[i]);
	free(sorted);
}

static void note_if(struct figure *notes, bool condition, const char *text)
{
	if (condition)
		figure_text(notes, NULL, text);
}

static void note_kernel_counts(struct figure *notes, const struct figure *figures)
{
	bool has_rest = false, has_less = false, has_unknown = false;

	for_each_row(region, figures, "regions") {
		has_rest |= figure_at(region, "rest_bytes")->number;
		has_less |= figure_at(region, "kernel_bytes")->basis &&
			    !figure_at(region, "rest_bytes")->basis;
		has_unknown |= !strcmp(figure_at(region, "name")->text, "unknown");
	}
	note_if(notes, has_rest,
		"The rest is what the kernel counts beyond the resident buffers here. It is the driver's own, such as "
		"contexts and page tables, and buffers that are closed but still bound, busy or on their way to another process.");
	note_if(notes, has_less,
		"The kernel counts less than is resident here. i915 leaves out what it cannot shrink, such as a buffer "
		"on the screen, and xe what it has not yet mapped for the GPU.");
	note_if(notes, has_unknown,
		"Where some buffers are is unknown, as the module lacks the driver's offsets. Run: i915-trace doctor");
}

static void note_fdinfo(struct figure *notes, const struct inventory *inventory, const char *why)
{
	bool has_unknown = false;
	char text[1024] = "";

	for (const struct owner *owner = inventory->owners; owner; owner = owner->hh.next)
		has_unknown |= owner->has_unknown_handles;
	TEXT_APPEND(
		text,
		"These figures are from fdinfo, and not the module (%.*s). So they leave out what only a mapping or a framebuffer holds, "
		"they include the contexts that the driver made for each process, and who shares with whom is mostly unknown.%s%s",
		(int)strcspn(why, "\n"), why, strchr(why, '\n') ? " " : "",
		strchr(why, '\n') ? strchr(why, '\n') + 1 : "");
	figure_text(notes, NULL, text);
	note_if(notes, inventory->some_hidden,
		"Some processes are hidden from this user, and what they hold is missing.");
	note_if(notes, has_unknown,
		"This kernel's fdinfo has no memory figures, so what a process holds by handle is unknown. i915 has them from Linux 6.8.");
	note_if(notes, inventory->may_repeat,
		"The total has a shared buffer once for each client that has a handle of it.");
	note_if(notes, inventory->has_repeats,
		"Where there are both handles and descriptors of shared buffers, they are taken to be of the same buffers.");
	note_if(notes, inventory->may_have_foreign,
		"A dma-buf does not say which GPU made it, so some may be another GPU's.");
}

struct figure *memory_summary_describe(const struct inventory *inventory, enum grouping by,
				       const char *why_no_module)
{
	struct figure *figures = figure_group(NULL, NULL), *notes;

	figure_number(figures, "time_ns", inventory->began_ns, BASIS_MEASURED);
	figure_text(figures, "source", why_no_module ? "fdinfo" : "module");
	figure_text(figures, "by", grouping_names[by]);
	holdings_describe(inventory, by, figures);
	if (by == GROUP_BY_BUFFER)
		describe_buffers(inventory, figure_list(figures, "buffers"));
	figure_number(figures, "took_ns", inventory->ended_ns - inventory->began_ns,
		      BASIS_MEASURED);
	figure_number(figures, "longest_lock_ns", inventory->longest_lock_ns,
		      measured_if(!why_no_module));

	notes = figure_list(figures, "notes");
	if (why_no_module)
		note_fdinfo(notes, inventory, why_no_module);
	note_kernel_counts(notes, figures);
	note_if(notes, inventory->skipped_lists,
		"A process or a client was too busy to be looked at, so some buffers may be missing. Run this again.");
	return figures;
}

int memory_summary_take(const struct gpu *gpus, size_t count, enum grouping by, bool without_module,
			struct figure **figures)
{
	struct inventory inventory = { 0 };
	int err = without_module ? fail(EINVAL, "--no-module was given") :
				   inventory_from_module(&inventory, gpus, count);
	char *why = err ? xasprintf("%s", error_message()) : NULL;
	struct figure *devices;
	bool simulated = false;

	if (err) {
		inventory_free(&inventory);
		inventory = (struct inventory){ 0 };
	}
	if (err && by == GROUP_BY_BUFFER) {
		error_set("only the module can list single buffers: %s", why);
		free(why);
		return err;
	}
	if (err)
		inventory_from_fdinfo(&inventory, gpus, count);

	*figures = memory_summary_describe(&inventory, by, why);
	devices = figure_list(*figures, "devices");
	for (size_t i = 0; i < count; i++) {
		figure_number(devices, NULL, gpus[i].card, BASIS_MEASURED);
		simulated |= gpus[i].simulated;
	}
	figure_flag(*figures, "simulated", simulated);
	inventory_free(&inventory);
	free(why);
	return 0;
}
