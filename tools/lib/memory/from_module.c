// SPDX-License-Identifier: MIT
#include "memory/from_module.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/error.h"
#include "base/lines.h"
#include "base/text.h"
#include "device/debugfs.h"
#include "device/health.h"
#include "device/proc.h"

/* Its buffers are listed first, and who has it open afterwards. */
struct client {
	uint64_t key;
	struct buffer **buffers;
	size_t buffer_count;
	struct owner **owners;
	size_t owner_count;
	UT_hash_handle hh;
};

struct parser {
	struct inventory *inventory;
	uint32_t device;
	struct client *clients;
	char *rest; /* of the line */
};

static char *word(struct parser *parser)
{
	return strsep(&parser->rest, " ") ?: "";
}

static uint64_t number(struct parser *parser)
{
	return strtoull(word(parser), NULL, 10);
}

static struct client *client_of(struct parser *parser, uint64_t key)
{
	struct client *client = hash_find(parser->clients, key);

	if (!client) {
		client = xalloc(sizeof(*client));
		client->key = key;
		hash_add(parser->clients, client);
	}
	return client;
}

static void parse_header(struct parser *parser)
{
	struct inventory *inventory = parser->inventory;
	uint64_t began_ns = number(parser), lock_ns;

	inventory->began_ns = inventory->began_ns ?: began_ns;
	inventory->ended_ns = number(parser);
	lock_ns = number(parser);
	inventory->longest_lock_ns = MAX(inventory->longest_lock_ns, lock_ns);
	inventory->skipped_lists += number(parser);
}

/* The name has \NNN, in octal, for each byte that is a space, a backslash or not printable. */
static void parse_process(struct parser *parser)
{
	struct owner *owner = inventory_owner(parser->inventory, number(parser));
	size_t length = 0;

	owner->cgroup_id = number(parser);
	owner->parent = number(parser);
	for (const char *at = word(parser); *at && length < sizeof(owner->name) - 1; length++) {
		unsigned int byte = (unsigned char)*at;
		int size = 1;

		sscanf(at, "\\%3o%n", &byte, &size);
		owner->name[length] = (char)byte;
		at += size;
	}
	owner->name[length] = '\0';
}

static void parse_client(struct parser *parser)
{
	struct owner *owner = inventory_owner(parser->inventory, number(parser));
	struct client *client = client_of(parser, number(parser));

	if (client->owner_count && client->owners[client->owner_count - 1] == owner)
		return;
	client->owners = xappend(client->owners, client->owner_count, sizeof(void *));
	client->owners[client->owner_count++] = owner;
}

static uint64_t bytes_if(const struct buffer *buffer, const char *flags, char letter)
{
	return strchr(flags, '?') ? UNKNOWN_BYTES : strchr(flags, letter) ? buffer->size : 0;
}

static void parse_buffer(struct parser *parser, const char *kind)
{
	uint64_t holder = number(parser);
	struct buffer *buffer = inventory_buffer(parser->inventory, number(parser));
	struct client *client;
	const char *flags;
	uint64_t used_ns;

	buffer->size = number(parser);
	buffer->region = inventory_region(parser->inventory, word(parser), parser->device);
	flags = word(parser);
	buffer->resident_bytes = bytes_if(buffer, flags, 'r');
	buffer->purgeable_bytes = bytes_if(buffer, flags, 'p');
	buffer->is_private |= !!strchr(flags, 'o');
	buffer->created_ns = number(parser);
	used_ns = number(parser);
	buffer->used_ns = MAX(buffer->used_ns, used_ns);
	buffer->origin = number(parser);
	buffer->is_framebuffer |= !strcmp(kind, "framebuffer");

	if (!strcmp(kind, "descriptor") || !strcmp(kind, "mapping")) {
		buffer_add_owner(buffer, inventory_owner(parser->inventory, holder));
	} else if (holder) {
		client = client_of(parser, holder);
		client->buffers = xappend(client->buffers, client->buffer_count, sizeof(void *));
		client->buffers[client->buffer_count++] = buffer;
	}
}

