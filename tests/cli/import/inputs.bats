#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# Other tracers' captures.
# shellcheck disable=SC2154

load ../common

two_requests() {
	ftrace <<-END
		0 add 0:0 1 1
		100 in 0:0 1 1
		300 out 0:0 1 1 completed?=1
		400 add 1:0 2 1
	END
}

@test "a long file, which is parsed on a thread, gives what a pipe does" {
	seq 20000 | awk '{ print 10 * $1, "add 0:0", $1 % 7 + 1, $1; print 10 * $1 + 5, "signaled 0:0", $1 % 7 + 1, $1 }' | ftrace >in
	report_is '[.gpu.requests, .gpu.latency.count, (.processes | length), .processes[0].name[:3]]' '[20000,20000,7,"app"]'
	equal "$(i915-trace report in)" "$(i915-trace report <(cat in))"
	printf '%70000s\n' x >>in
	fails 1 'line 40001 is longer' i915-trace report in
}

@test "every kind of line prefix gives the same event" {
	local prefix fields='dev=0, engine=2:1, ctx=9, seqno=4, tail=8'

	for prefix in '  Web: a-1 [2]    55 [001]     3.000007: i915:' '   Web: a-1 [2]-55    [001]  3.000007: ' \
		'Web: a-1 [2]-55 [001] d..1 3.000007000: ' 'Web: a-1 [2]-55 (-------) [001] d.h1. 3.000007: ' \
		'Web: a-1 [2] 55 3.000007:     1 i915:' 'Web: a-1 [2]-55    1d..1   3.000007: (+273) '; do
		equal "$(i915-trace cat - <<<"${prefix}i915_request_add:   $fields")" \
			'3000007000: submit(4) engine=vcs1 ctx=9 tid=55 comm="Web: a-1 [2]"'
	done
	for prefix in 'a 1.5: b 50/55 [001] 3.000007: i915:' 'a 1.5: b-55 (     50) [001] ..... 3.000007: '; do
		equal "$(i915-trace cat - <<<"${prefix}i915_request_add: $fields")" \
			'3000007000: submit(4) engine=vcs1 ctx=9 tid=55 pid=50 comm="a 1.5: b"'
	done
}

@test "events of every era are decoded" {
	sed 's/^/<...>-7 [0] 1.0: /' >in <<-END
		i915_gem_request_complete: dev=0, ring=1, seqno=11
		i915_gem_ring_flush: dev=0, ring=1, invalidate=001e, flush=0040
		i915_gem_object_change_domain: obj=ffff8800a88d1400, read=44=>40, write=00=>02
		i915_gem_object_fault: obj=0xa0, GTT index=3 , writable
		i915_gem_request_in: dev=0, ring=0, ctx=2, seqno=3, global_seqno=4, port=1
		i915_request_out: dev=0, hw_id=4, engine=1:0, guc_id=3, ctx=2, seqno=3, completed?=1
		i915_request_retire: [FAILED TO PARSE] dev=0 class=3 instance=0 ctx=2 seqno=3
		i915_vma_bind: obj=0000000069eb867f, offset=0x0000 size=0x4000, mappable vm=0000000073141fb0
		dma_fence_signaled: driver=0000:00:02.0 timeline=a b seqno=x[7] context=2 seqno=3
	END
	equal "$(i915-trace cat in | cut -d' ' -f2-)" 'complete(11) engine=ring1
flush(?, 0040, 001e) engine=ring1
object_change_domain(ffff8800a88d1400, 0040, 0002)
fault(000000a0) page=3 write tid=7
in(3) engine=ring0 ctx=2 global_seqno=4 port=1
out(3) engine=bcs0 ctx=2 completed
retire(3) engine=vecs0 ctx=2
object_bind(69eb867f) pages=4 tid=7
complete(3) ctx=2'
}

