#!/bin/bash
# SPDX-License-Identifier: MIT
# Readers, devices and modules come and go. scripts/vm fails on any kernel warning.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/lib/ktap.sh"

bus=/sys/bus/pci/drivers/$driver
# A function that the module has a kprobe on, and two members that it reads.
probed=gen8_emit_flush_rcs bound=i915_vma.obj class=uabi_class
[ "$driver" = i915 ] || probed=xe_sched_job_push bound=xe_vma.gpuva.gem.obj class=logical_mask

nothing_is_attached() {
	! grep -qE 'i915|\[xe\]' /sys/kernel/debug/kprobes/list /sys/kernel/tracing/enabled_functions &&
		{ [ ! -e "$dri/i915_trace_status" ] || status_has 'probes: 0'; }
}

# A new reader sees a workload, with the engine $1 or, if that is empty, none.
traces() {
	i915-trace cat - <"$dri/i915_trace" >trace &
	eventually status_has 'readers: 1'
	workload -n 3 burst
	eventually has_lines 3 "submit\([0-9]+\) ${1:+engine=$1 }ctx=" trace
	kill $!
	wait $!
}

test_killed_reader_leaves_nothing_attached() {
	nothing_is_attached
	cat "$dri/i915_trace" >/dev/null &
	eventually status_has 'readers: 1'
	grep -q "$probed.*$driver" /sys/kernel/debug/kprobes/list
	workload -n 300 burst &
	kill -KILL %1
	wait %2
	eventually status_has 'readers: 0'
	nothing_is_attached
}

test_unbind_ends_readers_after_what_they_captured() {
	local blocked

	require_simulator "this unbinds the GPU"
	i915-trace cat -d "$card" >/dev/null 2>errors &
	blocked=$!
	exec 3<>"$dri/i915_trace"
	exec 4>"$dri/i915_trace"
	eventually status_has 'readers: 2'
	workload -n 7 burst

	echo "$address" >"$bus"/unbind
	ends_with 1 $blocked
	grep -q unbound errors
	nothing_is_attached
	fails_with 'No such device' dd of=stream bs=4096 <&3
	equal "$(i915-trace cat stream | grep -c 'submit(')" 7
	fails_with 'No such device' eval 'echo submit >&4'

	echo "$address" >"$bus"/bind
	find_card "$address"
	traces rcs0
	exec 3<&- 4>&-
}

test_driver_unloads_under_a_blocked_reader_and_comes_back() {
	require_simulator "this unloads the driver"
	cat "$dri/i915_trace_pipe" >/dev/null 2>&1 &
	eventually status_has 'readers: 1'
	eventually rmmod "$driver"
	ends_with 1 $!
	nothing_is_attached
	compgen -G '/dev/dri/card*' >/dev/null || fails_with 'modprobe i915' i915-trace cat

	rmmod i915_trace
	modprobe --ignore-install i915_trace
	modprobe "$driver"
	find_card "$address"
	status_has 'offsets: missing *'
	modprobe i915_trace
	i915-trace events -d "$card" >/dev/null
	status_has 'offsets: loaded'
	traces rcs0
}

test_open_file_pins_the_module() {
	require_simulator "this unloads the module"
	exec 3>"$dri/i915_trace"
	fails_with 'in use' rmmod i915_trace
	exec 3>&-
	rmmod i915_trace
	[ ! -e "$dri/i915_trace" ]
	nothing_is_attached
	workload -n 3 burst

	modprobe i915_trace ring_size=32
	status_has 'offsets: loaded'
	equal "$(cat /sys/module/i915_trace/parameters/ring_size)" 32
	echo 65536 >/sys/module/i915_trace/parameters/ring_size
}

test_offsets_of_another_build_are_not_used() {
	local parameter=$offsets_file good

	good=$(cat "$parameter")
	fails_with 'Invalid argument' eval "echo $bound:8 >$parameter"
	echo "${good/build_id:????/build_id:0000}" >"$parameter"
	status_has 'offsets: missing (those given are for another build *'
	status_has "object_bind: unavailable (needs the $([ "$driver" = xe ] && echo 'signature of *' || echo "offset of $bound"))"
	status_has 'signatures: unchecked *'
	# Under xe, even a job's own number is in a private structure.
	[ "$driver" = xe ] || { status_has 'handover: on' && traces ''; }
	echo "$good" >"$parameter"
	status_has 'object_bind: on'
}

test_engines_are_forgotten_with_their_offsets() {
	local parameter=$offsets_file good

	good=$(cat "$parameter")
	echo '! submit' >"$dri/i915_trace"
	traces rcs0
	echo "${good/$class/no_such_member}" >"$parameter"
	traces ''
	echo "$good" >"$parameter"
	traces rcs0
}

test_wrong_offsets_do_no_harm() {
	local parameter=$offsets_file good wrong

	require_simulator "this has the module read the wrong memory"
	good=$(cat "$parameter")
	exec 3<"$dri/i915_trace_pipe"
	for wrong in 0 12 136 1000000; do
		sed -E "s/(\.\w+):[0-9]+/\1:$wrong/g" <<<"$good" >"$parameter"
		workload -n 2 objects
		[ "$driver" = xe ] || workload fence evict
	done
	echo "$good" >"$parameter"
	if [ "$driver" = xe ]; then
		exec 3<&-
		traces rcs0
	else
		equal "$(dd bs=1M count=1 status=none <&3 | grep -c 'submit(')" 16
	fi
}

run_tests
