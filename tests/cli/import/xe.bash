# SPDX-License-Identifier: MIT
# shellcheck shell=bash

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
