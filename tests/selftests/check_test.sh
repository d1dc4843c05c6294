#!/bin/bash
# SPDX-License-Identifier: MIT
# doctor --check. tests/breakages/list has more faults that it must find.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/lib/ktap.sh"

# A guest can stall for a large part of the check, so a comparison with wall time has only to be made.
check_agrees() {
	local status=0

	i915-trace doctor -d "$card" --check -o saved "$@" >out || status=$?
	sed -n '/^Through/,$p' out
	equal $status "$(grep -q ^FAIL out && echo 1 || echo 0)"
	equal "$(grep ^FAIL out | grep -vE "clock, (within|at least)|the PMU" || true)" ''
	grep -qE '^ok +requests +192 +192 +the kernel.s tracepoint' out
	grep -qE '^ok +context.s clock +[0-9]' out
	has_lines 0 ' 0 ns +the PMU' out
	has_lines 1 'frames at their vblank' out
	has_lines 2 '^(ok|FAIL) +(time in waits|engine.s busy time) +[0-9].*client.s clock' out
}

test_check_agrees_and_names_no_other_program() {
	i915-workload -d "$card" -N bystander -e vcs0 -n 100000 -p 100000 load &
	mkdir tmp
	TMPDIR=$PWD/tmp SUDO_UID=1234 check_agrees
	grep -qE '^ok +memory held +8.50 MiB +8.50 MiB' out
	cmp -n "$(wc -c <out)" out saved
	(($(grep -c ': submit(' saved) > 192))
	has_lines 0 'bystander|: reset\(' saved
	equal "$(echo *) $(ls tmp)" 'out saved tmp '
	status_has 'readers: 0'
}

test_check_agrees_through_tracefs() {
	check_agrees --no-module
	grep -q '^Through tracefs' out
}

# The module is told that the clock's period is in another of the driver's members.
test_check_fails_if_the_clocks_rate_is_wrong() {
	local status=0

	require_driver i915
	sed -E 's/(clock_frequency:([0-9]+).*clock_period_ns:)[0-9]+/\1\2/' "$offsets_file" >wrong
	cat wrong >"$offsets_file"
	i915-trace doctor -d "$card" --check >out || status=$?
	sed -n '/^Through/,$p' out
	equal $status 1
	grep -qE '^FAIL +context.s clock' out
	grep -q 'Do not trust' out
	has_lines 0 '^FAIL +(requests|completions|memory)' out
}

test_check_unloads_the_module_that_it_loaded_when_interrupted() {
	require_simulator "this unloads the module"
	rmmod i915_trace
	i915-trace doctor -d "$card" --check -o saved >out 2>messages &
	eventually grep -qsx 'readers: 1' "$dri/i915_trace_status"
	kill $!
	ends_with 1 $! || touch wrong
	[ -e $parameters ] || touch unloaded
	modprobe i915_trace
	grep -q interrupted messages
	equal "$(echo *)" 'messages out unloaded'
}

kernel_tests=agrees_and run_tests
