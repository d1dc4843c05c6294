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
	start --last 10s --wait-over 100ms
	workload -N quick -n 3 load
	workload -N stalled -n 1 -b 3000000 load
	ends_with 0 "$recorder"
	report_is '.waits.slowest[0] | [.name, .duration_ns > 5e8]' '["stalled",true]'
	report_is '.processes[0] | [.name, .busy_ns > 5e8]' '["stalled",true]'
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

kernel_tests=hang run_tests
