#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2016,SC2154

load ../common

explanation_has() {
	contains "$(i915-trace report in --format json | jq -r '.waits.slowest[0].explanation')" "$1"
}

# chain [lower]: 2:1 is on a semaphore until 1:1 has run for 9 ms, and then runs for 1 ms.
chain() {
	requests >in <<-END
		0 submit 2 1 1
		0 ready 2 1 1
		0 handover 2 1 1
		10 needs 0 2 1 2 1 1 ${1:-}
		10 submit 0 2 1
		10 ready 0 2 1
		10 handover 0 2 1
		1000 syncobj 0 2 1 102 0
		9000 complete 2 1 1
		10000 complete 0 2 1
		10100 syncobj 0 2 1 102 1
	END
}

@test "on random graphs the parts of each wait add up, and its chain is the critical path" {
	for seed in $(seq 30); do
		"$BATS_TEST_DIRNAME/graphs.py" "$seed" answers | requests >in
		report_is '[(.waits.slowest | sort_by(.pid)[] |
			[[.chain[] | [.ctx, (.time_ns, .running_ns, .others_ns | us)]], (.waking_ns | us)]),
			(.waits.slowest[] | select(([.chain[].time_ns] | add) + .waking_ns != .duration_ns))]' "$(<answers)"
	done
}

@test "time on a semaphore is the producer's, and is no execution" {
	chain
	report_is '[.processes[] | [.pid, (.busy_ns | us)]]' '[[101,9000],[102,1000]]'
	report_is '.waits.slowest[0] | [.via, .cause, (.dependencies_ns, .running_ns, .waking_ns | us)]' \
		'["syncobj","dependency",8000,1000,100]'
	report_is '[.blame[] | [.culprit.pid, .waiter.pid, .count, (.total_ns | us)]]' '[[101,102,1,8000]]'
	explanation_has "for request 2:1 on rcs0, which needed (pid 101)'s 1:1 on vcs0: 8.00 ms in the execution of (pid 101)"
	contains "$(i915-trace report in)" 'Who made whom wait'
}

@test "priority inversion is named" {
	chain lower
	report_is '.waits.slowest[0] | [.cause, .chain[].lower_priority]' '["priority_inversion",false,true]'
	explanation_has 'This is priority inversion'
}

@test "a thread that is woken late is said to be" {
	requests >in <<-END
		0 submit 0 1 1
		0 handover 0 1 1
		1000 complete 0 1 1
		9000 poll 0 1 1 101 8900
	END
	report_is '.waits.slowest[0] | [.via, .cause, (.duration_ns, .waking_ns | us)]' '["sync_file","wakeup",8900,8000]'
	explanation_has 'woken late'
}

@test "an event loop did not wait for a request before its submit" {
	requests >in <<-END
		5000 submit 0 1 1
		5000 handover 0 1 1
		6000 complete 0 1 1
		6000 poll 0 1 1 200 5900
	END
	report_is '.waits.total_ns | us' 1000
}

@test "a wait that never ends names the fence that never signalled, and its owner" {
	requests >in <<-END
		0 submit 2 1 1
		0 handover 2 1 1
		10 needs 0 2 1 2 1 1
		10 submit 0 2 1
		20 syncobj 0 2 1 102 0
		9000 submit 1 3 1
	END
	explanation_has 'What never signalled is request 1:1 on vcs0, from (pid 101).'
	requests >in <<-END
		10 needs 0 2 1 foreign 77 5
		10 submit 0 2 1
		20 syncobj 0 2 1 102 0
		9000 submit 1 3 1
	END
	explanation_has 'What never signalled is fence 77:5 of another driver or GPU'
}

# several [also]: a wait for 1:1, which completes, and perhaps also for 2:1, which does not.
several() {
	printf '%s\n' '0 submit 0 1 1' '0 handover 0 1 1' '0 submit 2 2 1' '0 handover 2 2 1' '10 syncobj 0 1 1 101 0' \
		"${1:+10 also 2 2 1 101}" '1000 complete 0 1 1' "${2:-9000 submit 1 3 1}" | requests >in
}

