#!/bin/bash
# SPDX-License-Identifier: MIT
# The three files, from a shell.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/lib/ktap.sh"

send() {
	echo "$1" >"$dri/${2:-i915_trace}"
}

test_echo_toggles_through_either_stream() {
	send '-object_*'
	status_has 'object_bind: off'
	status_has 'submit: on'
	send 'object_bind,-submit' i915_trace_pipe
	status_has 'object_bind: on'
	status_has 'submit: off'
	status_has 'readers: 0'
	status_has 'probes: 0'
}

test_errors_change_nothing() {
	cat "$dri/i915_trace_status" >before
	fails_with 'Invalid argument' send '-submit nonsense'
	fails_with 'Invalid argument' send '-submit nonsense' i915_trace_pipe
	fails_with 'Argument list too long' send "$(printf -- '-submit %.0s' {1..200})"
	fails_with 'Invalid argument' dd if="$dri/i915_trace" bs=31 count=1
	fails_with 'Invalid argument' send '!' i915_trace_status
	dd if="$dri/i915_trace_status" bs=7 status=none | diff before -
}

test_dd_reads_the_header_and_writes_a_command() {
	printf '!,retire' | dd of="$dri/i915_trace" status=none
	equal "$(dd if="$dri/i915_trace" bs=32 count=1 status=none | od -An -j16 -N4 -tx4)" ' deadbeef'
	[[ $(dd if="$dri/i915_trace_pipe" bs=100 count=1 status=none) == *': mask(retire)' ]]
}

# The driver may retire the first client's requests after the switch, so each has its own name.
test_echo_steers_a_running_cat() {
	send '!,submit'
	cat "$dri/i915_trace_pipe" >text &
	eventually status_has 'readers: 1'
	workload -n 3 -N before burst
	send '!,retire'
	workload -n 5 -N after burst
	eventually has_lines 5 'retire\(.*comm="after"' text
	has_lines 3 'submit\(.*engine=rcs0 .*comm="before"' text
	has_lines 0 'submit\(.*comm="after"' text
	has_lines 2 ': mask\(' text
}

test_pipe_has_the_lines_that_the_command_makes_of_the_stream() {
	local kinds

	require_simulator "this resets an engine"
	send '!'
	cat "$dri/i915_trace" >stream &
	cat "$dri/i915_trace_pipe" >from_pipe &
	eventually status_has 'readers: 2'
	send '*'
	workload -n 2 -N $'a "b"\\\e[1m\xff' every-event
	eventually grep -q context_free from_pipe
	send '!'
	eventually has_lines 2 'mask\(!\)' from_pipe
	decoded() { i915-trace cat stream >from_stream && has_lines 2 'mask\(!\)' from_stream; }
	eventually decoded

	# Each ring has its own stamps, and an event at the moment of a switch may reach only one.
	ours() { grep -F 'comm="a \"b\"\\\x1b[1m\xff"' "$1" | cut -d' ' -f2- | sort; }
	diff <(ours from_pipe) <(ours from_stream)
	kinds() { sed -E 's/^[0-9]+: //; s/\(.*\)/()/; s/ comm=.*//; s/=\w*//g' "$1" | sort -u; }
	diff <(kinds from_pipe | grep -v loss) <(kinds from_stream | grep -v loss)
	kinds=$(ours from_pipe | sed 's/(.*//' | sort -u | xargs)
	if [ "$driver" = xe ]; then
		equal "${kinds/ object_move/}" 'complete context_create fault fence_wait handover object_bind object_create object_unbind process ready reset retire submit'
		return
	fi
	equal "$kinds" "complete context_create evict fault handover object_bind object_create\
 object_unbind preempt process ready reset retire shrink submit wait"
}

test_status_counts_losses_after_the_reader_has_gone() {
	local before

	before=$(sed -n 's/^lost: //p' "$dri/i915_trace_status")
	send '!,submit'
	echo 16 >/sys/module/i915_trace/parameters/ring_size
	exec 3<"$dri/i915_trace"
	echo 65536 >/sys/module/i915_trace/parameters/ring_size
	workload -n 50 burst
	status_has "reader: pid=$BASHPID ring_size=16 queued=16 lost=38 follows=default events=submit"
	exec 3<&-
	status_has "lost: $((before + 38))"
}

run_tests
