#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""usage: graphs.py SEED ANSWERS

Prints ten random graphs of requests, with a wait on each, as "requests" in common.bash takes them.
Each is built around its critical path, so the answers come from construction: for each wait,
its links as [ctx, time, running, behind others], in microseconds, and its time waking up.
"""
import json
import random
import sys

random.seed(int(sys.argv[1]))
lines, answers, contexts = [], [], iter(range(1, 1 << 20))


def request(engine, submit, handover, end, needs=()):
    ctx = next(contexts)
    lines.extend((submit, f"needs {engine} {ctx} 1 {other[0]} {other[1]} 1") for other in needs)
    for time, event in (submit, "submit"), (handover, "ready"), (handover, "handover"), (end, "complete"):
        lines.append((time, f"{event} {engine} {ctx} 1"))
    return engine, ctx


def graph(origin):
    """Engines 0 to 3 have the path, and engine 4 has dependencies that are met too early to matter."""
    now, path, last, used = origin + 1000, [], None, set()
    decoys = [request(4, origin, origin + i * 100, origin + i * 100 + 90) for i in range(5)]

    for step in range(random.randint(1, 12)):
        engine = random.choice([e for e in range(4) if not last or e != last[0]])
        needs = random.sample(decoys, random.randint(0, 3)) + [link[0] for link in path if random.random() < 0.2]
        needs += [last] if last else []
        random.shuffle(needs)
        run, queue = random.randint(100, 5000), random.choice([0, 0, random.randint(100, 3000)])
        submit = origin + 10 + step
        if queue:
            request(engine, now - 1, now - 1, now + queue)
        # On a semaphore, it is on its engine long before it can run.
        on_semaphore = last and not queue and engine not in used and random.random() < 0.5
        last = request(engine, submit, submit if on_semaphore else now, now + queue + run, needs)
        used.add(engine)
        path.append((last, now, now + queue, now + queue + run))
        now += queue + run

    begin, waking, pid = random.randint(origin + 1000, now - 1), random.randint(1, 500), 9000 + len(answers)
    fence = f"{last[0]} {last[1]} 1 {pid}"
    lines.extend(random.choice([
        [(begin, f"wait_begin {fence}"), (now + waking, f"wait_end {fence}")],
        [(begin, f"syncobj {fence} 0"), (now + waking, f"syncobj {fence} 1")],
        [(now + waking, f"poll {fence} {now + waking - begin}")]]))
    answers.append([[[ctx, end - max(ready, begin), end - max(start, begin), max(start - max(ready, begin), 0)]
                     for (_, ctx), ready, start, end in reversed(path) if end > begin], waking])


for number in range(10):
    graph(number * 200000)
for time, line in sorted(lines, key=lambda line: (line[0], "complete" not in line[1])):
    print(time, line)
with open(sys.argv[2], "w", encoding="ascii") as file:
    json.dump(answers, file, separators=(",", ":"))
