#!/bin/bash
# SPDX-License-Identifier: MIT
# The flight recorder: record --last.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/lib/ktap.sh"
# shellcheck source=tests/selftests/lib/record.sh
. "$suite/lib/record.sh"

test_hang_triggers_the_flight_recorder() {
	require_simulator "this resets an engine"
	start --last 10s
	workload -N innocent -n 5 load
	test ! -e rec
	workload -N stuck hang
	ends_with 0 "$recorder"
	i915-trace report rec >text
	grep -q 'Saved on a GPU reset' text
	grep -q 'GPU resets: 1. stuck (pid [0-9]*) caused 1' text
}

test_flight_recorder_keeps_only_its_window() {
	start --last 2s
	workload -N early -n 3 load
	sleep 3
	workload -N late -n 3 load
	kill -USR1 "$recorder"
	ends_with 0 "$recorder"
	equal "$(i915-trace cat rec -e submit 2>&1 | grep -o 'comm=.*' | uniq -c | xargs)" '3 comm=late'
	report_is '[.details.trigger, .lost_events, .duration_ns < 3e9, .simulated == (.details.gpu == "simulated")]' '["a signal",0,true,true]'
	printf x | dd of=rec bs=1 seek=50 conv=notrunc status=none
	report_is '[.damaged_places, .lost_events, .gpu.requests]' '[1,0,3]'
}

test_slow_wait_or_request_triggers_the_flight_recorder() {
	local kind

	for kind in wait request; do
		record --last 5s --$kind-over 2s -- i915-workload -d "$card" -n 3 load
		grep -q 'nothing triggered' messages
		record --last 5s --$kind-over 50ms -- i915-workload -d "$card" -n 1 -b 300000 load
		report_is ".details.trigger | test(\"a $kind of pid [0-9]+ that took over 50.0 ms\")" true
		rm rec
	done
}

test_stall_that_triggered_it_leads_the_slowest_waits() {
	start --last 10s --wait-over 1s
	workload -N quick -n 3 load
	workload -N stalled -n 1 -b 3000000 load
	ends_with 0 "$recorder"
	report_is '.waits.slowest[0] | [.name, .duration_ns > 14e8]' '["stalled",true]'
	report_is '.processes[0] | [.name, .busy_ns > 14e8]' '["stalled",true]'
}

test_wait_that_is_longer_than_the_window_is_kept() {
	record --last 300ms --wait-over 2s -- i915-workload -d "$card" -n 1 -b 3000000 load
	report_is '.waits.slowest[0].duration_ns > 2e9' true
}

test_wait_that_began_earlier_triggers_it() {
	local stuck

	require_simulator "this holds an engine"
	i915-trace cat -d "$card" -e wait_begin,fence_wait >lines &
	eventually grep -q mask lines
	i915-workload -d "$card" -N stuck -n 1 -b 100000000 load &
	stuck=$!
	eventually grep -q stuck lines
	record --last 10s --wait-over 100ms -t 60 &
	eventually grep -qs 'keeping the last' messages
	sleep 0.2
	kill $stuck
	wait $!
	report_is '.waits.slowest[0] | [.name, .began_earlier]' '["stuck",true]'
}

test_failing_command_triggers_it() {
	local status=0

	record --last 10s -- sh -c "i915-workload -d $card -n 3 load; exit 5" || status=$?
	equal $status 5
	report_is '[.gpu.requests, .exit_status, .details.trigger]' '[3,5,"the command'\''s failure"]'
}

test_full_disk_has_it_saved_elsewhere() {
	require_simulator "this mounts a file system"
	mkdir small spare
	mount -t tmpfs -o size=4k none small
	head -c 4096 /dev/zero >small/filler
	TMPDIR=$PWD/spare start --last 10s -o small/rec
	workload -n 3 load
	kill -USR1 "$recorder"
	ends_with 0 "$recorder"
	ls small >left
	umount small
	equal "$(<left)" filler
	grep -q "saved as $PWD/spare/" messages
	report_is '[.gpu.requests, .cut_short]' '[3,false]' spare/*
}

switches() {
	sed -n 's/^voluntary_ctxt_switches:\s*//p' "/proc/$recorder/status"
}

sleeps_for_a_second() {
	local before

	before=$(switches) && sleep 1 && [ "$(switches)" = "$before" ]
}

test_idle_recorder_never_wakes_and_misses_nothing() {
	start --last 1s --wait-over 300ms --frame-over 300ms
	workload -N early -n 3 load
	eventually sleeps_for_a_second
	sleep 3
	sleeps_for_a_second
	workload -N stalled -n 1 -b 600000 load
	ends_with 0 "$recorder"
	report_is '[[.processes[].name], .waits.slowest[0].name, .duration_ns < 4e9, (.counters | length > 0)]' '[["stalled"],"stalled",true,true]'
}

# Under xe an engine's counter is a sum of fdinfo, which ends with the process.
test_counters_cover_the_rest() {
	require_driver i915
	start --last 60s
	eventually sleeps_for_a_second
	sleep 2
	workload -n 1 -b 300000 load
	eventually sleeps_for_a_second
	sleep 1
	kill -USR1 "$recorder"
	ends_with 0 "$recorder"
	report_is '.duration_ns / 100 * (.counters[] | select(.name == "rcs0.busy_percent" and .pid == null).mean) | . > 2e8 and . < 1e9' true
}

test_no_gauge_is_stretched_over_the_rest() {
	local readings='[.counters[] | select(.name == "memory_bytes")] | length'

	start --last 60s
	eventually sleeps_for_a_second
	sleep 2
	workload -n 1 -b 600000 load
	kill -USR1 "$recorder"
	ends_with 0 "$recorder"
	[ "$(i915-trace report rec --format json | jq "$readings")" != 0 ] || skip "this needs memory in fdinfo"
	equal "$(i915-trace report rec --to 2s --format json 2>/dev/null | jq "$readings")" 0
}

test_series_saves_a_long_wait_once_and_has_no_gap() {
	start --last 60s --wait-over 1s --keep 9
	i915-workload -d "$card" -N steady -e vcs0 -n 100000 -p 10000 load &
	workload -N stalled -n 1 -b 4000000 load
	eventually grep -q 'for rec-0002' messages
	kill -USR1 "$recorder"
	eventually grep -q 'for rec-0003' messages
	fails_with 'another recorder' i915-trace record -d "$card" -o rec --last 1s --keep 9 -t 1s
	kill "$recorder"
	ends_with 0 "$recorder"
	report_is '.details.trigger | test("^a wait of pid")' true rec-0001
	report_is '[.details.trigger, .whole]' '["a signal",true]' rec-0002
	# Only its ancestors tie it to this shell, and the first file had those.
	shell=$BASHPID
	i915-trace report rec-0002 --process "$shell" --format json >second
	holds '.details.kernel != null and any(.processes[]; .name == "steady")' second
	for file in rec-*; do
		i915-trace cat "$file" -e submit --format json
	done | holds -s 'map(select(.comm == "steady" and .job == null).seqno) | unique | length > 9 and ([.[1:], .[:-1]] | transpose | map(.[0] - .[1]) | unique | length == 1)'
}

test_series_stops_once_a_file_has_gone_elsewhere() {
	mkdir gone spare
	TMPDIR=$PWD/spare start --last 10s --keep 3 -o gone/rec
	rmdir gone
	kill -USR1 "$recorder"
	ends_with 1 "$recorder"
	grep -q 'outside the caps' messages
	report_is .cut_short false spare/*
}

keep_probes=1 kernel_tests='hang|idle' run_tests
