// SPDX-License-Identifier: MIT
#include "import/parse_thread.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/error.h"

#define BLOCKS		4
#define BLOCK_WORDS	32768
#define COMM_WORDS	(COMM_SIZE / sizeof(uint64_t))
#define EVENT_WORDS_MAX (3 + FIELD_COUNT + COMM_WORDS)
#define HAS_COMM	(1ull << 63)

/* Events are packed, as every cache line has to cross to the other CPU. */
struct block {
	uint64_t *end;
	int ret; /* of the source's last next(), with its message */
	char *error;
	uint64_t words[BLOCK_WORDS];
};

struct ahead {
	struct source source;
	struct source *inner;
	pthread_t thread;
	bool has_begun;
	bool has_thread;
	struct block *block;
	const uint64_t *next;

	pthread_mutex_t lock; /* for the rest */
	pthread_cond_t changed;
	unsigned int filled;
	unsigned int emptied;
	bool is_closing;
	struct block blocks[BLOCKS];
};

static uint64_t *pack(uint64_t *out, const struct event *event)
{
	*out++ = event->time_ns;
	*out++ = (uint64_t)event->id << 32 | event->device;
	*out++ = event->known | (event->comm ? HAS_COMM : 0);
	for_each_bit(field, event->known)
		*out++ = event->value[field];
	if (!event->comm)
		return out;
	comm_copy((char *)out, event->comm);
	return out + COMM_WORDS;
}

static const uint64_t *unpack(const uint64_t *in, struct event *event)
{
	bool has_comm = in[2] & HAS_COMM;

	event->time_ns = in[0];
	event->id = in[1] >> 32;
	event->device = in[1];
	event->known = in[2] & ~HAS_COMM;
	in += 3;
	for_each_bit(field, event->known)
		event->value[field] = *in++;
	event->comm = has_comm ? (const char *)in : NULL;
	return in + (has_comm ? COMM_WORDS : 0);
}

static bool fill(struct source *source, struct block *block)
{
	uint64_t *out = block->words;
	struct event event;
	int ret = 1;

	while (out + EVENT_WORDS_MAX <= block->words + BLOCK_WORDS &&
	       (ret = source->next(source, &event)) > 0)
		out = pack(out, &event);
	block->end = out;
	block->ret = ret;
	block->error = ret < 0 ? xasprintf("%s", error_message()) : NULL;
	return ret > 0;
}

static void *run(void *context)
{
	struct ahead *ahead = context;

	for (bool goes_on = true; goes_on;) {
		goes_on = fill(ahead->inner, &ahead->blocks[ahead->filled % BLOCKS]);

		pthread_mutex_lock(&ahead->lock);
		ahead->filled++;
		pthread_cond_signal(&ahead->changed);
		while (ahead->filled - ahead->emptied == BLOCKS && !ahead->is_closing)
			pthread_cond_wait(&ahead->changed, &ahead->lock);
		goes_on &= !ahead->is_closing;
		pthread_mutex_unlock(&ahead->lock);
	}
	return NULL;
}

static void take_block(struct ahead *ahead)
{
	pthread_mutex_lock(&ahead->lock);
	ahead->emptied += !!ahead->block;
	pthread_cond_signal(&ahead->changed);
	while (ahead->filled == ahead->emptied)
		pthread_cond_wait(&ahead->changed, &ahead->lock);
	ahead->block = &ahead->blocks[ahead->emptied % BLOCKS];
	ahead->next = ahead->block->words;
	pthread_mutex_unlock(&ahead->lock);
}

static int next_from_thread(struct source *source, struct event *event)
{
	struct ahead *ahead = container_of(source, struct ahead, source);

	while (ahead->next == ahead->block->end) {
		if (ahead->block->ret <= 0)
			return ahead->block->ret ?
				       fail(-ahead->block->ret, "%s", ahead->block->error) :
				       0;
		take_block(ahead);
	}
	ahead->next = unpack(ahead->next, event);
	return 1;
}

/* The thread starts at the call after the first event, which lasts until then. */
static int next_directly(struct source *source, struct event *event)
{
	struct ahead *ahead = container_of(source, struct ahead, source);
	int ret;

	ahead->has_thread = ahead->has_begun && !pthread_create(&ahead->thread, NULL, run, ahead);
	if (ahead->has_thread) {
		take_block(ahead);
		source->next = next_from_thread;
		return next_from_thread(source, event);
	}
	ret = ahead->inner->next(ahead->inner, event);
	ahead->has_begun = ret > 0 && event->id != I915_TRACE_LOSS;
	return ret;
}

static void ahead_close(struct source *source)
{
	struct ahead *ahead = container_of(source, struct ahead, source);

	pthread_mutex_lock(&ahead->lock);
	ahead->is_closing = true;
	pthread_cond_signal(&ahead->changed);
	pthread_mutex_unlock(&ahead->lock);
	if (ahead->has_thread)
		pthread_join(ahead->thread, NULL);
	for (int i = 0; i < BLOCKS; i++)
		free(ahead->blocks[i].error);
	free(ahead);
}

struct source *ahead_open(struct source *source)
{
	struct ahead *ahead = xalloc(sizeof(*ahead));

	ahead->source = (struct source){ next_directly, .close = ahead_close };
	ahead->inner = source;
	pthread_mutex_init(&ahead->lock, NULL);
	pthread_cond_init(&ahead->changed, NULL);
	return &ahead->source;
}
