#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# Other tracers' captures of xe's tracepoints, as Linux 6.12 and 7.3 print them.
# shellcheck disable=SC2154

load ../common
load xe

two_gts() {
	xe "$1" <<-END
		0 exec 2 1
		100 run 2 1
		1000 exec 1 1
		1010 needs 1 1 2 1
		2000 look 2 1
		5100 done 2 1
		5200 run 1 1
		6000 exec 1 2
		7200 done 1 1
		7200 run 1 2
		8200 done 1 2
	END
}

both_are_right() {
	report_is '[.processes[] | [.name, .requests, .engines[0].name, (.busy_ns, .latency.max_ns | us), .latency.basis]]' \
		'[["app2",1,"vcs1",5000,5100,"measured"],["app1",2,"rcs0",3000,6200,"measured"]]'
}

@test "queues with one number on two GTs are told apart, in both kernels" {
	for kernel in 6.12 7.3; do
		two_gts $kernel >in
		both_are_right
		equal "$(i915-trace cat in -e dependency --format json | jq -c '[.ctx, .on_ctx]')" '[51,52]'
		report_is '[.waits.count, .damaged_lines, any(.notes[]; test("i915_|preempt"))]' '[null,0,false]'
	done
}

@test "any one of the ways to see a completion will do" {
	for kernel in 6.12 7.3; do
		for others in 'drm_sched|dma_fence' 'xe_hw_fence_signal|drm_sched' 'xe_hw_fence|dma_fence'; do
			two_gts $kernel | grep -vE "$others" >in
			both_are_right
		done
	done
}

@test "hidden pointers, perf's layout and a second buffer change nothing" {
	two_gts 7.3 | sed -E 's/fence=0000[0-9a-f]+/fence=(____ptrval____)/' >in
	both_are_right
	two_gts 6.12 | sed -E 's/-([0-9]+) \[000\] \.{5}/ \1 [000]/; s/: (xe|drm|dma)_/: \1:\1_/' >in
	both_are_right
	two_gts 7.3 | sed 'p; s/^/second: /' >in
	both_are_right
}

@test "seqnos wrap" {
	for i in {120..135}; do printf '%s\n' "${i}000 exec 1 $i" "${i}100 run 1 $i" "${i}600 done 1 $i"; done | xe 6.12 >in
	report_is '.processes[0] | [.requests, (.busy_ns | us), (.contexts | length)]' '[16,8000,1]'
}

@test "without the queues' events, an engine is known only by its class" {
	two_gts 7.3 | grep -v xe_exec_queue >in
	report_is '[.engines[] | [.class, .requests, (.busy_ns | us)]] | sort' '[["rcs",2,3000],["vcs",1,null]]'
}

@test "a bind is the driver's work, and a long-running job is no request" {
	xe 6.12 >in <<-END
		0 exec 3 1 4
		100 run 3 1
		300 done 3 1
		400 exec 1 1
		500 run 1 1
		510 free 1 1 -95
	END
	report_is '[([.processes[].requests] | add), .gpu.driver_jobs, any(.notes[]; test("1 jobs were on long-running.*left out"))]' '[0,1,true]'
}

@test "a timeout is a hang, unless the queue was closed or banned already" {
	printf '%s\n' '0 exec 1 1' '100 run 1 1' '200 exec 3 1' '300 run 3 1' '9000 timeout 1 1 0x43' '9100 timeout 3 1 0x83' \
		'9200 exec 1 2' '9300 run 1 2' '9400 timeout 1 2 0x243' | xe 7.3 >in
	report_is '[.hangs[] | [.name, .engine, .guilty]]' '[["app1","rcs0",true]]'
}

@test "an i915 beside it keeps engines of its own" {
	{ two_gts 7.3 && ftrace <<<'9000 add 0:0 7 1'; } >in
	report_is '[.engines[] | select(.name == "rcs0") | [.device, .requests]] | sort' '[[0,2],[1,1]]'
}

@test "a cut line is counted, and another driver's scheduler is not ours" {
	two_gts 7.3 | sed '$s/, gt=.*//' >in
	report_is .damaged_lines 1
	two_gts 7.3 | grep drm_sched >in
	fails 1 'trace-cmd record -e xe' i915-trace report in
}

@test "a queue that never runs holds nothing back for ever" {
	{ echo '0 exec 3 1' && seq 3000 | awk '{ print $1 "00 exec 1", $1; print $1 "10 run 1", $1; print $1 "60 done 1", $1 }'; } | xe 7.3 >in
	report_is '[.gpu.requests, .late_events, .gpu.unfinished.count]' '[3001,0,1]'
}
