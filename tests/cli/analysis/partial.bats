#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# What a capture did not see is unknown, and what a report leaves out is said.
# shellcheck disable=SC2154

load ../common

all='1<<63|0x3fe1ffe'

note_has() {
	report_is "any(.notes[]; test(\"$1\"))" true
}

@test "waits and requests past the limits are said to be left out" {
	{ echo '0 submit 0 1 1' && seq 1100 | awk '{ print $1, "wait_begin 0 1 1", $1 }'; } | requests >in
	note_has '76 waits are left out'
	seq 33000 | awk '{ print $1, "submit 0 1", $1 }' | requests >in
	note_has 'requests are counted but have no times'
	report_is '[.gpu.requests, .whole]' '[33000,false]'
}

@test "a request that names no engine is refused when the table of engines is full" {
	{
		seq 0 255 | awk '{ print $1, "add", int($1 / 32) ":" $1 % 32, $1 + 1, 1 }' | ftrace
		echo '300 add 0:0 1 1' | ftrace | sed 's/engine=0:0, //'
	} >in
	fails 1 'more than 256 engines' i915-trace report in
}

@test "what was seen before its events went off is kept, with a note" {
	{
		printf '%s\n' '0 submit 0 1 1' '10 wait_begin 0 1 1' '90 complete 0 1 1' '100 wait_end 0 1 1' | requests
		printf '%s\n' '1.5e9 14 1<<7 0 0' '3e9 7 1<<32|2 1<<6 101' | records
	} >in
	report_is '[.waits.count, .gpu.requests]' '[1,2]'
	note_has 'only a part of the capture.*wait_begin.* for 0.500 s'
}

@test "busy time is a share of the time in which it could be seen" {
	{
		printf '%s\n' '0 submit 0 1 1' '0 handover 0 1 1' '500000 complete 0 1 1' | requests
		printf '%s\n' '2e9 14 1<<7 0 0' '5e9 7 1<<32|2 1<<6 101' | records
	} >in
	report_is '.engines[0] | [(.busy_ns | us), .busy_percent]' '[500000,50]'
}

@test "a sum with an unknown part is not measured" {
	{
		printf '%s\n' '0 add 0:0 1 1' '0 in 0:0 1 1' '100 out 0:0 1 1 completed?=1' | ftrace
		printf '%s\n' '200 add 0:0 1 9' | ftrace | sed 's/dev=0/dev=1/; s/ctx=1/ctx=5/'
	} >in
	report_is '[.gpu.busy_basis, .processes[0].busy_basis] | map(. == "measured")' '[false,false]'
}

@test "load-balanced requests under GuC have an engine for each class, and no busy time" {
	for class in 2 4; do
		printf '%s\n' "0 add $class:65534 $class 1" "10 in $class:65534 $class 1" "500 signaled 0:0 $class 1"
	done | sort -n | ftrace >in
	report_is '[.engines[] | [.requests, .busy_ns]]' '[[1,null],[1,null]]'
	note_has load-balanced
}

@test "a request from before the capture has the engine until it completes" {
	requests >in <<-END
		4000000 complete 0 1 1
		4050000 submit 0 2 1
		4050000 handover 0 2 1
		4100000 complete 0 2 1
	END
	report_is '[.processes[] | [.pid, (.busy_ns | us)]]' '[[101,4000000],[102,50000]]'
}

@test "a reset that is its request's only event is kept, with the time that it hung" {
	echo '3000000 reset 0 1 1' | requests >in
	report_is '[.gpu.resets, .gpu.busy_percent, .processes[0].pid]' '[1,100,101]'
}

# The driver's empty requests show that signalling takes 100 µs.
@test "a submit on the driver's own context spoils no later inference" {
	{
		seq 20 | awk '{ print 200 * $1, "ready 0 9", $1, 0; print 200 * $1, "handover 0 9", $1, 0; print 200 * $1 + 100, "complete 0 9", $1, 0 }'
		printf '%s\n' '5000 submit 0 9 21 55' '5000 handover 0 9 21 55' '5100 complete 0 9 21 55' \
			'6000 submit 0 1 1' '6000 handover 0 1 1' '6600 complete 0 1 1'
	} | requests >in
	report_is '[.processes[] | select(.pid == 101).busy_ns | us]' '[500]'
}

@test "objects whose destroy may have been lost are no leaks" {
	printf '%s\n' "1e9 14 $all 0 0" '1.1e9 1 1 4096 7' '1.2e9 13 5 0 0' '1.3e9 1 2 4096 7' | stream >in
	report_is .objects.live null
	note_has 'may be no leak: 1 objects.* 1 others'
}

@test "a pid that is used again is two processes" {
	{
		printf '' | requests
		printf '%s\n' 'name 7 first' '1.1e9 7 1<<32|1 1<<6 7' '1.2e9 9 1<<32|1 1<<6 7' \
			'name 7 second' '9e9 7 2<<32|1 1<<6 7' '9.1e9 7 2<<32|2 1<<6 7' | records
	} >in
	report_is '[.processes[] | [.name, .requests]] | sort' '[["first",1],["second",2]]'
}

@test "a wait behind another process on the same fence context is not behind its own" {
	requests >in <<-END
		0 submit 0 1 1 201
		0 handover 0 1 1 201
		10 submit 0 1 2 202
		10 handover 0 1 2 202
		20 wait_begin 0 1 2 202
		720 complete 0 1 1 201
		820 complete 0 1 2 202
		830 wait_end 0 1 2 202
	END
	report_is '.waits.slowest[0] | [.others_ns, .own_earlier_ns] | map(us)' '[700,0]'
}

@test "a capture of shrinks alone has them in the text" {
	echo 'kswapd0-7 [000] 1.0: i915_gem_shrink: dev=0, target=32, flags=3' >in
	contains "$(i915-trace report in)" 'hrinks: 1'
}

@test "a process that ran only while execution was off has no busy time, and not 0" {
	{
		printf '%s\n' '0 submit 0 1 1' '0 handover 0 1 1' '500000 complete 0 1 1' | requests
		printf '%s\n' '4e9 14 1<<7|1<<9 0 0' '5e9 7 2<<32|1 1<<6 102' '6e9 9 2<<32|1 1<<6 102' | records
	} >in
	report_is '[.processes[] | [.pid, (.busy_ns | us)]]' '[[101,500000],[102,null]]'
}

@test "a capture that lacks every other in is not whole" {
	seq 20 | awk '{ if ($1 % 2) print 100 * $1, "in 0:0 1", $1; print 100 * $1 + 50, "out 0:0 1", $1, "completed?=1" }' | ftrace >in
	report_is .whole false
	note_has '10 requests enter or leave an engine unseen'
}
