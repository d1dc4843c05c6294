#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""usage: turns.py SEED ANSWERS

Runs random clients on one engine, whose firmware gives each context turns of 1 ms and
saves its counter only as it switches it out. Prints what a capture would hold, for
counted() in counted.bats, and writes each client's true busy time to ANSWERS.
"""
import json
import random
import sys

STEP_US = 10
TURN_US = 1000


class Client:
    def __init__(self, ctx):
        self.ctx = ctx
        self.batches = [random.randrange(100, 6000, STEP_US) for _ in range(25)]
        self.depth = random.choice([1, 1, 3])
        self.next_us = random.randrange(0, 5000, STEP_US)
        self.first = self.saved = random.choice([0, 2**32 - 20000])
        self.busy = self.submitted = 0
        self.queue = []

    def tell(self, now, event, seqno):
        print(now, event, 0, self.ctx, seqno, f"={self.saved % 2**32}")

    def submit(self, now):
        if self.batches and len(self.queue) < self.depth and now >= self.next_us:
            self.submitted += 1
            self.queue.append(self.batches.pop())
            print(now, "submit", 0, self.ctx, self.submitted)
            self.tell(now, "handover", self.submitted)

    def run(self, end):
        """Runs the step up to `end`."""
        self.busy += STEP_US
        self.queue[0] -= STEP_US
        if not self.queue[0]:
            self.queue.pop(0)
            self.tell(end, "complete", self.submitted - len(self.queue))
            self.next_us = end + random.randrange(2 * STEP_US, 4000, STEP_US)


def main():
    random.seed(int(sys.argv[1]))
    clients = [Client(ctx) for ctx in range(1, random.randint(3, 5))]
    waiting, now, turn_end = [], 0, TURN_US

    while any(client.batches or client.queue for client in clients):
        for client in clients:
            client.submit(now)
            if client.queue and client not in waiting:
                waiting.append(client)
        now += STEP_US
        if not waiting:
            continue
        running = waiting[0]
        running.run(now)
        if not running.queue or (now >= turn_end and len(waiting) > 1):
            running.saved = running.first + running.busy
            waiting = waiting[1:] + [running] * bool(running.queue)
            turn_end = now + TURN_US

    for client in clients:
        client.tell(now + STEP_US, "retire", client.submitted)
    with open(sys.argv[2], "w", encoding="utf-8") as answers:
        json.dump({100 + client.ctx: client.busy * 1000 for client in clients}, answers)


main()
