#!/bin/bash
# SPDX-License-Identifier: MIT
# Our inferred timeline, against the in and out events of the same run. Both must
# measure the same thing: from when a request is given to the engine until it is
# signalled or preempted. "make bench" sets inference against true execution.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/../selftests/lib/ktap.sh"

tracing=/sys/kernel/tracing

# A tasklet tells of "out", and on a slow machine it runs milliseconds after the fact. So each "out" is
# moved to its cause: the request's signal, or the "in" that displaced it. The driver's own are left out.
outs_at_their_causes() {
	perl -ne 'my ($time, $event, $fields) = /(\d+\.\d+): (?:i915_request|dma_fence)_(\w+): (.*)/ or next;
		my $request = join ":", $fields =~ /(?:ctx|context)=(\d+),? seqno=(\d+)/;
		my ($engine) = $fields =~ /engine=(\S+)/;

		$last_in{$engine} = $time if $event eq "in";
		($named{$request}) = $fields =~ /(.*), tail/ if $event eq "add";
		next if !$named{$request} || $event eq "out" && (/completed\?=1/ || !$open{$request});

		s/$time/$last_in{$engine}/ if $event eq "out";
		$open{$request} += ($event eq "in") - ($event eq "out");
		print;
		print s/dma_fence.*/i915_request_out: $named{$request}, completed?=1/r x delete $open{$request} if $event eq "signaled"'
}

# From the driver's own requests, which have no pid, inference would learn to deduct a delay that "in" has too.
only_clients() {
	perl -e '$/ = \32; while (<STDIN>) {
		my ($id, $pid) = unpack "x12 L x12 L";
		print if $pid || $id == 0 || $id == 13 || $id == 14 }'
}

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
	dd bs=4M count=1 status=none <&3 | only_clients >ours
	outs_at_their_causes <$tracing/trace >theirs
	echo >$tracing/trace

	jq -n --argjson ours "$(busy_of ours)" --argjson theirs "$(busy_of theirs)" '
		if [$ours.basis, $theirs.basis] != ["inferred", "measured"] then error("wrong bases") else $theirs.busy end |
		with_entries(.value = {measured: (100 * .value / $theirs.duration_ns), inferred: (100 * $ours.busy[.key] / $theirs.duration_ns)})' >figures
	jq -r 'to_entries[] | "\(.key): \(.value.inferred * 10 | round / 10)% inferred, \(.value.measured * 10 | round / 10)% measured"' figures
	equal "$(jq 'length >= 3 and all(.measured > 5 and (.inferred - .measured | fabs < 3))' figures)" true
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
