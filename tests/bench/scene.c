// SPDX-License-Identifier: MIT
/*
 * usage: scene FRAMES >RECORDING
 *
 * Makes a recording of a made-up desktop. In each frame a game needs a decoder's request and waits
 * for its own, and a compositor needs the game's and flips. Every hundredth frame is slow.
 */
#include <stdlib.h>
#include <unistd.h>

#include "capture/stream.h"
#include "recording/writer.h"

#define REFRESH_NS     16666667ull
#define STEP_NS	       20000
#define CLOCK_KHZ      19200
#define F(name, value) FIELD(name), (uint64_t)(value)
#define SAY(id, ...)   say(I915_TRACE_##id, (const uint64_t[]){ __VA_ARGS__, FIELD_LIMIT })
#define REQUEST(client)                                                                \
	F(CTX, (client)->ctx), F(SEQNO, (client)->seqno), F(ENGINE, (client)->engine), \
		F(PID, (client)->pid)

struct client {
	uint32_t pid, ctx, engine, seqno, ticks;
};

static struct recording recording = { .fd = STDOUT_FILENO };
static uint64_t now_ns = 100 * NS_PER_S;

static void add(struct i915_trace_event record)
{
	recording_add(&recording, PART_EVENTS, &record, sizeof(record));
}

static void say(uint32_t id, const uint64_t *fields)
{
	struct event event = { now_ns += STEP_NS + random() % STEP_NS, .id = id };
	struct i915_trace_event more;

	for (; *fields != FIELD_LIMIT; fields += 2)
		event_set(&event, fields[0], fields[1]);
	if (stream_encode_continuation(&event, &more))
		add(more);
	add(stream_encode(&event));
}

static void submit(struct client *client, const struct client *needed, uint64_t read,
		   uint64_t written)
{
	client->seqno++;
	if (needed)
		SAY(DEPENDENCY, REQUEST(client), F(ON_CTX, needed->ctx), F(ON_SEQNO, needed->seqno),
		    F(ON_ENGINE, needed->engine), F(ON_PID, needed->pid));
	if (read)
		SAY(ACCESS, F(OBJ, read), F(PID, client->pid), F(ON_CTX, client->ctx),
		    F(ON_SEQNO, client->seqno));
	SAY(ACCESS, F(OBJ, written), F(WRITE, 1), F(PID, client->pid), F(ON_CTX, client->ctx),
	    F(ON_SEQNO, client->seqno));
	SAY(SUBMIT, REQUEST(client));
}

static void sample(const struct client *client)
{
	SAY(RUNTIME, REQUEST(client), F(TICKS, client->ticks), F(KHZ, CLOCK_KHZ));
}

static void run(struct client *client, uint64_t length_ns)
{
	SAY(READY, REQUEST(client));
	sample(client);
	SAY(HANDOVER, REQUEST(client));
	now_ns += length_ns;
	client->ticks += length_ns * CLOCK_KHZ / NS_PER_MS;
	sample(client);
	SAY(COMPLETE, REQUEST(client));
	sample(client);
	SAY(RETIRE, REQUEST(client));
}

static void draw(long frame)
{
	static struct client decoder = { 101, 11, .engine = I915_TRACE_ENGINE(2, 0) },
			     game = { 102, 12, .engine = I915_TRACE_ENGINE(0, 0) },
			     compositor = { 103, 13, .engine = I915_TRACE_ENGINE(0, 0) };
	uint64_t video = 10 + frame % 2, window = 20 + frame % 2, screen = 30 + frame % 2;

	submit(&decoder, NULL, 0, video);
	submit(&game, &decoder, video, window);
	submit(&compositor, &game, window, screen);
	SAY(COMMIT, F(OBJ, screen), F(PID, compositor.pid), F(ON_CTX, compositor.ctx),
	    F(ON_SEQNO, compositor.seqno));
	SAY(FENCE_WAIT, REQUEST(&game), F(TID, game.pid), F(VIA, I915_TRACE_VIA_SYNCOBJ),
	    F(CALL, I915_TRACE_CALL_WAIT));
	run(&decoder, (frame % 100 ? 2 : 60) * NS_PER_MS);
	run(&game, 5 * NS_PER_MS + random() % NS_PER_MS);
	SAY(FENCE_WAIT, REQUEST(&game), F(TID, game.pid), F(VIA, I915_TRACE_VIA_SYNCOBJ),
	    F(CALL, I915_TRACE_CALL_WAIT), F(OUTCOME, I915_TRACE_SIGNALLED));
	run(&compositor, NS_PER_MS);

	now_ns += REFRESH_NS - now_ns % REFRESH_NS;
	SAY(FLIP, F(VBLANK, now_ns / REFRESH_NS), F(AT_NS, now_ns / REFRESH_NS * REFRESH_NS));
	SAY(VBLANK, F(VBLANK, now_ns / REFRESH_NS), F(AT_NS, now_ns / REFRESH_NS * REFRESH_NS));
}

int main(int argc, char **argv)
{
	long frames = argc > 1 ? strtol(argv[1], NULL, 10) : 0;

	add((struct i915_trace_event){ now_ns, .seqno = I915_TRACE_MAGIC,
				       .arg2 = SIMULATED_SUBSYSTEM });
	SAY(MASK, F(EVENTS, I915_TRACE_I915_EVENTS | EVENT_BIT(PROMPT_COMPLETION)));
	for (long frame = 1; frame <= frames; frame++)
		draw(frame);
	recording_add_detail(&recording, "ended_ns", xasprintf("%llu", (unsigned long long)now_ns));
	recording_end(&recording);
	return !!recording.error;
}
