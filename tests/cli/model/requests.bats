#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# The model of requests, on captures whose answers are known by construction.
# shellcheck disable=SC2154

load ../common

busy='[.processes[] | [.pid, (.busy_ns | us)]] | sort'

@test "a preemption that fills port 1 before port 0 runs port 0 first" {
	ftrace >in <<-END
		0 add 0:0 1 2
		0 in 0:0 1 2 port=0
		300 add 0:0 2 2
		300 in 0:0 1 2 port=1
		300 in 0:0 2 2 port=0
		310 out 0:0 1 2 completed?=0
		510 out 0:0 2 2 completed?=1
		700 out 0:0 1 2 completed?=1
	END
	report_is '[.gpu.preemptions, (.processes[] | .name, (.busy_ns | us))]' '[1,"app1",500,"app2",200]'
}

@test "coalesced requests share one out" {
	ftrace >in <<-END
		0 add 0:0 1 1
		10 in 0:0 1 1
		20 add 0:0 1 2
		30 in 0:0 1 2
		410 out 0:0 1 2 completed?=1
		1000 add 0:0 1 3
	END
	report_is '.engines[0] | [.requests, .busy_percent, .busy_basis, .run.count, (.run.max_ns | us), .run.basis]' \
		'[3,40,"measured",2,200,"inferred"]'
}

@test "a request in the second port is still waiting" {
	ftrace >in <<-END
		0 add 0:0 1 1
		0 in 0:0 1 1 port=0
		50 add 0:0 2 1
		100 in 0:0 2 1 port=1
		300 out 0:0 1 1 completed?=1
		700 out 0:0 2 1 completed?=1
	END
	report_is "$busy" '[[101,300],[102,400]]'
	report_is '.processes[0] | [(.queue.max_ns | us), .queue.basis, (.latency.max_ns | us)]' '[250,"measured",650]'
}

@test "a preempted request keeps its first run, whichever of in and out comes first" {
	for order in '200 out 0:0 1 1 completed?=0\n200 in 0:0 2 1\n200 in 0:0 1 1' \
		'200 in 0:0 2 1\n200 in 0:0 1 1\n200 out 0:0 1 1 completed?=0'; do
		printf '%b\n' '0 add 0:0 1 1\n0 in 0:0 1 1\n150 add 0:0 2 1' "$order" \
			'500 out 0:0 2 1 completed?=1\n900 out 0:0 1 1 completed?=1' | ftrace >in
		report_is "$busy" '[[101,600],[102,300]]'
		report_is '[.gpu.preemptions, (.gpu.run.max_ns | us), .gpu.busy_percent]' '[1,600,100]'
	done
}

@test "execution is inferred from hand-over, completion and order" {
	requests >in <<-END
		0 submit 0 1 1
		100 handover 0 1 1
		150 submit 0 2 1
		200 handover 0 2 1
		400 complete 0 1 1
		900 complete 0 2 1
		1000 retire 0 2 1
	END
	report_is "$busy" '[[101,300],[102,500]]'
	report_is '.gpu | [.busy_percent, .busy_basis, .latency.basis]' '[80,"inferred","measured"]'
}

@test "under GuC, in with no out is a hand-over" {
	ftrace >in <<-END
		0 add 0:0 1 1
		100 in 0:0 1 1
		500 signaled - 1 1
	END
	report_is '.gpu | [.busy_percent, .busy_basis]' '[80,"inferred"]'
}

@test "firmware may run a later request first" {
	requests >in <<-END
		0 submit 0 1 1
		0 handover 0 1 1
		300 submit 0 2 1
		300 handover 0 2 1
		400 complete 0 2 1
		900 complete 0 1 1
	END
	report_is "$busy" '[[101,800],[102,100]]'
}

@test "a wait is split among dependencies, another process, itself and waking" {
	requests >in <<-END
		0 submit 0 1 1
		0 wait_begin 0 1 1
		1000 ready 0 1 1
		1000 handover 0 1 1
		1500 submit 0 2 1
		1500 ready 0 2 1
		1500 preempt 0 1 1
		1500 handover 0 2 1
		1500 handover 0 1 1
		5500 complete 0 2 1
		7000 complete 0 1 1
		7500 wait_end 0 1 1
	END
	report_is '.waits.slowest[0] | [(.dependencies_ns, .running_ns, .others_ns, .waking_ns | us), .others[0].pid]' \
		'[1000,2000,4000,500,102]'
	report_is '.waits.slowest[0].explanation' '"(pid 101) waited 7.50 ms for request 1:1 on rcs0:'\
' 4.00 ms behind (pid 102), 2.00 ms in its own execution, 1.00 ms on its dependencies, 500 us waking up (inferred)."'
}