@test "a wait for several fences that is not over is put down to one that has not signalled" {
	several also
	explanation_has 'What never signalled is request 2:1 on vcs0, from (pid 102).'
	several also '9000 syncobj 0 1 1 101 2'
	report_is '.waits.slowest[] | [.ctx, .outcome, .cause]' '[2,"timed_out","execution"]'
	several
	explanation_has 'was still waiting after 8.99 ms on a sync object, for a fence that the capture does not name.'
	several '' '9000 syncobj 0 1 1 101 2'
	report_is '.waits.slowest[] | [.cause, .waking_ns]' '[null,null]'
}

@test "a request that is stuck through another is stuck too" {
	{
		printf '%s\n' '0 submit 0 1 1' '0 handover 0 1 1' '20 needs 2 2 1 0 1 1' '20 submit 2 2 1'
		for ctx in $(seq 3 20); do
			printf '%s\n' "30 needs 1 $ctx 1 2 2 1" "30 submit 1 $ctx 1"
		done
		echo '5000 reset 0 1 1'
	} | requests >in
	report_is '.hangs[] | [(.stuck | length), .other_stuck_requests]' '[16,3]'
}

@test "how a wait ended is told" {
	for outcome in '2 timed_out' '3 interrupted'; do
		printf '%s\n' '0 submit 0 1 1' '10 syncobj 0 1 1 101 0' "90 syncobj 0 1 1 101 ${outcome% *}" | requests >in
		report_is '[.waits.count, .waits.slowest[0].outcome]' "[1,\"${outcome#* }\"]"
	done
}

@test "a hang names the guilty request, its run and who was stuck behind it" {
	requests >in <<-END
		0 submit 0 1 1
		0 handover 0 1 1
		10 submit 0 2 1
		20 needs 2 3 1 0 1 1
		20 submit 2 3 1
		30 submit 1 4 1
		5000 reset 0 1 1
	END
	report_is '[.hangs[] | [.engine, .pid, .guilty, (.run_ns | us), [.stuck[].pid]]]' '[["rcs0",101,true,5000,[102,103]]]'
	contains "$(i915-trace report in | xargs)" 'rcs0 was reset. Request 1:1 of (pid 101) was guilty'
}

@test "kinds of wait and edges that a capture cannot show are unknown, with a note" {
	ftrace >in <<-END
		0 add 0:0 1 1
		10 add 2:0 2 1
		20 wait_begin 0:0 1 1
		80 signaled 0:0 1 1
		90 wait_end 0:0 1 1
	END
	report_is '[[.waits.kinds[].count], .waits.slowest[0].dependencies_ns, [.processes[].waits.count]]' \
		'[[1,null,null,null,null],null,[1,null]]'
	report_is '[.notes[] | select(test("sync objects|^Dependencies"))] | length' 2
}

@test "diff sees a wait of any kind, and does not compare it with a capture that could not" {
	waited() {
		printf '%s\n' '0 submit 0 1 1' '0 handover 0 1 1' '900 complete 0 1 1' "$@" | requests
	}
	waited '1000 poll 0 1 1 101 1000' >old
	waited '90000 poll 0 1 1 101 90000' >new
	run -1 i915-trace diff old new --limit wait=10%
	contains "$output" 'wait went from'

	waited '900 wait_begin 0 1 1' '1000 wait_end 0 1 1' | perl -0777 -pe 'substr($_, 32 + 19, 1) = chr 3' >old
	run -1 i915-trace diff old new --limit wait=10%
	contains "$output" 'share no figure'
	run -1 i915-trace diff new old --limit wait=10% --limit run=10%
	contains "$output" 'accept gone'
}

@test "memory does not grow with the length of a chain" {
	for count in 50000 200000; do
		awk -v n=$count 'BEGIN { for (i = 1; i <= n; i++) { e = i % 2; s = int((i + 1) / 2)
			if (i > 1) print 10 * i, "needs", e, 1 + e, s, 1 - e, 2 - e, int(i / 2)
			print 10 * i, "submit", e, 1 + e, s; print 10 * i, "handover", e, 1 + e, s
			if (i > 1) print 10 * i + 5, "complete", 1 - e, 2 - e, int(i / 2) } }' | requests >in
		ASAN_OPTIONS=${ASAN_OPTIONS:-}:quarantine_size_mb=0 python3 -c 'import resource, subprocess
