#!/bin/bash
# SPDX-License-Identifier: MIT
# Each allocation that the module makes, or has made for it, fails in turn.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/../selftests/lib/ktap.sh"

debugfs=/sys/kernel/debug
bus=/sys/bus/pci/drivers/$driver

# aim DEPTH [START SIZE]: only allocations with the module, or else that code, among their last callers may fail.
aim() {
	local start size injector

	start=${2:-$(cat /sys/module/i915_trace/sections/.text)}
	size=${3:-$(modinfo -n i915_trace | xargs size -A | awk '$1 == ".text" { print $2 }')}
	for injector in "$debugfs"/{failslab,fail_page_alloc,fail_usercopy}; do
		printf '%#x\n' "$start" >"$injector/require-start"
		printf '%#x\n' $((start + size)) >"$injector/require-end"
		echo "$1" >"$injector/stacktrace-depth"
		echo 0 >"$injector/verbose"
	done
	# The kernel tells of some failed allocations itself. Anything worse is still in its log.
	dmesg --console-level emerg
	# Slabs take smaller pages, and do so at times that would upset the count.
	echo 4 >$debugfs/fail_page_alloc/min-order
	echo N | tee $debugfs/{failslab,fail_page_alloc}/ignore-gfp-wait >/dev/null
}

# each_failure AT_LEAST ACTION CHECK [REFUSALS]: fails ACTION's first allocation, then its second, until it has no more.
each_failure() {
	local nth left=0 status refusals=0

	for ((nth = 1; left == 0; nth++)); do
		status=0
		echo $nth >/proc/self/fail-nth
		eval "$2" 2>errors || status=$?
		read -r left </proc/self/fail-nth
		echo 0 >/proc/self/fail-nth
		((status == 0)) || grep -qE 'Cannot allocate memory|Bad address' errors || { cat errors && return 1; }
		refusals=$((refusals + (status != 0)))
		eval "$3"
	done
	dmesg --read-clear >log
	has_lines 0 'BUG|WARNING|UBSAN|KASAN' log || { cat log && return 1; }
	echo "$((nth - 2)) failures injected, of which $refusals were passed on"
	((nth - 2 >= $1 && status == 0 && refusals >= ${4:-0}))
}

still_traces() {
	exec 3<>"$dri/i915_trace"
	echo '! submit handover' >&3
	workload -n 3 burst
	dd bs=1M count=1 status=none <&3 | i915-trace cat - >lines
	exec 3<&-
	has_lines 3 'submit\(' <(grep -v job= lines)
	status_has 'probes: 0'
}

test_open() {
	aim 12
	echo '!' >"$dri/i915_trace"
	echo 16 >/sys/module/i915_trace/parameters/ring_size
	each_failure 2 ": <$dri/i915_trace" "status_has 'readers: 0'" 2
	each_failure 3 ": <$dri/i915_trace_pipe" "status_has 'readers: 0'" 3
	echo 65536 >/sys/module/i915_trace/parameters/ring_size
	each_failure 2 ": <$dri/i915_trace" "status_has 'readers: 0'" 1
	still_traces
}

drain() {
	dd bs=1M count=1 iflag=nonblock status=none <&4 2>/dev/null || true
}

# An event that could not be attached is in no mask. Reading the status tries it again.
after_attach() {
	if ((status == 0)); then
		[[ $(drain) == *"mask($event)"* ]] || echo "$event" >>withheld
		status_has "reader: * events=$event"
	fi
	echo '!' >&4
	status_has 'probes: 0'
	drain >/dev/null
}

test_attach_and_detach() {
	local event

	aim 16
	echo '!' >"$dri/i915_trace"
	exec 4<>"$dri/i915_trace_pipe"
	for event in submit handover object_get_fence dependency; do
		[[ $event != object_get_fence || $driver == i915 ]] || continue
		each_failure 2 "echo $event >&4" after_attach
	done
	grep -qx submit withheld
	echo submit >&4
	status_has 'submit: off'
	each_failure 1 "echo '!' >&4" "echo submit >&4"
	exec 4<&-
	still_traces
}

test_read_into_a_bad_page_loses_nothing() {
	local line

	aim 8
	echo '! submit' >"$dri/i915_trace"
	exec 3<"$dri/i915_trace_pipe"
	workload -n 3 burst
	echo 5 >/proc/self/fail-nth
	read -r line <&3 2>errors || true
	echo 0 >/proc/self/fail-nth
	grep -q 'Bad address' errors
	{ printf %s "$line" && dd bs=1M count=1 status=none <&3; } >lines
	has_lines 1 '^[0-9]+: mask\(submit\)$' lines
	has_lines 3 'submit\(' <(grep -v job= lines)
}

test_inventory() {
	aim 12
	i915-workload -n 100 -t buffers >ready &
	eventually test -s ready
	each_failure 2 "read -r _ <$dri/i915_trace_buffers" : 1
	(($(grep -c '^handle ' "$dri/i915_trace_buffers") >= 100))
}

# A device that could not be added is left untraced, and the driver binds all the same.
test_bind() {
	aim 12
	echo "$address" >"$bus/unbind"
	each_failure 4 "echo $address >$bus/bind" "[ -e $dri/i915_trace_status ] || touch untraced; echo $address >$bus/unbind"
	test -e untraced
	echo "$address" >"$bus/bind"
	still_traces
}

# Where the module will lie is not known, but no other is among insmod's callers.
test_load() {
	local module offsets nth times=$debugfs/failslab/times

	module=$(modinfo -n i915_trace)
	offsets=${offsets_file##*/}=$(<"$offsets_file")
	aim 16 0xffffffffa0000000 0x5f000000
	for ((nth = 1; ; nth++)); do
		rmmod i915_trace
		echo 1 >$times
		(echo $nth >/proc/self/fail-nth && exec insmod "$module" "$offsets")
		(($(cat $times) == 0)) || break
		[ ! -e "$dri/i915_trace_status" ] || status_has 'probes: 0'
	done
	echo "$((nth - 1)) failures injected"
	dmesg --read-clear >log
	has_lines 0 'BUG|WARNING|UBSAN|KASAN' log || { cat log && return 1; }
	((nth > 4))
	still_traces
}

run_tests
