#!/bin/bash
# SPDX-License-Identifier: MIT
# Spans from Mesa and from libi915span, on the driver.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/lib/ktap.sh"

counts() {
	i915-trace report "$1" --format json | jq -c '[.spans[] | {(.name): .count}] | sort_by(keys) | add'
}

test_mesa_gives_a_span_for_each_draw() {
	GPU_TRACE=1 MESA_GPU_TRACES=print "$gl_client" 40 7 >mixed
	grep -q 'Rendering with Mesa Intel' mixed
	equal "$(counts mixed | jq .draw)" 280
}

# Compares the spans of each batch with the time between its start and end in the simulator's log.
agrees_with_the_simulator() {
	local engine=$1 span=$2 pid

	[ -n "${I915_TRACE_GPU_LOG:-}" ] || skip "this needs the simulator's log"
	I915_GPU_TRACES=print workload -e "$engine" -n 9 -b 20000 frames >spans
	i915-trace cat spans --format json >spans.json
	pid=$(jq -rs '.[0].params.pid' spans.json)
	awk -v engine="$engine" -v pid="$pid" '$3 == engine && $4 == "start" { start = $1 }
		$3 == engine && $4 == "end" && $7 == pid { print $1 - start }' "$I915_TRACE_GPU_LOG" >truth
	jq "select(.name == \"$span\").duration_ns" spans.json | paste - truth | awk '
		{ error = 100 * ($1 - $2) / $2; error = error < 0 ? -error : error }
		error > worst { worst = error }
		$2 < 20e6 { short++ }
		END { print NR " spans, the worst off by " worst "%"; exit NR != 9 || worst > 5 || short }'
}

test_render_spans_agree_with_the_simulator() {
	agrees_with_the_simulator rcs0 render_pass
}

test_copy_spans_agree_with_the_simulator() {
	agrees_with_the_simulator bcs0 blit
}

test_text_has_mesas_layout() {
	I915_GPU_TRACES=print workload -n 2 -b 100 frames >spans
	equal "$(head -n 11 spans | sed -E 's/^[0-9]{16} +\+[0-9]+:/T:/; s/(pid=|: )[0-9]+/\1N/')" \
		"+----- NS -----+ +-- Δ --+  +----- MSG -----
T: intel_begin_batch
T: intel_begin_render_pass
T: intel_begin_draw
T: intel_end_draw: label=sky, wanted_us=25, 
T: intel_begin_draw
T: intel_end_draw: label=\"terrain\", wanted_us=75, 
T: intel_end_render_pass
T: intel_end_batch: pid=N, engine=rcs, 
ELAPSED: N ns
END OF FRAME 0"
}

test_json_is_valid_and_goes_to_the_file() {
	equal "$(I915_GPU_TRACES=print_json I915_GPU_TRACEFILE=spans workload -n 3 frames)" ''
	equal "$(jq -c '[[.[].frame], [.[2].batches[0].events[].params.label | values]]' spans)" '[[0,1,2],["sky","\"terrain\""]]'
	equal "$(i915-trace cat spans --format json | jq -r .params.label | grep -cx '"terrain"')" 3
	equal "$(i915-trace report spans --format json | jq .frames.count)" 3
}

test_perfetto_goes_to_a_file_of_its_own() {
	require_programs protoc
	I915_GPU_TRACES=print,perfetto I915_GPU_TRACEFILE=spans workload -n 3 frames
	protoc -I"$suite" --decode pf.Trace perfetto.proto <spans.pftrace >decoded
	equal "$(grep -c 'type: BEGIN' decoded) $(grep -c 'type: END' decoded) $(grep -c 'text: "sky"' decoded)" '12 12 3'
	equal "$(counts spans | jq .draw)" 6

	# Its clock is the CPU's.
	(($(sed -n 's/^ *timestamp: //p' decoded | tail -n 1) / 10 ** 9 - $(cut -d. -f1 /proc/uptime) > -30))
	(($(sed -n 's/^ *timestamp: //p' decoded | tail -n 1) / 10 ** 9 <= $(cut -d. -f1 /proc/uptime)))
}

test_second_process_leaves_the_file_alone() {
	echo first >spans
	I915_GPU_TRACES=print I915_GPU_TRACEFILE=spans flock spans i915-workload -d "$card" -n 1 frames 2>messages
	equal "$(cat spans) $(counts spans.[0-9]* | jq .draw)" 'first 2'
	grep -q 'another process is printing' messages
}

test_wrong_settings_are_named() {
	I915_GPU_TRACES=print,print_json,pirnt I915_GPU_TRACEFILE=no/where workload -n 1 frames >spans 2>messages
	equal "$(jq length spans)" 1
	grep -q "has no 'pirnt'" messages
	grep -q 'exclude each other' messages
	grep -q 'no/where: No such file' messages
	I915_GPU_TRACES=print I915_GPU_TRACEFILE=/dev/full workload -n 3 frames 2>messages
	has_lines 1 'No space left' messages
}

test_tracepoints_are_switched_over_their_defaults() {
	export I915_GPU_TRACES=print I915_GPU_TRACEFILE=spans
	workload -n 2 frames
	equal "$(counts spans)" '{"batch":2,"draw":4,"render_pass":2}'
	I915_GPU_TRACEPOINT=-draw,+present workload -n 2 frames
	equal "$(counts spans)" '{"batch":2,"present":2,"render_pass":2}'
	I915_GPU_TRACEPOINT=-all,draw workload -n 2 frames
	equal "$(counts spans)" '{"draw":4}'
}

test_setuid_program_ignores_the_file() {
	require_simulator "this makes a setuid program"
	mount -t tmpfs -o mode=777 none .
	cd "$PWD"
	install -m 4755 "$bin/i915-workload" .
	I915_GPU_TRACES=print I915_GPU_TRACEFILE=ignored setpriv --reuid 65534 ./i915-workload -d "$card" -n 1 frames >spans
	equal "$(counts spans | jq .draw) $(ls)" $'2 i915-workload\nspans'
	umount -l .
}

test_manuals_example_runs() {
	require_driver i915
	equal "$(span-example)" ''
	I915_GPU_TRACES=print span-example >spans
	equal "$(i915-trace cat spans --format json | jq -c 'select(.name == "blit").params')" '{"bytes":"0","label":"nothing"}'
}

kernel_tests=agree run_tests