subprocess.run(["i915-trace", "report", "in", "-o", "out"], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)' >peak-$count
		rm out
	done
	(($(<peak-200000) < $(<peak-50000) * 5 / 4))
}

@test "cat shows an event with the fields of its continuation" {
	chain
	contains "$(i915-trace cat in -e dependency)" 'on_ctx=1 on_seqno=1 on_engine=vcs0 on_pid=101'
	equal "$(i915-trace cat in --format json | jq -c 'select(.event == "fence_wait") | [.via, .outcome]' | xargs)" \
		'[syncobj,null] [syncobj,signalled]'
}

# user_fence LINE...: 101 waits from 1 ms to 50 ms, beside these events. Its request 1:2 runs from the start.
user_fence() {
	printf '%s\n' '0 submit 0 1 2' '0 handover 0 1 2' '1000 user_fence 101 0' "50000 user_fence 101 ${ended:-1}" "$@" |
		sort -s -n -k 1,1 | requests >in
}

awaited_is() {
	report_is '[.waits.slowest[] | [(.duration_ns | us), .chain[0].ctx, (.waking_ns | us)]]' "[[49000,$1]]"
}

@test "a wait on a user fence is put down to the waiter's request that ended it, whichever was seen first" {
	user_fence '49900 complete 0 1 2'
	awaited_is 1,100
	user_fence '53000 complete 0 1 2'
	awaited_is 1,0
	report_is '.waits.slowest[0] | [.cause, (.running_ns | us), .chain[0].signalled]' '["execution",49000,true]'

	# Another of its requests ended long before, or ends just after.
	user_fence '0 submit 2 2 1 101' '0 handover 2 2 1 101' '9000 complete 2 2 1 101' '50100 complete 0 1 2'
	awaited_is 1,0
	user_fence '0 submit 2 2 1 101' '0 handover 2 2 1 101' '49900 complete 0 1 2' '50010 complete 2 2 1 101'
	awaited_is 1,100
	user_fence '0 submit 2 2 1 101' '0 handover 2 2 1 101' '48000 complete 0 1 2' '53000 complete 2 2 1 101'
	awaited_is 1,2000
	user_fence '0 submit 2 2 1 101' '0 handover 2 2 1 101' '50100 complete 0 1 2' '50200 complete 2 2 1 101'
	awaited_is 1,0
}

@test "a request that cannot have written a user fence is not blamed for the wait" {
	user_fence '70000 complete 0 1 2'
	awaited_is null,null
	user_fence
	awaited_is null,null
	user_fence '0 submit 2 2 1' '0 handover 2 2 1' '50100 complete 2 2 1'
	awaited_is null,null
	user_fence '50010 submit 2 2 1 101' '50010 handover 2 2 1 101' '50100 complete 2 2 1 101'
	awaited_is null,null
	ended=2 user_fence '50100 complete 0 1 2'
	awaited_is null,null
}

@test "a request that was still held up as a user fence was written does not take the wait" {
	local rival=('0 submit 2 3 1' '0 handover 2 3 1' '45000 complete 0 1 2' '53000 complete 2 3 1')

	user_fence "${rival[@]}" '100 submit 1 2 1 101' '100 needs 1 2 1 2 3 1' '100 handover 1 2 1 101' '54000 complete 1 2 1 101'
	awaited_is 1,5000
	user_fence "${rival[@]}" '100 submit 2 2 1 101' '100 handover 2 2 1 101' '54000 complete 2 2 1 101'
	awaited_is 1,5000
}

@test "a wait on a user fence keeps its request across another's reset, and gets none if it began before the capture" {
	user_fence '0 submit 2 3 1' '0 handover 2 3 1' '50020 reset 2 3 1' '50100 complete 0 1 2'
	awaited_is 1,0
	printf '%s\n' '0 submit 0 1 2' '0 handover 0 1 2' '50000 user_fence 101 1' '59000 complete 0 1 2' | requests >in
	report_is '[.waits.slowest[] | [.began_earlier, .chain[0].ctx]]' '[[true,null]]'
}

@test "a thread's next wait does not overtake its wait on a user fence" {
	user_fence '48000 complete 0 1 2' '50010 user_fence 101 0' '50500 user_fence 101 2' '70000 submit 0 1 3'
	i915-trace export in -o trace
	equal "$(grep -acP '\x05waits' trace || true)" 0
}
