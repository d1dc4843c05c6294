#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2154
# Exports, as Perfetto's own trace processor reads them.

load ../common

# loads FILE SQL EXPECTED: its export has no import errors, and the query gives that.
loads() {
	need_shared
	command -v micromamba >/dev/null || skip "Perfetto's trace processor needs micromamba"
	i915-trace export "$1" --format perfetto -o trace
	equal "$1: $("$shared/tools/perfetto-query" "$("$top/scripts/fetch" perfetto)" trace \
		"select name from stats where value and severity != 'info' union all select * from ($2)" 2>/dev/null | xargs -d '\n')" "$1: $3"
}

by_engine="select replace(track.name, ' requests', '') || '=' || count(*) from slice join track on track.id = track_id
	where category = 'request' and dur >= 0 group by track.name"

@test "each shared trace has its requests" {
	loads "$shared/data/hardware/tracecmd-2018-lowlevel-ffmpeg-4req.txt" "$by_engine" 'ring0=2 ring2=2'
	loads "$shared/data/hardware/tracecmd-2019-lowlevel-h264encode.txt" "$by_engine" 'ring0=958 ring2=60'
	loads "$shared/data/hardware/tracecmd-2019-stock-h264enc.txt" "$by_engine" 'ring0=138 ring2=60'
	loads "$shared/data/simulated/mesa-22.3-iris.kernel-6.12.ftrace.txt" "$by_engine" 'rcs0=13'
	for kind in stock lowlevel; do
		loads "$shared/data/simulated/linux-6.12-$kind.perf-script.txt" "$by_engine" 'bcs0=40 rcs0=40 vcs0=40 vecs0=40'
		loads "$shared/data/simulated/linux-6.12-$kind.trace.dat" "$by_engine" 'bcs0=40 rcs0=70 vcs0=40 vecs0=40'
	done
}

@test "a flow runs from submit through execution to wake-up, on the waiter's thread" {
	requests >in <<-END
		0 submit 0 1 2
		5 handover 0 1 2
		10 submit 0 2 2
		15 handover 0 2 2
		20 wait_begin 0 2 2
		100 complete 0 1 2
		300 complete 0 2 2
		310 wait_end 0 2 2
	END
	loads in "select a.category || '>' || b.category || '@' || (b.ts / 1000 - 1000000) from flow
		join slice a on a.id = slice_out join slice b on b.id = slice_in order by b.ts" \
		'submit>execution@5 submit>execution@100 execution>wake-up@310'
	loads in "select tid || ':' || dur from slice join thread_track on thread_track.id = track_id join thread using (utid) where slice.name = 'wait'
		union all select count(distinct track_id) || ' lanes' from slice where category = 'request'" '102:290000 2 lanes'
}

@test "a flow leads from a request to the one that needed it" {
	requests >in <<-END
		0 submit 2 1 1
		5 handover 2 1 1
		10 needs 0 2 1 2 1 1
		10 submit 0 2 1
		100 complete 2 1 1
		105 handover 0 2 1
		300 complete 0 2 1
	END
	loads in "select a.category || '@' || (a.ts / 1000 - 1000000) || '>' || b.category from flow
		join slice a on a.id = slice_out join slice b on b.id = slice_in
		where 'dependency' in (a.category, b.category) order by a.ts" \
		'execution@5>dependency submit@10>dependency dependency@100>execution'
}

@test "spans nest, and keep their parameters" {
	loads "$shared/data/simulated/mesa-22.3-iris.json" "select name || '=' || count(*) || '@' || max(depth) from slice where dur > 0 group by name" \
		'batch=13@0 blorp=12@1 draw=30@1 stall=25@2'
	loads "$data/recording-v1.rec" "select distinct extract_arg(arg_set_id, 'debug.label') from slice where name = 'draw'
		union all select distinct name from counter join counter_track on counter_track.id = track_id where name in ('gt0.actual_mhz', 'oa.GpuBusy')" \
		'sky "terrain" gt0.actual_mhz oa.GpuBusy'
}

@test "any bytes in a name give a valid file" {
	stream >in <<-'END'
		name 5 \xff\e[2J
		1000 7 1<<32|2 64 5
	END
	i915-trace export in -o trace
	contains "$(protoc-c -I"$top/tools/lib/output" --decode pf.Trace perfetto.proto <trace)" 'name: "\357\277\275\033[2J"'
}

@test "a capture that fails leaves the output as it was" {
	echo 'nothing of ours is in this file, at all' >in
	echo old >trace
	fails 1 'no i915 events' i915-trace export in -o trace
	equal "$(cat trace*)" old
}