@test "line ends, a byte-order mark, headers and unrelated events change nothing" {
	two_requests >clean
	i915-trace report clean --format json >expected
	same() { i915-trace report - --format json 2>&1 | diff expected -; }

	sed 's/$/\r/' clean | same
	tr '\n' '\r' <clean | same
	{ printf '\xef\xbb\xbf' && cat clean; } | same
	head -c -1 clean | i915-trace report - --format json 2>errors | diff expected -
	grep -q 'may be cut short' errors
	{ printf 'My trace: 1.5 GB\n\nversion = 6\nCPU 3 is empty\n# tracer: nop\n' && cat clean; } | same
	sed -e 'a\  cat-9 [000] ..... 0.500000: sched_switch: prev_comm=a prev_pid=1' \
		-e 'a\  X-9 [000] ..... 9.000000: dma_fence_signaled: driver=amdgpu timeline=gfx context=1 seqno=1' \
		-e 'a\  X-9 [000] ..... 9.000000: dma_fence_signaled: driver=i915 timeline=x context=77 seqno=1' \
		-e 'a\  X-9 [000] ..... 9.000000: i915_request_retire: 0000:00:02.0 vcs1: fence b:6, current 6' \
		-e 'a\  X-9 [000] ..... 9.000000: print: 9.1: i915_request_add: dev=0, ring=0, seqno=5' \
		-e 'a\\tffffffff81000000 schedule+0x1 ([kernel.kallsyms])' -e G clean | same
	tac clean | same
}

@test "damaged lines are counted, and the first is named" {
	two_requests | sed -e '2s/seqno=1/seqno=1x/' -e '3a %%garbage%%' >in
	run --separate-stderr i915-trace report in --format json
	equal "$status $(jq -c '[.damaged_lines, .gpu.requests]' <<<"$output")" '0 [2,2]'
	contains "$stderr" 'skipped 2 damaged lines; the first is line 2'
}

@test "a time may have one to nine decimals, and only digits" {
	for time in 1.5 2.123456 3.1234567 4.123456789 5.12345? 6.1234567891; do
		echo "a 1 [0] $time: i915:i915_request_add: dev=0, engine=0:0, ctx=1, seqno=1"
	done >in
	equal "$(i915-trace cat in 2>/dev/null | cut -d: -f1 | xargs)" '1500000000 2123456000 3123456700 4123456789'
}

@test "text that is cut gives what came before, and the offset" {
	two_requests | head -c -12 >in
	run --separate-stderr i915-trace cat in
	equal "$status ${#lines[@]}" '0 3'
	contains "$stderr" "offset $(two_requests | head -n 3 | wc -c)"
}

@test "each tracer's note of lost events is counted" {
	{ two_requests && printf '%s\n' 'CPU:1 [LOST 5 EVENTS]' 'CPU:0 [20 EVENTS DROPPED]' \
		'  perf 7 [001] 2.000000: PERF_RECORD_LOST lost 100'; } >in
	report_is .lost_events 125
	{ echo '# entries-in-buffer/entries-written: 4/900   #P:2' && two_requests; } >in
	report_is .lost_events 896
	{ two_requests && echo 'CPU:0 [EVENTS DROPPED]'; } >in
	report_is '[.lost_events, .uncounted_gaps]' '[null,1]'
}

@test "events too far out of order are counted" {
	{ seq 1000 3000 | sed 's/.*/& add 0:0 1 &/' && echo '5 add 0:0 1 5'; } | ftrace >in
	report_is '[.late_events, .gpu.requests]' '[1,2001]'
}

@test "a thread id is said to be one" {
	two_requests >in
	report_is '.processes[0] | [.pid, .pid_is_thread]' '[101,true]'
	contains "$(i915-trace report in)" 'app1 (tid 101)'
}

@test "input that cannot be used gets its cause and the way out" {
	echo 'cat-9 [000] 0.5: sched_switch: prev_pid=1' >in
	fails 1 'has no i915 events' i915-trace report in
	fails 1 'has no i915 events' i915-trace cat in
	stream </dev/null >in
	fails 1 'has no i915 events' i915-trace report in
	printf 'PERFILE2\x68\0\0\0' >in
	fails 1 'perf script -i' i915-trace report in
	two_requests >text
	tar czf in text
	fails 1 'is a tar archive' i915-trace report in
	two_requests | iconv -t UTF-16 >in
	fails 1 'iconv' i915-trace report in
	printf '\x17\x08\x44tracing7\0 and then nonsense' >in
	fails 1 'damaged or cut short' i915-trace report in
}

@test "a line past the limit is refused at once" {
	fails 1 'line 5 is longer than 65536 bytes' \
		timeout 20 i915-trace report <(two_requests && tr '\0' x </dev/zero)
}

