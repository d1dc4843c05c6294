#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2154
# --by, and the children that --process takes.

load ../common

# Three processes run a request each, of 1, 2 and 4 ms. The third submits from thread 50.
# 101 and 102 are called job, and 102 and 103 are in one cgroup. 103 is a child of 102, and the others of 90.
three() {
	{
		echo '1e9 14 1<<63|0x81bfe1ffe 0 0'
		printf 'name %s\n' '101 job' '102 job' '103 other'
		printf '1e9 35 %s\n' '5 90 101' '6 90 102' '6 102 103'
		for n in 1 2 3; do
			for event in 7 17 18; do echo "1e9+${n}e7 $event $n<<32|1 64|$((n == 3 && event == 7 ? 50 : 0))<<10 10$n"; done
			echo "1e9+${n}e7+$((${1:-1} << (n - 1)))e6 9 $n<<32|1 64 10$n"
		done
	} | stream >events
	printf '%s\n' 'task=90 80 0 make' 'task=80 1 0 login' 'task=50 0 0 worker' 'cgroup=5 /a.slice/a.service' 'cgroup_name=5 a.service' \
		'cgroup=6 /docker/0123' 'cgroup_name=6 web' >details
	recording 0:details 1:events >in
}

@test "rows by name and by cgroup add up to the total" {
	three
	report_is '[.by, (.processes[] | [.pid, .name, .members, .cgroup_name, .requests, (.busy_ns, .latency.max_ns | us)])]' \
		'["name",[null,"other",1,"web",1,4000,4000],[null,"job",2,null,2,3000,2000]]' --by name
	report_is '[.gpu.busy_ns, (.processes[] | [.name, .cgroup, .requests, .busy_ns, .engines[].busy_ns])]' \
		'[7000000,["web","/docker/0123",2,6000000,6000000],["a.service","/a.slice/a.service",1,1000000,1000000]]' --by cgroup
	contains "$(i915-trace report in --by name)" 'job (2 processes)'
}

@test "a thread has its own row and name" {
	three
	report_is '[.processes[] | [.pid, .tid, .thread_name]]' '[[103,50,"worker"],[102,102,"job"],[101,101,"job"]]' --by thread
	contains "$(i915-trace report in --by thread)" 'worker (tid 50)'
}

@test "a stream has only the ids of cgroups, and another tracer's file has none" {
	three
	mv events in
	report_is '[.processes[].name]' '["cgroup 6","cgroup 5"]' --by cgroup
	printf '%s\n' '0 add 0:0 1 1' '5 add 0:0 2 1' | ftrace >in
	report_is '[(.processes[] | [.name, .members]), any(.notes[]; test("which cgroup"))]' '[[null,2],true]' --by cgroup
}

@test "--process takes children, through ancestors that never used the GPU" {
	three
	report_is '[.processes[].pid]' '[103,102]' --process 102
	report_is '[.processes[].pid]' '[103]' --process other
	report_is '[.processes[].pid]' '[103,102,101]' --process login
	equal "$(i915-trace cat in -e submit --process 102 | grep -c submit.1)" 2
	equal "$(i915-trace cat in -e submit --process make | grep -c submit.1)" 3
}

@test "a child stays its launcher's when that exits, and a pid that is reused does not" {
	three
	printf '%s\n' 'task=101 90 5 job' 'task=101 80 6 job' >>details
	printf '%s\n' '1e9+5e7 35 7 70 102' 'name 102 late' '1e9+5e7 7 4<<32|1 64 102' | records >>events
	recording 0:details 1:events >in
	report_is '[.processes[] | [.name, .cgroup_name]] | sort' '[["job","a.service"],["job","web"],["other","web"]]' --process make
}

@test "parents that make a circle end" {
	three
	printf '%s\n' 'task=90 80 0 a' 'task=80 90 0 b' 'cgroup=' 'cgroup_name=7' 'task=x' >details
	recording 0:details 1:events >in
	fails 1 "no process 'c'" i915-trace report in --process c
}

@test "diff compares by thread and by cgroup" {
	three && mv in old && three 2
	run -1 i915-trace diff old in --by cgroup
	contains "$output" 'cgroup web: latency went from'
	run -1 i915-trace diff old in --by thread
	contains "$output" 'thread other/worker: latency went from 4.00 ms to 8.00 ms'
	fails 2 'It takes: process, thread, name, cgroup' i915-trace diff old in --by buffer
}