@test "a retire that beats a prompt signal is on time, unless the signal may have been lost" {
	printf '%s\n' '0 submit 0 1 1' '500 retire 0 1 1' '510 complete 0 1 1' | requests >in
	report_is '.gpu.latency | [(.max_ns | us), .basis]' '[500,"measured"]'
	printf '%s\n' '0 submit 0 1 1' '100 loss 1' '500 retire 0 1 1' | requests >in
	report_is '.gpu.latency.basis' '"inferred"'
}

@test "the ten slowest waits are kept, longest first" {
	for length in 5 12 1 9 3 11 7 2 10 4 8 6; do
		printf '%s\n' "$((++n * 100)) wait_begin 0:0 1 $n" "$((n * 100 + length)) wait_end 0:0 1 $n"
	done | ftrace >in
	report_is '[.waits.slowest[].duration_ns | us]' '[12,11,10,9,8,7,6,5,4,3]'
}

@test "a request that will not yield is blamed for the time until its reset" {
	requests >in <<-END
		0 submit 0 1 1
		0 handover 0 1 1
		100 submit 0 2 1
		100 ready 0 2 1
		100 preempt 0 1 1
		100 handover 0 2 1
		100 wait_begin 0 2 1
		9000 reset 0 1 1
		9100 complete 0 2 1
		9100 wait_end 0 2 1
	END
	report_is "$busy" '[[101,9000],[102,100]]'
	report_is '[.processes[0].resets, .waits.slowest[0].others[0].pid]' '[1,101]'
}

@test "a load-balanced request counts where it was placed" {
	ftrace >in <<-END
		0 add 255:254 1 1
		0 add 2:65534 2 1
		100 in 2:1 1 1
		200 out 2:1 1 1 completed?=1
	END
	report_is '[.engines[] | [.name, .requests]] | sort' '[["vcs1",1],["virtual",1]]'
}

@test "the driver's own requests are not counted, and show what signalling costs" {
	requests >in <<-END
		0 ready 0 9 1 0
		0 handover 0 9 1 0
		100 complete 0 9 1 0
		200 ready 0 9 2 0
		200 handover 0 9 2 0
		300 complete 0 9 2 0
		400 submit 0 1 1
		400 handover 0 1 1
		1000 complete 0 1 1
	END
	report_is '[.gpu.requests, .gpu.busy_percent]' '[1,50]'
}

@test "a reused context id and a wrapping seqno make new requests" {
	ftrace >in <<-END
		0 add 0:0 1 4294967295
		0 add 0:0 1 0
		0 in 0:0 1 0
		200 out 0:0 1 0 completed?=1
		300 add 0:0 2 1
		400 add 0:0 2 1
		500 in 0:0 2 1
		600 out 0:0 2 1 completed?=1
	END
	report_is '.gpu | [.requests, .latency.count, (.latency.max_ns, .busy_ns | us)]' '[4,3,200,300]'
}

@test "one context id on two rings is two contexts" {
	printf 'a-1 [0] 1.00000%d: i915_gem_request_%s: dev=0, ring=%d, ctx=5, seqno=1, global_seqno=7\n' \
		0 add 0 0 add 1 1 in 0 2 in 1 3 out 0 8 out 1 >in
	report_is '[.engines[] | [.name, .requests, (.busy_ns | us)]]' '[["ring0",1,2],["ring1",1,6]]'
}

@test "an old kernel's notify is joined on the global seqno" {
	cat >in <<-END
		a-1 [0] 1.000000: i915_request_add: dev=0, ring=0, ctx=5, seqno=1, global=0
		b-0 [0] 1.000300: intel_engine_notify: dev=0, ring=0, seqno=77, waiters=0
		a-1 [0] 1.900000: i915_request_retire: dev=0, ring=0, ctx=5, seqno=1, global=77
	END
	report_is '.gpu.latency | [(.max_ns | us), .basis]' '[300,"measured"]'
}

@test "a kernel without contexts has its notify joined on the seqno" {
	printf 'a-1 [0] 1.00%d: i915_gem_request_%s: dev=0, ring=0, seqno=5\n' 0 add 2 notify 9 retire >in
	report_is '.gpu.latency.max_ns | us' 2000
}

