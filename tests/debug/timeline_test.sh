#!/bin/bash
# SPDX-License-Identifier: MIT
# Our inferred timeline, against the in and out events of the same run.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/../selftests/lib/ktap.sh"

tracing=/sys/kernel/tracing

# The driver's own requests hold no work and are given no time, so an engine's is its clients'.
busy_of() {
	i915-trace report "$1" --format json | jq '[.processes[] | select(.requests > 0)] as $clients |
		{basis: .gpu.busy_basis, duration_ns, busy: ([$clients[], $clients[].engines[]] | group_by(.name) |
		map({key: .[0].name, value: (map(.busy_ns) | add)}) | from_entries)}'
}

# compare FIRST SECOND: the options of two clients that run together.
# shellcheck disable=SC2086
compare() {
	echo 16384 >$tracing/buffer_size_kb
	echo mono >$tracing/trace_clock
	exec 3<>"$dri/i915_trace"
	echo '! submit ready handover preempt complete retire prompt_completion' >&3
	echo i915_request_{add,in,out,retire} dma_fence_signaled >$tracing/set_event
	workload -N first $1 load &
	workload -N second $2 load
	wait $!
	echo >$tracing/set_event
	dd bs=4M count=1 status=none <&3 >ours
	cp $tracing/trace theirs
	echo >$tracing/trace

	jq -n --argjson ours "$(busy_of ours)" --argjson theirs "$(busy_of theirs)" '
		if [$ours.basis, $theirs.basis] != ["inferred", "measured"] then error("wrong bases") else $theirs.busy end |
		with_entries(.value = {measured: (100 * .value / $theirs.duration_ns), inferred: (100 * $ours.busy[.key] / $theirs.duration_ns)})' >figures
	jq -r 'to_entries[] | "\(.key): \(.value.inferred * 10 | round / 10)% inferred, \(.value.measured * 10 | round / 10)% measured"' figures
	equal "$(jq 'length >= 3 and all(.measured > 5 and (.inferred - .measured | fabs < 5))' figures)" true
}

test_one_engine() {
	compare '-n 40 -b 40000 -p 130000' '-n 50 -b 25000 -p 100000'
}

test_preempting() {
	compare '-n 40 -b 50000 -p 130000' '-n 70 -b 20000 -p 70000 -P 512'
	(($(i915-trace report ours --format json | jq .gpu.preemptions) > 0))
}

test_two_engines() {
	compare '-n 60 -b 40000 -p 70000 -e vcs0' '-n 80 -b 20000 -p 50000'
}

run_tests
