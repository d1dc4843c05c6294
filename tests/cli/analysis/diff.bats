#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2030,SC2031,SC2154

load ../common

# capture RENDER_US VIDEO_US PID [COUNT]: COUNT requests on each engine, from processes named "app".
capture() {
	awk -v render="$1" -v video="$2" -v pid="$3" -v count="${4:-10}" 'BEGIN { for (i = 1; i <= count; i++) for (engine = 0; engine <= 2; engine += 2) {
		at = 20000 * i + 5000 * engine; own = engine " " engine + 1 " " i " " pid + engine
		print at, "submit", own; print at, "handover", own; print at + (engine ? video : render), "complete", own } }' | requests >events
	head -c 32 events
	printf 'name %d app\n' "$3" $(($3 + 2)) | records
	tail -c +33 events
}

@test "like runs pass, whatever their pids" {
	capture 1000 2000 100 >old
	capture 1100 2000 200 >new
	run i915-trace diff old new
	equal "$status ${lines[-1]}" '0 All 6 figures that have a limit are within it.'
}

@test "longer batches fail, and their engine is named" {
	capture 1000 2000 100 >old
	capture 1000 4000 100 >new
	run i915-trace diff old new
	equal "$status" 1
	equal "$(grep '^Over' <<<"$output")" 'Over the limit: engine vcs0: run went from ~2.00 ms to ~4.00 ms (+100.0%).
Over the limit: engine vcs0: latency went from 2.00 ms to 4.00 ms (+100.0%).'
	i915-trace diff new old
	i915-trace diff old new --engine rcs0
}

@test "an engine whose requests never end fails" {
	printf '%s\n' '0 submit 1 1 2' '100 complete 1 1 2' '9000 submit 0 2 2' '9100 complete 0 2 2' >lines
	requests <lines >old
	sed 2d lines | requests >new
	run -1 i915-trace diff old new
	contains "$output" 'Over the limit: engine bcs0: latency'
}

@test "limits are percentages or times, with a floor" {
	capture 1000 2000 100 >old
	capture 1080 2300 100 >new
	run -1 i915-trace diff old new --threshold 10
	i915-trace diff old new --threshold 20%
	i915-trace diff old new --threshold 5 --engine rcs0 --floor 100us
	run -1 i915-trace diff old new --threshold 5 --engine rcs0
	run -1 i915-trace diff old new --limit latency_p99=250us
	i915-trace diff old new --limit latency_p99=350us --limit count=0
	run -1 i915-trace diff old old --limit run=1 --limit span=1
	contains "$output" 'nothing has span in both'
	fails 2 'not a metric' i915-trace diff old new --limit speed=1
	fails 2 'not a percentage' i915-trace diff old new --limit count=1s
}

@test "processes of one name are added together" {
	capture 1000 3000 100 300 >old
	equal "$(i915-trace diff old old -f json | jq -c '[.figures[] | select(.kind == "process" and (.metric | test("count|^run"))) | .new / (if .unit == "ns" then 1e6 else 1 end) | round]')" '[600,1,3]'
}

@test "spans are compared by name" {
	for us in 500 900; do
		printf '%016d +0: intel_%s_draw\n' 1000000000 begin $((1000000000 + 1000 * us)) end >$us
	done
	run -1 i915-trace diff 500 900
	contains "$output" 'Over the limit: span draw: span went from 500 us to 900 us (+80.0%).'
}

@test "captures with nothing in common do not pass" {
	capture 1000 2000 100 >old
	printf '%016d +0: intel_%s_draw\n' 1000000000 begin 1000000001 end >new
	run -1 i915-trace diff old new
	contains "$output" 'share no figure that has a limit'
}

# fails_unless WORD TEXT: diff of old and new fails, says TEXT, and passes once WORD is accepted.
fails_unless() {
	run -1 i915-trace diff old new
	contains "$output" "$2"
	contains "$output" "--accept $1"
	i915-trace diff old new --accept "$1"
}

@test "a new reset fails, whoever caused it" {
	capture 1000 2000 100 >old
	{ cat old && echo '2e9 25 9<<32|1 2<<6 55|1<<22' | records; } >new
	fails_unless reset 'engine bcs0: resets'
}

@test "a process that has gone fails" {
	capture 1000 2000 100 >new
	{ cat new && printf '%s\n' 'name 55 helper' '2e9 7 9<<32|1 1<<6 55' | records; } >old
	fails_unless gone 'process helper has 1 requests in the old capture, and none in the new'
}

