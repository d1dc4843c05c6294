#!/bin/bash
# SPDX-License-Identifier: MIT
# The report on captures of real driver activity.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/lib/ktap.sh"

# Runs a command under a capture, and leaves that in the file "rec". Inference is enough for execlists.
reported() {
	exec 3<>"$dri/i915_trace"
	echo '! submit ready handover preempt complete retire reset wait_* prompt_completion' >&3
	! guc_schedules || echo runtime fence_wait >&3
	"$@"
	dd bs=4M count=1 status=none <&3 >rec
}

long_and_urgent_batches() {
	workload -N urgent -n 15 -b 40000 -p 60000 -P 512 load &
	workload -N patient -n 20 -b 5000 load
	wait $!
}

test_explanation_names_the_client_in_the_way() {
	local explanation

	reported long_and_urgent_batches
	report_is '[.processes[] | select(.pid) | [.name, .requests]]' '[["urgent",15],["patient",20]]'
	report_is '[.gpu.busy_basis, .gpu.busy_percent <= 100]' "[\"$(guc_schedules && echo measured || echo inferred)\",true]"
	explanation=$(i915-trace report rec --format json | jq -r '[.waits.slowest[] | select(.name == "patient" and .others_ns > 20e6)][0].explanation')
	[[ $explanation == 'patient (pid '*' behind urgent (pid '* ]] || equal "$explanation" ''
}

test_hang_is_put_down_to_the_guilty_request() {
	require_driver i915
	require_simulator "this resets an engine"
	reported workload -N stuck hang
	# The second wait, for the guilty request itself, lasts until the driver next looks at its queue.
	report_is '[(.processes[] | select(.resets > 0).name), (.waits.slowest | min_by(.time_ns) | .own_earlier_ns > .running_ns)]' \
		'["stuck",true]'
}

# The driver dumps the hung request before it resets the engine, unless that is switched off.
test_hang_is_traced_through_the_drivers_error_capture() {
	local state=/sys/class/drm/card$card/error

	require_driver i915
	require_simulator "this resets an engine"
	[ -e "$state" ] || skip "this needs a kernel with CONFIG_DRM_I915_CAPTURE_ERROR"
	echo >"$state"
	reported workload -N stuck hang
	eventually grep -aq 'GPU HANG' "$state"
	report_is '[.processes[] | select(.resets > 0).pid]' "[$(sed -n 's/^Active process .*: stuck \[\([0-9]*\)\].*/\1/p' "$state")]"
	echo >"$state"
}

# The kernel's symbols would be most of the file, and of a test's time. No event of ours uses them.
extract() {
	head -n 100 /proc/kallsyms >symbols
	unshare --mount sh -c "mount --bind symbols /proc/kallsyms && trace-cmd extract $*" >/dev/null 2>&1
}

test_ftrace_text_and_trace_dat_agree_with_the_workload() {
	local file

	require_driver i915
	require_programs trace-cmd
	trace-cmd start -B selftest -e 'i915:i915_request_*' -e i915:i915_gem_object_create -e dma_fence >/dev/null
	workload -n 3 -N 'two words' requests
	trace-cmd stop -B selftest
	cp /sys/kernel/tracing/instances/selftest/trace text
	extract -B selftest -o v7
	trace-cmd convert -i v7 -o v6 --file-version 6 --compression none >/dev/null 2>&1

	for file in text v6 v7; do
		report_is '[[.engines[].requests], .processes[0].name, .waits.count, .gpu.latency.count]' \
			'[[3,3,3,3],"two words",12,12]' $file
	done
	head -c -3000 v6 >short
	fails_with 'damaged or cut short' i915-trace report short
}

test_clock_that_counts_no_nanoseconds_is_refused() {
	require_driver i915
	require_programs trace-cmd
	trace-cmd start -B selftest -C counter -e 'i915:i915_request_*' >/dev/null
	workload -n 3 -b 100000 load
	cp /sys/kernel/tracing/instances/selftest/trace text
	extract -B selftest -o dat
	fails_with 'does not count nanoseconds' i915-trace report dat
	fails_with 'a clock that does not count seconds' i915-trace report text
}

test_events_in_two_buffers_are_counted_once() {
	require_driver i915
	require_programs trace-cmd
	trace-cmd start -B first -e 'i915:i915_request_*' -B second -e 'i915:i915_request_*' >/dev/null
	workload -n 1 requests
	extract -B first -B second -o dat
	report_is '[.gpu.requests, .waits.count]' '[4,4]' dat
}

test_latency_format_reads_as_the_usual_one() {
	local instance=/sys/kernel/tracing/instances/selftest

	require_driver i915
	mkdir $instance
	echo 1 | tee $instance/events/i915/i915_request_*/enable >/dev/null
	workload -n 1 -N client requests
	echo latency-format >$instance/trace_options
	cp $instance/trace text
	rmdir $instance
	report_is '[.gpu.requests, .waits.count, .processes[0].name, .damaged_lines]' '[4,4,"client",0]' text
}

keep_probes=1 kernel_tests='hang|ftrace' run_tests