@test "a signal that nobody waited for is only an upper bound" {
	ftrace >in <<<$'0 add 0:0 1 1\n9000 signaled - 1 1'
	report_is '[.gpu.latency.basis, any(.notes[]; contains("upper bound"))]' '["inferred",true]'
}

@test "a request that is waited for keeps its place when overtaken" {
	ftrace >in <<-END
		0 add 0:0 1 1
		0 in 0:0 1 1
		0 wait_begin 0:0 1 1
		100 add 0:0 2 1
		100 in 0:0 2 1
		300 signaled - 2 1
		2000 signaled - 1 1
	END
	report_is "$busy" '[[101,1800],[102,200]]'
}

@test "requests from before the capture are not taken for the cost of signalling" {
	requests >in <<-END
		0 ready 0 1 1 0
		0 handover 0 1 1 0
		900 complete 0 1 1 0
		1000 ready 0 1 2 0
		1000 handover 0 1 2 0
		1900 complete 0 1 2 0
		2000 submit 0 1 3
		2000 handover 0 1 3
		3000 complete 0 1 3
	END
	report_is '.gpu.run.max_ns | us' 1000
}

@test "a wait for a load-balanced request names who held the engine that it got" {
	ftrace >in <<-END
		0 add 2:0 2 1
		0 in 2:0 2 1
		0 add 2:1 3 1
		0 in 2:1 3 1
		100 add 255:254 1 1
		100 wait_begin 255:254 1 1
		800 out 2:1 3 1 completed?=1
		800 in 2:1 1 1
		900 out 2:0 2 1 completed?=1
		1000 out 2:1 1 1 completed?=1
		1000 wait_end 2:1 1 1
	END
	report_is '.waits.slowest[0] | [.engine, (.running_ns, .others_ns | us), [.others[].pid]]' '["vcs1",200,700,[103]]'
}

@test "a capture may start with both ports full" {
	ftrace >in <<-END
		0 add 0:0 3 1
		100 out 0:0 1 1 completed?=1
		100 in 0:0 3 1
		900 out 0:0 2 1 completed?=1
		1000 out 0:0 3 1 completed?=1
	END
	report_is "[.gpu.busy_percent, ($busy)]" '[100,[[null,900],[103,100]]]'
}

@test "several GPUs are kept apart" {
	requests >in <<-END
		0 submit 0 1 1 101 0
		0 handover 0 1 1 101 0
		200 submit 0 2 1 102 1
		200 handover 0 2 1 102 1
		500 complete 0 1 1 101 0
		1000 complete 0 2 1 102 1
	END
	report_is '[.engines[] | [.device, .name, .busy_percent]], [.devices[].busy_percent], .gpu.busy_percent' \
		$'[[0,"rcs0",50],[1,"rcs0",80]]\n[50,80]\n100'
}

@test "a capture may start and end inside requests" {
	ftrace >in <<-END
		0 add 1:0 2 1
		300 out 0:0 1 1 completed?=1
		300 wait_end 0:0 1 1
		600 add 0:0 1 2
		600 in 0:0 1 2
		700 wait_begin 0:0 1 2
		1000 add 1:0 2 2
	END
	report_is '[(.engines[0] | .requests, .busy_percent, .run.count), .waits.count, .waits.unfinished]' '[1,70,null,0,1]'
}

@test "no time is given out across lost events" {
	requests >in <<-END
		0 submit 0 1 1
		0 handover 0 1 1
		100 submit 0 1 2
		900 loss 42
		950 complete 0 1 1
		1000 retire 0 1 1
	END
	report_is '[.lost_events, .gpu.busy_percent, .gpu.run.count, .gpu.latency.count]' '[42,10,null,1]'
	contains "$(i915-trace report in)" INCOMPLETE
}

@test "what a stock capture cannot show is null, with what to capture" {
	ftrace >in <<-END
		0 add 0:0 1 1
		900 retire 0:0 1 1
	END
	report_is '[.gpu.busy_percent, .gpu.run.p50_ns, .gpu.latency.p50_ns, .waits.count, .objects.created]' \
		'[null,null,null,null,null]'
	contains "$(i915-trace report in | xargs -0 | tr -s '\n ' ' ')" 'with handover, preempt, complete and prompt_completion on'
	contains "$(i915-trace report in --format classic 2>/dev/null)" 'GPU: n/a% idle'
}

@test "a mask tells never happened from not captured" {
	requests <<<'0 submit 0 1 1' >in
	report_is '[.waits.count, .objects.created, .gpu.resets]' '[0,0,0]'
}

