#!/bin/bash
# SPDX-License-Identifier: MIT
# Measured execution, set against the simulator's log of when each batch really ran.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/lib/ktap.sh"
# shellcheck source=tests/selftests/lib/record.sh
. "$suite/lib/record.sh"

# together OPTIONS...: records a load for each word, all at once.
together() {
	# shellcheck disable=SC2016
	logged record -- sh -c 'for load; do i915-workload -d "$0" $load & done; wait' "$card" "$@"
}

# agrees_with_the_log COUNT: that many processes ran, each for its logged time, give or take 4%.
agrees_with_the_log() {
	awk '$4 == "start" || $4 == "resume" { since[$3] = $1 }
		($4 == "preempt" || $4 == "end") && $7 { print "{\"pid\":" $7 ",\"ns\":" $1 - since[$3] "}" }' log >truth
	i915-trace report rec --format json | jq -c --slurpfile truth truth '.processes[] | select(.requests > 0) | .pid as $pid |
		[.busy_basis, ([.engines[].busy_ns] | add) / ([$truth[] | select(.pid == $pid).ns] | add)]' >shares
	holds -s "length == $1"' and all(.[0] == "measured" and (.[1] - 1 | fabs) < 0.04)' shares || { cat shares && false; }
}

test_clients_that_take_turns_each_have_their_own_time() {
	together '-n 8 -b 90000 load' '-n 12 -b 20000 load'
	grep -q preempt log
	agrees_with_the_log 2
	report_is '[.engines[0].busy_basis, .gpu.busy_basis, .gpu.busy_percent <= 100]' '["measured","measured",true]'
}

test_balanced_streams_run_at_once() {
	require_two_video_engines
	together '-e vcs -n 10 -b 200000 load' '-e vcs -n 10 -b 200000 load'
	agrees_with_the_log 2
	report_is '([.processes[].busy_ns] | add) > 1.2 * .gpu.busy_ns' true
	report_is '[.engines[] | select(.busy_ns > 1e8).name]' "$(guc_schedules && echo '["virtual"]' || echo '["vcs0","vcs1"]')"
}

# Each engine is held until the longer batch ends, and its counter says so.
test_parallel_context_has_both_of_its_engines() {
	guc_schedules || skip "this needs the GuC"
	require_two_video_engines
	together '-n 5 -b 100000 parallel'
	has_lines 5 ' vcs0 end ' log
	has_lines 5 ' vcs1 end ' log
	report_is '.processes[0] | [.requests, .busy_basis, .busy_ns >= 499e6, .engines[0].busy_ns > 1.4 * .busy_ns]' '[10,"measured",true,true]'
}

test_drivers_counters_agree() {
	local sources=()

	[ "$driver" = xe ] || sources=(PMU)
	# Under the GuC, older kernels have no times in fdinfo.
	! grep -qE '^drm-(engine|cycles)-r' /proc/self/fdinfo/3 3<"/dev/dri/card$card" || sources+=(fdinfo)
	# The PMU also has the milliseconds that a guest takes to notice each end, so the batches are long.
	together '-n 10 -b 300000 load'
	i915-trace report rec --format json | jq -c '.cross_checks[]'
	report_is '[.cross_checks[] | select(.agrees).source] | join(" ")' "\"${sources[*]}\""
}

test_hang_triggers_the_flight_recorder_and_names_the_guilty() {
	require_simulator "this resets an engine"
	record --last 20s -- i915-workload -d "$card" -N stuck hang
	report_is '[(.details.trigger | test("reset")), [.hangs[] | select(.guilty) | .name, .engine]]' '[true,["stuck","bcs0"]]'
}

keep_probes=1 run_tests