/* A newer module may have other kinds of line. */
static void parse_line(struct parser *parser)
{
	const char *kind = word(parser);

	if (!strcmp(kind, "handle") || !strcmp(kind, "framebuffer") ||
	    !strcmp(kind, "descriptor") || !strcmp(kind, "mapping"))
		parse_buffer(parser, kind);
	else if (!strcmp(kind, "client"))
		parse_client(parser);
	else if (!strcmp(kind, "process"))
		parse_process(parser);
	else if (!strcmp(kind, "inventory"))
		parse_header(parser);
}

/* A session manager's copy of a descriptor counts only if nobody else has the client. */
static void give_to_owners(struct client *client)
{
	bool has_user = false;

	for (size_t i = 0; i < client->owner_count; i++)
		has_user |= !proc_is_broker(client->owners[i]->name);
	for (size_t i = 0; i < client->owner_count; i++) {
		if (has_user && proc_is_broker(client->owners[i]->name))
			continue;
		for (size_t j = 0; j < client->buffer_count; j++)
			buffer_add_owner(client->buffers[j], client->owners[i]);
	}
	free(client->buffers);
	free(client->owners);
	free(client);
}

int inventory_parse(struct inventory *inventory, struct input *input, uint32_t device)
{
	struct parser parser = { inventory, .device = device };
	struct lines lines = { .input = input };
	int ret;

	while ((ret = lines_next(&lines)) > 0) {
		parser.rest = lines.start;
		parse_line(&parser);
	}
	hash_free(parser.clients, give_to_owners);
	inventory_sort_owners(inventory);
	return ret;
}

int inventory_add_from_module(struct inventory *inventory, const struct gpu *gpu, bool may_load)
{
	int ret = debugfs_open_buffers(gpu, may_load);
	struct input input;

	if (ret < 0)
		return ret;
	input_from_fd(&input, ret, "i915_trace_buffers");
	ret = inventory_parse(inventory, &input, gpu->card);
	input_close(&input);
	return ret;
}

/* The number of bytes follows @lead in @file, which is in the card's folder of debugfs. */
static const struct kernel_count {
	const char *region;
	const char *file;
	const char *lead;
} kernel_counts[] = {
	{ "system", "i915_gem_objects", " objects, " },
	{ "system", "gtt_mm", "usage: " },
	{ "stolen", "stolen_mm", "usage: " },
	{ "vram0", "vram0_mm", "usage: " },
	{ "vram1", "vram1_mm", "usage: " },
	{ "vram0", "tile0/vram_mm", "usage: " },
	{ "vram1", "tile1/vram_mm", "usage: " },
};

/* Adds what the driver itself says that it has in each region, where it does. */
static void add_kernel_counts(struct inventory *inventory, const struct gpu *gpu)
{
	for (const struct kernel_count *count = kernel_counts;
	     count < kernel_counts + ARRAY_SIZE(kernel_counts); count++) {
		uint64_t *sum;
		char text[512];
		const char *at;

		sysfs_read(path_of(DEBUGFS "/dri/%u/%s", gpu->card, count->file), text,
			   sizeof(text));
		at = strstr(text, count->lead);
		if (!at)
			continue;
		sum = &inventory->regions[inventory_region(inventory, count->region, gpu->card)]
			       .kernel_bytes;
		*sum = (*sum == UNKNOWN_BYTES ? 0 : *sum) +
		       strtoull(at + strlen(count->lead), NULL, 10);
	}
}

int inventory_from_module(struct inventory *inventory, const struct gpu *gpus, size_t count)
{
	if (*sysfs_root())
		return fail(EINVAL, "I915_TRACE_ROOT is set");
	if (health_lockdown())
		return fail(
			EPERM,
			"the kernel's lockdown, which Secure Boot turns on, rules out the module");

	for (size_t i = 0; i < count; i++) {
		int err = inventory_add_from_module(inventory, &gpus[i], true);

		if (err)
			return err;
		add_kernel_counts(inventory, &gpus[i]);
	}
	inventory_merge_imports(inventory);
	for (struct owner *owner = inventory->owners; owner; owner = owner->hh.next)
		owner->cgroup = cgroup_label_of_id(owner->cgroup_id, owner->key);
	return 0;
}