@test "filters choose an engine, a process and a time" {
	requests >in <<-END
		0 submit 0 1 1
		0 handover 0 1 1
		400 complete 0 1 1
		500 submit 1 2 1
		500 handover 1 2 1
		1000 complete 1 2 1
	END
	local figures='[(.duration_ns | us), .gpu.requests, .gpu.busy_percent]'

	report_is "$figures" '[1000,1,50]' --engine bcs0
	report_is "$figures" '[1000,1,40]' --ignore-ring 1:0
	report_is "$figures" '[1000,1,40]' --process 101
	report_is "$figures" '[400,1,75]' --from 200us --to 0.0006
	fails 1 'past the end' i915-trace report in --from 5
	fails 2 "no engine is called 'gpu'" i915-trace report in --engine gpu
	fails 2 'not a length of time' i915-trace report in --to soon
}

@test "objects have a peak, lifetimes, churn, and a creator when they stay" {
	stream >in <<-END
		name 7 leaky
		100 1 0xa 4096 7
		200 1 0xb 8192 8
		210 2 0xb 2 8
		220 5 0xb 2 8
		230 2 0xb 2 8
		240 3 0xb 1 1
		250 22 1 0 8
		700 6 0xb 8192 0
		750 6 0xc 4096 0
		800 1 0xb 4096 7
	END
	report_is '.objects | [.created, .peak_bytes, .live_bytes, .lifetime.max_ns, .binds, .rebinds, .domain_changes, .evictions]' \
		'[3,12288,8192,500,2,1,1,1]'
	report_is '[.objects.creators[] | [.name, .live, .live_bytes]]' '[["leaky",2,8192],[null,0,0]]'
	report_is '.objects | [.created, .binds]' '[2,0]' --process leaky
}

@test "frequency is weighted by time" {
	printf 'a-1 [0] %s: intel_gpu_freq_change: new_freq=%d\n' 1.0 300 4.0 1100 5.0 1100 >in
	report_is '.gpu.frequency' '{"min_mhz":300,"mean_mhz":500,"max_mhz":1100}'
}

@test "classic lines follow trace.pl's definitions" {
	ftrace >in <<-END
		0 add 0:0 1 1
		10 submit 0:0 1 1
		40 in 0:0 1 1
		50 wait_begin 0:0 1 1
		150 signaled - 1 1
		160 wait_end 0:0 1 1
		200 out 0:0 1 1 completed?=1
	END
	equal "$(i915-trace report in --format classic --avg-delay-stats)" 'GPU: 20.00% idle, 80.00% busy
Ring0:0: 1 batches, 110.00 (160.00) avg batch us, 20.00% idle, 80.00% busy, 15.00% runnable, 5.00% queued,'\
' 55.00% wait, submit/execute/save-avg=(10.00/30.00/50.00)'
}

@test "requests that never end are freed" {
	perl -e 'print pack("QLLQLL", 0, 0, 0, 0xdeadbeef, 0, 0);
		print pack("QLLLLLL", $_, 0, 7, 1, $_, 64, 5) for 1..1000000' >in
	[ -n "${ASAN_OPTIONS:-}" ] || ulimit -d 40000
	report_is '.gpu.requests' 1000000
}

@test "the first screen says who and what, and a name stays text" {
	cp "$data/stream-v0.bin" in
	i915-trace report in -o out
	contains "$(head -n 24 out)" 'SIMULATED'
	contains "$(head -n 24 out)" 'a long name her (pid 189) waited 682 ms'
	equal "$(awk 'length > 80' out)" ''
	fails 1 'is the input' i915-trace report in -o ./in

	stream <<<$'name 5 \\e[2J\\n\n1 7 1 64 5' >in
	contains "$(i915-trace report in)" '\x1b[2J\x0a (pid 5)'
	report_is '.processes[0].name' '"\u001b[2J\n"'
}

@test "port 0 does not overtake a port 1 that came before the last completion" {
	ftrace >in <<-END
		0 add 0:0 1 1
		0 in 0:0 1 1 port=0
		0 add 0:0 2 1
		0 in 0:0 2 1 port=1
		100 signaled 0:0 1 1
		200 add 0:0 3 1
		200 in 0:0 3 1 port=0
		500 signaled 0:0 2 1
		600 signaled 0:0 3 1
	END
	report_is "$busy" '[[101,100],[102,400],[103,100]]'
}
