#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2154,SC2046,SC2016
# The page's figures are the command's.

load ../common
load ../browser
load ../page

hardware() {
	need_shared
	low_level=$shared/data/hardware/tracecmd-2019-lowlevel-h264encode.txt
	stock=$shared/data/hardware/tracecmd-2019-stock-h264enc.txt
}

# ranges_agree FILE: on ten seeded ranges of the open page.
ranges_agree() {
	local ranges

	ranges=$(i915-trace report "$1" --format json | jq .duration_ns |
		perl -ne 'srand 21; for $i (1 .. 10) { printf "%d %d\n", sort { $a <=> $b } rand($_), rand($_) }')
	equal "$(evaluate "$(jq -sc '[_nwise(2)]' <<<"$ranges").map(range => page.rangeFigures(...range))" |
		jq -c '.[] | [.busy, .requests, .waits, .waited, .frames, (.engines | map(select(.busy > 0) | [.name, .busy]) | sort)]')" \
		"$(while read -r from to; do i915-trace report "$1" --from "${from}ns" --to "${to}ns" --format json; done <<<"$ranges" |
			jq -c '[.gpu.busy_ns, .gpu.requests, .waits.count, .waits.total_ns, (.presents | if . then map(.count) | add // 0 else . end),
				(.engines | map(select(.busy_ns > 0) | [.name, .busy_ns]) | sort)]')"
}

@test "a dragged range has the figures of --from and --to" {
	two_requests
	open_page in
	pointer $(place 'rcs0 running' 50) "$(place 'rcs0 running' 700 | head -n 1)"
	equal "$(evaluate 'page.state.range.map(time => Math.round(time / 1e4))')" '[5,70]'
	contains "$(text_of '#range')" 'requests 1 waits 1 waited 700 us frames -'
	ranges_agree in

	scene 100 30:gpu=30000 45:rival=55000 60:producer=40000
	open_page in
	ranges_agree in
	open_page "$data/recording-v1.rec"
	ranges_agree "$data/recording-v1.rec"
}

@test "every shared capture makes a page, whose ranges agree" {
	need_shared
	for file in "$shared"/data/hardware/tracecmd-* "$shared"/data/simulated/linux-6.12-*.{dat,perf-script.txt}; do
		open_page "$file"
		[ -n "$(rows)" ]
		ranges_agree "$file"
	done
	for file in "$shared"/data/simulated/mesa-22.3-iris.{json,txt}; do
		open_page "$file"
		contains "$(rows)" spans
	done
}

# A report on the nanosecond of a submit has only that moment's requests.
@test "every request of the hardware captures has the command's queue, run time and latency" {
	hardware
	for file in "$low_level" "$stock"; do
		open_page "$file"
		evaluate '(track => Array.from(track.begins, (begin, i) =>
			[begin, track.value("started_after_ns", i), track.value("run_ns", i), page.latencyOf(i)]))(page.tracks.request)' |
			jq -c 'group_by(.[0])[] | [.[0][0], length] + (transpose[1:] | map(add))' >on_page
		equal "$(jq -s 'map(.[1]) | add' on_page)" "$(i915-trace report "$file" --format json | jq .gpu.requests)"
		jq -r '"--from \(.[0])ns --to \(.[0] + 1)ns"' on_page | xargs -L 1 i915-trace report "$file" --format json |
			jq -c '.gpu | [.requests, (.queue, .run, .latency | if .count > 0 then .total_ns else null end)]' | diff - <(jq -c '.[1:]' on_page)
	done
}

@test "a coalesced request has its own run time, and queue means what it does in the tables" {
	hardware
	open_page "$low_level"
	press "/64:78$ENTER"
	contains "$(text_of '#details')" 'run ~195 us'
	visit page.html
	press "/65:23$ENTER"
	contains "$(text_of '#details')" 'queue 7.41 ms'
}

@test "what the stock tracepoints cannot show is unknown, and the key has its mark" {
	hardware
	open_page "$stock"
	press "$DOWN"
	press .
	contains "$(text_of '#details')" 'dependencies - '
	contains "$(text_of '#rows')" 'ring0 requests 79 of 138 have a latency'
	contains "$(text_of '#rows')" 'ring2 requests 28 of 60 have a latency'
	contains "$(text_of '#legend')" 'completion not seen'
	[[ $(text_of '#legend') != *dependencies* ]]
}

@test "a wait or a frame that the capture cuts off has no length" {
	printf '%s\n' '0 submit 0 1 2 7' '0 handover 0 1 2 7' '100 wait_begin 0 1 2 7' '9000 submit 0 2 2 7' | requests >in
	open_page in
	pointer $(place 'waits of (pid 7)' 700)
	contains "$(text_of '#details')" 'length over 8.90 ms'
	equal "$(evaluate 'page.rangeFigures(0, 9e6).waits')" 0

	scene_lines 30 | awk '!/ flip / || ++flips <= 28' | requests "$DISPLAY_EVENTS" >in
	open_page in
	visit "page.html#selected=frame_$(evaluate 'page.tracks.frame.count - 1')"
	contains "$(text_of '#details')" 'from submit to screen - '
}

@test "an idle range is idle, whatever a counter's sample round it says" {
	open_page "$data/recording-v1.rec"
	read -r from to < <(evaluate '(ends => [ends[3] + 1000, ends[3] + 2000])(page.tracks.run.ends.slice().sort())' | jq -r 'join(" ")')
	equal "$(evaluate "page.rangeFigures($from, $to).busy")" 0
	equal "$(i915-trace report "$data/recording-v1.rec" --from "$from"ns --to "$to"ns --format json | jq .gpu.busy_ns)" 0
}

@test "one preemption is once" {
	printf '%s\n' '0 submit 0 1 2' '0 handover 0 1 2' '100 preempt 0 1 2' '200 handover 0 1 2' '300 complete 0 1 2' | requests >in
	open_page in
	press .
	contains "$(text_of '#details')" 'preempted once'
}

@test "a filtered page says so, and does not call one process's time the GPU's" {
	two_requests
	for option in --process=7 --engine=rcs0; do
		open_page in $option
		contains "$(text_of '#about')" FILTERED
		[[ $(text_of '#tiles') != *'GPU busy'* ]]
	done
}

@test "what was under way at --from is drawn" {
	two_requests
	open_page in --from 600us
	equal "$(evaluate '[page.tracks.request.count, page.tracks.wait.count, page.state.from]')" '[1,1,600000]'
}

@test "a process's memory is a curve" {
	printf '%s\n' '1e9 14 0x9bfe1ffe 0 0' '1e9 1 1 1<<20 7' '2e9 1 2 1<<20 7' '3e9 6 1 0 0' '4e9 21 1 0 0' | stream >in
	open_page in
	equal "$(evaluate '(track => Array.from(track.begins, (begin, i) => [begin / 1e9, track.value("value", i) >> 20]))(page.tracks.memory)')" '[[0,1],[1,2],[2,1]]'
	pointer $(place 'memory of (pid 7)' 1500000)
	contains "$(text_of '#details')" '2.00 MiB'
}
