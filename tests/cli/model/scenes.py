#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Prints the input of requests() for a program that draws on a screen with a vblank every 16 ms.

usage: scenes.py COUNT [KEY=MICROSECONDS]... [FRAME:KEY=MICROSECONDS]...

The program is pid 101. It begins each frame as the one before is shown. The keys are:
  cpu       before its submit
  gpu       its own work
  rival     pid 103 has the engine first
  producer  it needs a request of pid 104 on another engine
  composite if not 0, pid 102 draws for that long with the frame, and flips its own buffer
  late      the compositor, or else the kernel, does nothing for this long
  blocked   pid 103 has the engine ahead of the compositor
  as_write  if not 0, the compositor's read is marked as a write
"""
import sys

REFRESH = 16000
lines = []
seqnos = {}


def say(time, *words):
    lines.append((time, len(lines), ' '.join(map(str, (time, *words)))))


def run(ctx, submit, start, length, uses=(), engine=0, needs=None):
    seqno = seqnos[ctx] = seqnos.get(ctx, 0) + 1
    for kind, buffer in uses:
        say(submit, kind, buffer, ctx, seqno)
    if needs:
        say(submit, 'needs', engine, ctx, seqno, *needs)
    say(submit, 'submit', engine, ctx, seqno)
    for event in 'ready', 'handover':
        say(start if needs else submit, event, engine, ctx, seqno)
    say(start + length, 'complete', engine, ctx, seqno)
    return start + length


def draw(index, now, cpu, gpu, rival, producer, composite, late, blocked, as_write):
    submit = start = now + cpu
    buffer, needs = 10 + index % 2, None
    if rival:
        start = run(3, submit, submit, rival)
    if producer:
        start = run(4, submit, submit, producer, engine=2)
        needs = 2, 4, seqnos[4]
    done = run(1, submit, start, gpu, [('write', buffer)], needs=needs)
    if composite:
        submit = start = done + late
        if blocked:
            start = run(3, submit, submit, blocked)
        uses = [('write' if as_write else 'read', buffer), ('write', 20 + index % 2)]
        done = run(2, submit, start, composite, uses[::1 if index % 2 else -1])
        say(submit + 10, 'commit', 20 + index % 2, 102)
    else:
        say(submit + 10, 'commit', buffer, 101)
        done += late
    vblank = done // REFRESH + 1
    say(vblank * REFRESH, 'flip', vblank)
    return vblank * REFRESH


def main():
    settings = {}
    for word in sys.argv[2:]:
        frame, _, setting = word.rpartition(':')
        key, value = setting.split('=')
        settings.setdefault(frame, {})[key] = int(value)
    usual = dict(cpu=1000, gpu=3000, rival=0, producer=0, composite=0, late=0, blocked=0, as_write=0)
    now = 0
    for index in range(1, int(sys.argv[1]) + 1):
        now = draw(index, now, **{**usual, **settings.get('', {}), **settings.get(str(index), {})})
    print('\n'.join(line for _, _, line in sorted(lines)))


main()
