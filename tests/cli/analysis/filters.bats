#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# --process, --engine, --from and --to.
# shellcheck disable=SC2154

load ../common

three_processes() {
	printf '%s\n' '0 add 0:0 1 1' '10 add 2:0 2 1' '20 add 2:1 3 1' '30 add 2:1 3 2' | ftrace |
		sed 's/ *app3-/a-very-long-nam-/' >in
}

@test "a filter that matches nothing lists what there is" {
	three_processes
	for command in report 'export -f perfetto -o out' 'diff in'; do
		# shellcheck disable=SC2086
		fails 1 app2 i915-trace $command in --process ap1
	done
	test ! -e out
	fails 1 'nothing of that process' i915-trace report in --process app2 --engine rcs0
	fails 1 'rcs0, vcs0, vcs1' i915-trace report in --engine bcs0
	fails 1 "no process 'ap1'" i915-trace report in --process app1 --process ap1
	fails 1 "no process 'ap1'" i915-trace cat in --process ap1
}

@test "a filtered report says that it is one" {
	three_processes
	contains "$(i915-trace report in --process app1)" 'This report is filtered'
	report_is '.filter != null' true --engine rcs0
	report_is .filter null
}

@test "processes add up, a class means all its engines, and a long name matches its start" {
	three_processes
	report_is '[.processes[].pid] | sort' '[101,102]' --process app1 --process 102
	report_is '[.engines[].name]' '["vcs0","vcs1"]' --engine vcs
	report_is .gpu.requests 2 --process a-very-long-name-indeed
	equal "$(i915-trace cat in --process app2 --process 101 | grep -o 'ctx=.' | xargs)" 'ctx=1 ctx=2'
}

@test "a range has the resets that happened in it" {
	requests >in <<-END
		0 submit 0 1 1
		0 handover 0 1 1
		5000000 reset 0 1 1
		5000100 complete 0 1 1
		9000000 submit 0 2 1
	END
	report_is .gpu.resets 1 --from 4 --to 6
	report_is .gpu.resets 0 --to 2
	report_is .gpu.resets 0 --from 6
}

@test "a time takes any unit, and a bare number's is printed" {
	printf '%s\n' '0 submit 0 1 1' '90000000 submit 0 1 2' '7000000000 submit 0 1 3' | requests >in
	report_is .gpu.requests 2 --to 1h
	report_is .gpu.requests 1 --from 1m --to 100000ms
	fails 2 ms i915-trace report in --to 3fortnights
}
