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
	int ret; /* from the source's last next(); @error has its message */
	char *error;
	uint64_t words[BLOCK_WORDS];
};

struct parse_thread {
	struct source source;
	struct source *inner;
	pthread_t thread;
	bool has_begun;
	bool has_thread;
	struct block *block;
	const uint64_t *next;

	pthread_mutex_t lock; /* protects the members below */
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
	struct parse_thread *parser = context;

	for (bool goes_on = true; goes_on;) {
		goes_on = fill(parser->inner, &parser->blocks[parser->filled % BLOCKS]);

		pthread_mutex_lock(&parser->lock);
		parser->filled++;
		pthread_cond_signal(&parser->changed);
		while (parser->filled - parser->emptied == BLOCKS && !parser->is_closing)
			pthread_cond_wait(&parser->changed, &parser->lock);
		goes_on &= !parser->is_closing;
		pthread_mutex_unlock(&parser->lock);
	}
	return NULL;
}

static void take_block(struct parse_thread *parser)
{
	pthread_mutex_lock(&parser->lock);
	parser->emptied += !!parser->block;
	pthread_cond_signal(&parser->changed);
	while (parser->filled == parser->emptied)
		pthread_cond_wait(&parser->changed, &parser->lock);
	parser->block = &parser->blocks[parser->emptied % BLOCKS];
	parser->next = parser->block->words;
	pthread_mutex_unlock(&parser->lock);
}

static int next_from_thread(struct source *source, struct event *event)
{
	struct parse_thread *parser = container_of(source, struct parse_thread, source);

	while (parser->next == parser->block->end) {
		if (parser->block->ret <= 0)
			return parser->block->ret ?
				       fail(-parser->block->ret, "%s", parser->block->error) :
				       0;
		take_block(parser);
	}
	parser->next = unpack(parser->next, event);
	return 1;
}

/* Start the thread only on the call after the first event, whose comm must stay valid until then. */
static int next_directly(struct source *source, struct event *event)
{
	struct parse_thread *parser = container_of(source, struct parse_thread, source);
	int ret;

	parser->has_thread = parser->has_begun &&
			     !pthread_create(&parser->thread, NULL, run, parser);
	if (parser->has_thread) {
		take_block(parser);
		source->next = next_from_thread;
		return next_from_thread(source, event);
	}
	ret = parser->inner->next(parser->inner, event);
	parser->has_begun = ret > 0 && event->id != I915_TRACE_LOSS;
	return ret;
}

static void parser_close(struct source *source)
{
	struct parse_thread *parser = container_of(source, struct parse_thread, source);

	pthread_mutex_lock(&parser->lock);
	parser->is_closing = true;
	pthread_cond_signal(&parser->changed);
	pthread_mutex_unlock(&parser->lock);
	if (parser->has_thread)
		pthread_join(parser->thread, NULL);
	for (int i = 0; i < BLOCKS; i++)
		free(parser->blocks[i].error);
	free(parser);
}

struct source *parse_thread_open(struct source *source)
{
	struct parse_thread *parser = xalloc(sizeof(*parser));

	parser->source = (struct source){ next_directly, .close = parser_close };
	parser->inner = source;
	pthread_mutex_init(&parser->lock, NULL);
	pthread_cond_init(&parser->changed, NULL);
	return &parser->source;
}
