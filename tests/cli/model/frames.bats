#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2016,SC2154

load ../common

# hitches_are EXPECTED: the request, the cause and the rival of each, worst first.
hitches_are() {
	report_is '[.hitches[] | [.pid, .seqno, .cause, .rival.pid]]' "$1"
}

explanation_has() {
	contains "$(i915-trace report in --format json | jq -r '.hitches[0].explanation')" "$1"
}

@test "a program that keeps up has a frame for each vblank, and is bound by the display" {
	scene 30
	report_is '.displays' '[{"name":"crtc0","device":0,"refresh_ns":16000000,"flips":30,"missed":0}]'
	report_is '.presents[] | [.pid, .count, .dropped, .fps, .low_1_percent_fps, .bound, .hitches, (.to_display.p50_ns | us)]' \
		'[101,30,0,62.5,62.5,"display",[],15000]'
}

@test "each cause of a hitch is named, with the other program if there is one" {
	scene 100 15:cpu=90000 30:gpu=70000 45:rival=55000 60:producer=40000 75:late=20000
	hitches_are '[[101,15,"submission",null],[101,30,"execution",null],[101,45,"queue",103],[101,60,"dependency",104],[101,75,"display",null]]'
	report_is '[.displays[0].missed, [.hitches[] | (.duration_ns, .cause_ns | us)]]' \
		'[15,[96000,90000,80000,70000,64000,55000,48000,40000,32000,28000]]'
	report_is '.hitches == .presents[0].hitches' true
	contains "$(i915-trace report in | tr -s ' \n' ' ')" 'it queued behind (pid 103) for 55.0 ms'
}

@test "the wait for a vblank that was just missed is not the cause" {
	scene 30 15:gpu=15500
	hitches_are '[[101,15,"execution",null]]'
}

@test "a rival that does no harm is not named" {
	scene 30 rival=5000 15:gpu=40000
	hitches_are '[[101,15,"execution",null]]'
}

@test "steady video and a screen at rest miss nothing" {
	scene 40 cpu=20000
	report_is '[.displays[0].missed, .hitches, .presents[0].bound]' '[0,[],"cpu"]'
	scene 40 cpu=20000 $(seq -f '%g:cpu=36000' 1 2 40)
	report_is '[.displays[0].missed, .hitches]' '[0,[]]'
	scene 40 20:cpu=4801000
	report_is '[.displays[0].missed, .hitches, .presents[0].fps]' '[0,[],62.5]'
	scene 40 cpu=200000 20:cpu=900000
	report_is '[.displays[0].missed, .hitches]' '[0,[]]'
}

@test "a program that the GPU holds back misses vblanks at any pace, and a long stall is no rest" {
	scene 40 gpu=20000
	report_is '[.displays[0].missed, .hitches, .presents[0].bound]' '[39,[],"gpu"]'
	scene 40 20:gpu=3000000
	hitches_are '[[101,20,"execution",null]]'
}

@test "under a compositor a client's frames are its own, however its reads are marked" {
	for as_write in 0 1; do
		scene 60 composite=1000 as_write=$as_write 15:gpu=70000 30:late=50000 45:blocked=30000
		report_is '[.presents[] | [.pid, .count, .compositor.pid, .dropped]]' '[[102,60,null,0],[101,59,102,0]]'
		hitches_are '[[101,15,"execution",null],[101,30,"compositor",102],[102,45,"queue",103],[101,45,"compositor",103]]'
		report_is '.displays[0].missed' 9
	done
}

@test "frames that are drawn over before they are shown are dropped" {
	awk 'function draw(at, buffer) { print at, "write", buffer, 1, ++seqno; print at, "submit 0 1", seqno
			print at, "handover 0 1", seqno; print at + 500, "complete 0 1", seqno }
		BEGIN { for (i = 0; i < 10; i++) {
			# Each of the three buffers has been shown once, by the fourth flip.
			if (i > 2) { draw(16000 * i + 1000, 10 + i % 3); draw(16000 * i + 2000, 10 + (i + 1) % 3) }
			draw(16000 * i + 3000, 10 + i % 3); draw(16000 * i + 4000, 10 + i % 3)
			print 16000 * i + 5000, "commit", 10 + i % 3, 101; print 16000 * (i + 1), "flip", i + 1 } }' |
		requests "$DISPLAY_EVENTS" >in
	# The last frame in the other buffer is never drawn over, so its fate is unknown.
	report_is '.presents[] | [.count, .dropped, .hitches]' '[23,13,[]]'
	report_is '.presents[].frame_time | [.count, (.total_ns | us)]' '[22,143000]'
}

# A request of pid 101, in awk.
DRAW='function draw(at, buffer, end) { print at, "write", buffer, 1, ++seqno; print at, "submit 0 1", seqno
	print at, "handover 0 1", seqno; print end, "complete 0 1", seqno }'

@test "with three buffers, a steady program that the GPU holds back has no hitch" {
	awk "$DRAW"' BEGIN { for (i = 1; i <= 60; i++) { done = 20130 * i; vblank = int(done / 16000) + 1
		draw(done - 25000 + 5000 * (i == 1), 10 + i % 3, done); print done - 1, "commit", 10 + i % 3, 101
		print vblank * 16000, "flip", vblank } }' | sort -sn | requests "$DISPLAY_EVENTS" >in
	report_is '[.displays[0].missed, .hitches, .presents[0].bound]' '[15,[],"gpu"]'
}

