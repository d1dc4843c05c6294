#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# Other tracers' captures of xe's tracepoints, as Linux 6.12 and 7.3 print them.
# shellcheck disable=SC2154

load ../common

# xe KERNEL: writes ftrace text for each line of "MICROSECONDS STEP QUEUE JOB [ARGUMENT]...". Queue N is of
# the process appN. Queues 1 to 3 are on rcs0, vcs1 and bcs0, and 2 is on the second GT, with the same number as 1.
xe() {
	awk -v new="$([ "$1" = 7.3 ] && echo 1)" '
		function line(task, text) { printf "%16s [000] ..... %d.%06d: %s\n", task, 1 + $1 / 1e6, $1 % 1e6, text }
		function finished(q, n) { return new ? 200 + 2 * q ":" n : sprintf("00000000f%03d%04d", q, n) }
		BEGIN { split("0:0x1 1:0x2 3:0x1", engines); split("rcs vcs bcs", classes) }
		NF {
			q = $3; id = q == 3 ? 3 : 2; gt = q == 2; app = "app" q "-" 100 + q; worker = "kworker/u8:2-38"
			dev = "dev=0000:03:00.0, "; ring = "ring=" classes[q] id
			fence = sprintf("fence=00000000a%03d%04d, seqno=%.0f", q, $4, (4294967168 + $4) % 2^32)
			hw = sprintf("%sctx=0x%016x, %s", dev, 50 + q, fence)
			job = dev fence ", lrc_seqno=0, " (new ? "gt=" gt ", " : "") "guc_id=" id ", batch_addr=0x000080100000, guc_state="
		}
		$2 == "exec" {
			line(app, "xe_hw_fence_create: " hw)
			line(app, "xe_sched_job_exec: " job "0x3, flags=0x" $5 + 0 ", error=0")
			line(app, (new ? "drm_sched_job_queue: " dev : "drm_sched_job: entity=00000000b73a80fa, id=" $4 ", ") \
				"fence=" finished(q, $4) ", " ring ", job count:0, hw job count:0")
		}
		$2 == "needs" && new { line(app, "drm_sched_job_add_dep: fence=" finished(q, $4) " depends on fence=" finished($5, $6)) }
		$2 == "needs" && !new { line(worker, "drm_sched_job_wait_dep: job " ring ", id=" $4 ", depends fence=" finished($5, $6) ", context=9, seq=1") }
		$2 == "run" {
			line(worker, "xe_sched_job_run: " job "0x3, flags=0x0, error=0")
			line(worker, "xe_exec_queue_submit: " dev engines[q] ", gt=" gt ", width=1, guc_id=" id ", guc_state=0x3, flags=0x0")
		}
		$2 == "look" || $2 == "done" { line("<idle>-0", "xe_hw_fence_try_signal: " hw) }
		$2 == "done" {
			line("<idle>-0", "dma_fence_signaled: driver=0000:03:00.0 timeline=x context=" 50 + q sprintf(" seqno=%.0f", (4294967168 + $4) % 2^32))
			line("<idle>-0", (new ? "drm_sched_job_done" : "drm_sched_process_job") ": fence=" finished(q, $4) " signaled")
			line("<idle>-0", "xe_hw_fence_signal: " hw)
		}
		$2 == "timeout" { line(worker, "xe_sched_job_timedout: " job $5 ", flags=0x0, error=0") }
		$2 == "done" || $2 == "free" { line(worker, "xe_sched_job_free: " job "0x3, flags=0x0, error=" ($2 == "free" ? $5 : 0)) }'
}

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