@test "a run that stopped early fails" {
	capture 1000 2000 100 60 >old
	capture 1000 2000 100 2 >new
	fails_unless fewer 'fell from 60 to 2'
}

@test "a capture that lost events fails, on either side" {
	capture 1000 2000 100 >old
	{ cat old && echo '2e9 13 320 0 0' | records; } >new
	fails_unless loss 'the new capture lost 320 events'
	run -1 i915-trace diff new old
}

@test "a capture that is cut short fails" {
	cp "$data/recording-v1.rec" old
	head -c -20 old >new
	fails_unless cut 'the new capture is cut short'
}

@test "one capture is held to ceilings and least counts" {
	capture 1000 2000 100 >new
	i915-trace diff new --max latency_p99=3ms --min count=20
	run -1 i915-trace diff new --max latency_p99=1500us
	contains "$output" 'engine vcs0: latency_p99 is 2.00 ms, and must be at most 1.50 ms'
	run -1 i915-trace diff new --min count=21
	run -1 i915-trace diff new --max span=1s
	run -1 i915-trace diff missing --min count=1
}

@test "JUnit's XML has each failure, and an input that is missing" {
	failures() { perl -0777 -ne 'print scalar(() = /<(failure|error) /g)' out.xml; }

	capture 1000 2000 100 >old
	capture 1000 4000 100 >new
	i915-trace diff old old -o out.xml
	equal "$(failures)" 0
	fails 1 'failed: engine vcs0: ' i915-trace diff old new -o out.xml
	equal "$(failures)" 2
	run -1 i915-trace diff old missing -o out.xml
	equal "$(failures)" 1
}

@test "a capture that ends in a hang fails" {
	capture 1000 2000 100 >old
	{ cat old && printf '%s\n' 'name 55 late' '1.3e9 7 1<<32|99 1<<6 55' '3e9 1 1 4096 100' | records; } >new
	fails_unless cut 'a request that had been open for over 1.70 s'
}

@test "one of three processes of a name is missed" {
	capture 1000 2000 100 >new
	{ cat new && printf '%s\n' 'name 55 app' '2e9 7 9<<32|1 1<<6 55' | records; } >old
	fails_unless gone '3 processes had that name in the old capture, and 2 in the new'
}

@test "work that moves within an engine class, or to another kernel worker, has not gone" {
	for instance in 0 1; do
		seq 9 | awk -v n=$instance '{ print 100 * $1, "add 2:" n, 1, $1; print 100 * $1 + 50, "signaled 0:0 1", $1
			print 100 * $1 + 60, "add 0:0 2", $1; print 100 * $1 + 90, "signaled 0:0 2", $1 }' | ftrace | sed "s,app2,kworker/u8:$instance," >$instance
	done
	i915-trace diff 0 1
}

@test "each class of load-balanced engines has its own row" {
	for class in 2 4; do
		printf '%s\n' "0 add $class:65534 $class 1" "500 signaled 0:0 $class 1"
	done | sort -n | ftrace >in
	equal "$(i915-trace diff in in --format json | jq -c '[.figures[] | select(.kind == "engine").name] | unique')" '["virtual ccs","virtual vcs"]'

	printf '%s\n' '0 add 2:65534 2 1' '500 signaled 0:0 2 1' | ftrace >one
	equal "$(i915-trace diff one one --format json | jq -c '[.figures[] | select(.kind == "engine").name] | unique')" '["virtual"]'
}

@test "an unfinished wait is in the row of its thread, and of any process of its name" {
	{
		echo '1e9 14 1<<63|0x1bfe1ffe 0 0'
		printf 'name %s\n' '101 job' '102 job'
		printf '%s\n' '1.1e9 7 1<<32|1 64 101' '1.1e9 7 2<<32|1 64 102' '1.1e9 7 3<<32|1 64|50<<10 102' \
			'1.2e9 11 3<<32|1 64|50<<10 102' '3.2e9 1 1 4096 101'
	} | stream >in
	waits() {
		i915-trace diff in in --by "$1" --format json | jq -c '[.figures[] | select(.metric == "wait" and .new and .kind != "engine" and .kind != "gpu") | [.kind, (.new / 1e9 | round)]]'
	}
	equal "$(waits name)" '[["process",2]]'
	equal "$(waits thread)" '[["thread",2]]'
}