@test "two planes of one program are one frame, with the work of both" {
	awk "$DRAW"' BEGIN { for (i = 1; i <= 30; i++) { at = 16000 * vblank + 1000; done = at + (i == 15 ? 70000 : 3000)
		draw(at, 10 + i % 2, at + 1000); draw(at + 100, 20 + i % 2, done)
		print at + 200, "commit", 10 + i % 2, 101; print at + 200, "commit", 20 + i % 2, 101, 1
		vblank = int(done / 16000) + 1; print vblank * 16000, "flip", vblank } }' | sort -sn | requests "$DISPLAY_EVENTS" >in
	report_is '.presents[] | [.count, (.frame_time.p50_ns | us), [.hitches[] | .cause]]' '[30,16000,["execution"]]'
}

@test "frames that the CPU drew are the committer's, and an async flip has its own time" {
	requests "$DISPLAY_EVENTS" >in <<-END
		1000 commit 10 200
		16000 flip 1
		17000 commit 11 200
		32000 flip 2
		33000 commit 11 200
		48000 flip 3
		49000 commit 10 200 0 async
		50000 flip 3 48000
	END
	report_is '[.displays[0].flips, (.presents[] | .pid, .count)]' '[4,200,2]'
	equal "$(i915-trace export in -f frames | cut -d, -f8,11 | xargs)" 'MsGPUBusy,MsUntilDisplayed NA,15.0000 NA,1.0000'
}

@test "lost events and a skipped flip make no hitch" {
	scene_lines 40 | awk '$1 < 300000 || $1 > 400000; $1 == 304000 { print $1, "loss", 30 }' | requests "$DISPLAY_EVENTS" >in
	report_is '[.displays[0].missed, .hitches]' '[0,[]]'
	scene_lines 40 | grep -v 'flip 20$' | requests "$DISPLAY_EVENTS" >in
	report_is '[.displays[0].missed, .hitches, .presents[0].count, .presents[0].to_display.count]' '[0,[],40,39]'
}

@test "a flip's wait is the drawer's, and not the worker's" {
	{ scene_lines 1 && printf '%s\n' '1100 wait_begin 0 1 1 7' '4100 wait_end 0 1 1 7'; } | sort -sn |
		requests "$DISPLAY_EVENTS" | tail -c +33 | cat <(echo 'name 7 kworker/u8:1' | stream) - >in
	report_is '[.waits.slowest[] | [.pid, .via, .cause, (.duration_ns | us)]]' '[[101,"flip","execution",2990]]'
}

@test "without the display's events frames are unknown, and the report says how to get them" {
	scene_lines 3 | grep -vE 'write|commit|flip' | requests >in
	report_is '[.displays, .presents, .hitches]' '[null,null,null]'
	contains "$(i915-trace report in | tr -s ' \n' ' ')" 'Frames on the screen are unknown. They need the events access, commit and flip, so use: i915-trace record'
	fails 1 'frames are unknown' i915-trace export in --format frames
}

@test "a range or a process chooses frames, and their neighbours still judge them" {
	scene 60 15:gpu=70000 45:rival=40000
	report_is '[.presents[0].count, [.hitches[].seqno]]' '[1,[15]]' --from 250ms --to 310ms
	report_is '.presents' '[]' --process 103
}

@test "the table of frames has PresentMon's columns, and then ours" {
	scene 30 15:rival=40000
	i915-trace export in -o frames.csv
	equal "$(wc -l <frames.csv)" 31
	equal "$(sed -n '1p;16p' frames.csv)" \
		'Application,ProcessID,TimeInSeconds,Dropped,MsBetweenPresents,MsGPULatency,MsGPUTime,MsGPUBusy,MsGPUWait,MsRenderPresentLatency,MsUntilDisplayed,MsBetweenDisplayChange,DisplayedTime,Cause,Rival,RivalProcessID,Screen,Vblank,Context,Seqno,Inferred
NA,101,0.225000,0,16.0000,56.0000,3.0000,3.0000,0.0000,43.0000,47.0000,48.0000,16.0000,queue,NA,103,crtc0,17,1,15,1'
}

@test "diff gates on frame times and missed vblanks" {
	scene 40 && mv in old
	scene 40 cpu=20000 && mv in slower
	scene 40 20:cpu=40000 && mv in stutters
	i915-trace diff old old --limit missed=0 --limit frame_p99=10% --max missed=0 --max frame=17ms
	run -1 i915-trace diff old slower
	contains "$output" 'frame went from 16.0 ms to 32.0 ms'
	i915-trace diff old stutters
	run -1 i915-trace diff old stutters --limit missed=0
	contains "$output" 'screen crtc0: missed went from 0 to 2'
	run -1 i915-trace diff stutters --max frame_p99=20ms
	scene_lines 3 | grep -vE 'write|commit|flip' | requests >blind
	run -1 i915-trace diff blind --max missed=0
	contains "$output" 'missed is unknown'
}