@test "real captures give their expected values" {
	need_shared
	local engines='[.engines[] | [.name, .requests]]' waits='.waits.count, .waits.total_ns'
	local four='["bcs0",40],["vcs0",40],["vecs0",40]]'
	on() { ln -sf "$shared/data/$1" in; }

	on hardware/tracecmd-2018-lowlevel-ffmpeg-4req.txt
	report_is '[.engines[] | [.name, .requests, .busy_ns]]' '[["ring0",2,568000],["ring2",2,417000]]'
	equal "$(i915-trace report in --format classic --avg-delay-stats)" \
		"$(grep -E '^(GPU: |Ring[02]: )' "$shared/FACTS.md")"
	equal "$(i915-trace report in --format classic --ignore-ring 2 | cut -c1-6)" $'GPU: 4\nRing0:'

	on hardware/tracecmd-2019-lowlevel-h264encode.txt
	report_is "$engines" '[["ring0",958],["ring2",60]]'
	report_is '[(.engines[], .gpu | .busy_percent * 100 | round), .gpu.preemptions]' '[1574,13,1575,1]'

	on hardware/tracecmd-2019-stock-h264enc.txt
	report_is "[$engines, $waits, .objects.created, .gpu.busy_percent]" \
		'[[["ring0",138],["ring2",60]],45,13706000,269,null]'

	on hardware/ftrace-2012-catapult-spliced.txt
	report_is "[$engines, .late_events, .damaged_lines]" '[[["ring1",1]],0,0]'
	on hardware/dmesg-2020-gem-trace-not-tracepoints.txt
	fails 1 'no i915 events' i915-trace report in

	on simulated/linux-6.12-stock.perf-script.txt
	report_is "[$engines, $waits]" "[[[\"rcs0\",40],$four,39,189692000]"
	on simulated/linux-6.12-lowlevel.perf-script.txt
	report_is "[$engines, $waits]" "[[[\"rcs0\",40],$four,38,164837000]"
	on simulated/mesa-22.3-iris.kernel-6.12.ftrace.txt
	report_is "$engines" '[["rcs0",13]]'

	for kind in stock lowlevel; do
		on simulated/linux-6.12-$kind.trace.dat
		report_is "[$engines, (.processes[] | select(.name == \"GPU Process\").requests), .objects.created]" \
			"[[[\"rcs0\",70],$four,30,15]"
	done
}

@test "trace.dat of either version, from a file or a pipe, is what trace-cmd reports" {
	need_shared
	local v7=$shared/data/simulated/linux-6.12-lowlevel.trace.dat

	trace-cmd convert -i "$v7" -o v6 --file-version 6 --compression none >/dev/null 2>&1
	trace-cmd report -t "$v7" | i915-trace cat - | sed 's/ write\b//' >expected
	[ "$(wc -l <expected)" -gt 1000 ]
	i915-trace cat "$v7" | sed 's/ write\b//' | diff expected -
	i915-trace cat <(cat v6) | sed 's/ write\b//' | diff expected -
}

@test "a cut trace.dat is an error, and no damage to one is a crash" {
	need_shared
	local file size percent

	cp "$shared/data/simulated/linux-6.12-lowlevel.trace.dat" v7
	trace-cmd convert -i v7 -o v6 --file-version 6 --compression none >/dev/null 2>&1
	for file in v6 v7; do
		size=$(wc -c <$file)
		for percent in 1 30 60 80 90 95 98 99; do
			head -c $((size * percent / 100)) $file >in
			fails 1 'damaged or cut short' i915-trace report in

			cp $file in && chmod u+w in
			printf '\xff%.0s' {1..64} | dd of=in bs=1 seek=$((size * percent / 100)) conv=notrunc status=none
			run i915-trace report in
			[ "$status" -le 1 ]
		done
	done
}

@test "an eviction with no size is of everything" {
	printf 'app-7 [000] ..... 1.000000: i915_gem_evict%s\n' '_vm: dev=0, vm=00000000deadbeef' ': dev=0, vm=00000000deadbeef, size=0x2000, align=0x0' >in
	equal "$(i915-trace cat in | grep -oP 'evict\(\) \K\S+' | xargs)" 'all wanted_pages=2'
}
