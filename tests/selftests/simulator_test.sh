#!/bin/bash
# SPDX-License-Identifier: MIT
# The simulated GPU itself. These need: scripts/vm --gpus 2 --gpu-log "$I915_TRACE_GPU_LOG"
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/lib/ktap.sh"

test_batches_run_for_their_time_on_every_engine() {
	local engine

	for engine in rcs0 bcs0 vcs0 vecs0; do
		logged workload -e $engine -b 3000 -n 5 load
		awk -v engine=$engine '
			$3 != engine { exit 1 }
			$4 == "start" || $4 == "resume" { since = $1 }
			$4 == "preempt" || $4 == "end" { ran += $1 - since }
			$4 == "end" { whole += ran >= 2990000 && $7 > 0; ran = 0 }
			END { exit whole != 5 }' log
	done
}

test_log_shows_preemption_and_reset() {
	logged workload preempt
	[[ $(cut -d' ' -f4 log | xargs) == start*'preempt start end resume'*end ]]
	logged workload hang
	[[ $(cut -d' ' -f3,4 log | xargs) == 'bcs0 start bcs0 reset'* ]]
}

test_second_gpu_has_its_own_stream() {
	require_driver i915
	[ -e /sys/kernel/debug/dri/1/i915_trace ] || skip "this needs a second GPU"
	i915-trace cat -d 0 -e submit,complete --format csv >first &
	i915-trace cat -d 1 -e submit,complete --format csv >second &
	eventually grep -q mask first
	eventually grep -q mask second
	logged i915-workload -d 1 -n 5 burst
	i915-workload -d 0 -n 3 burst

	has_lines 5 '^[0-9]+ 1 rcs0 end ' log
	eventually has_lines 10 ',1,(submit|complete),i915-workload' second
	eventually has_lines 6 ',0,(submit|complete),i915-workload' first
	has_lines 3 ',submit,' first
	has_lines 5 ',submit,' second
}

test_oa_unit_gives_reports_to_igt() {
	require_driver i915
	[ -n "${I915_TRACE_GUEST:-}" ] || skip "this needs the simulated GPU"
	require_programs i915-perf-recorder i915-perf-reader
	env --default-signal=INT i915-perf-recorder -d 0 -m RenderBasic -p 0.001 -o oa >/dev/null 2>&1 &
	has_reports() { [ -e oa ] && [ "$(stat -c %s oa)" -gt 30000 ]; }
	eventually has_reports
	kill -INT $!
	wait $!
	i915-perf-reader oa >summary
	grep -Eq '^Reports: [0-9]{3,}' summary
}

kernel_tests='preemption|second_gpu' run_tests
