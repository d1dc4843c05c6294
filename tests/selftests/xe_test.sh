#!/bin/bash
# SPDX-License-Identifier: MIT
# What only xe has. The other files run on both drivers.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/lib/ktap.sh"
# shellcheck source=tests/selftests/lib/record.sh
. "$suite/lib/record.sh"

instance=/sys/kernel/tracing/instances/selftest

# traced COMMAND...: leaves what ftrace saw of xe meanwhile in the file "text".
traced() {
	local status=0

	mkdir $instance
	echo 1 | tee $instance/options/record-tgid $instance/events/{xe,gpu_scheduler}/enable >/dev/null
	echo 0 | tee $instance/events/xe/xe_{reg_rw,guc_ct*}/enable >/dev/null
	"$@" || status=$?
	cp $instance/trace text
	rmdir $instance
	return $status
}

jobs_in_text() {
	grep -c "xe_sched_job_exec: dev=$address," text
}

test_nine_batches_are_nine_requests_with_their_waits_and_time() {
	logged record -- i915-workload -d "$card" -n 9 -b 200000 load
	report_is '[.engines[] | select(.requests > 0) | [.name, .requests]]' '[["rcs0",9]]'
	report_is '.processes[0] | [.busy_basis, .busy_ns >= 1799e6, .busy_ns <= .latency.total_ns]' '["measured",true,true]'
	report_is '[.waits.kinds[] | select(.via == "syncobj").count]' '[9]'
}

test_gem_wsim_has_as_many_jobs_as_ftrace_counts() {
	require_programs gem_wsim
	traced record -- gem_wsim -q -D "drm:/dev/dri/card$card" -r 20 -w 1.RCS.3000.0.0,2.BCS.1000.-1.0,3.VCS.2000.-1.1
	(($(jobs_in_text) >= 60))
	equal "$(i915-trace cat rec -e submit,complete,retire --format json | jq -sc 'map(select(.seqno)) | group_by(.event) | map(length) | unique')" \
		"[$(jobs_in_text)]"
	report_is '[.processes[] | select(.name == "gem_wsim").requests]' '[60]'
}

test_small_ring_delivers_or_counts_every_job() {
	echo 16 >$parameters/ring_size
	echo '! submit' >"$dri/i915_trace"
	exec 3<"$dri/i915_trace"
	traced workload -n 100 burst
	dd bs=1M count=1 status=none <&3 >stream
	dd bs=1M count=1 iflag=nonblock status=none <&3 >>stream 2>/dev/null || true
	equal "$(i915-trace cat stream --format json 2>/dev/null | jq -sc '[(map(.lost_events // 0) | add > 0), (map(.lost_events // 0) | add) + (map(select(.event == "submit")) | length)]')" \
		"[true,$(jobs_in_text)]"
}

test_2009_reader_prints_jobs_and_buffers() {
	[ -x "$bin/reader-2009" ] || skip "../shared is absent"
	release_probes
	stdbuf -oL "$bin/reader-2009" "$card" >trace &
	eventually status_has 'reader: * follows=own events=[*],prompt_completion'
	workload -n 3 burst
	eventually has_lines 3 ': retire\(' trace
	has_lines 3 ': submit\(' trace
	has_lines 3 ': complete\(' trace
	grep -q 'object_create(' trace
}

test_buffers_are_made_bound_and_destroyed() {
	local obj

	record -- i915-workload -d "$card" -n 1 objects
	i915-trace cat rec -e 'object_*' --format json >events
	obj=$(jq "select(.event == \"object_create\" and .size_bytes == 37 * 4096).obj" events)
	equal "$(jq -r "select(.obj == $obj).event" events | xargs)" 'object_create object_bind object_unbind object_destroy'
}

test_bind_is_the_drivers_work_for_a_process() {
	record -- i915-workload -d "$card" -N binder -b 300000 bind
	report_is '.processes[] | select(.name == "binder") | [.requests, .driver_jobs > 0]' '[1,true]'
	i915-trace cat rec -e submit | grep -q 'job=bind .*comm="binder"'
	report_is '[.waits.slowest[0].chain[] | .engine[:3]]' '["bcs","rcs"]'
}

test_top_counts_no_bind_as_a_request() {
	i915-trace top -d "$card" --format json -- i915-workload -d "$card" -N binder -b 300000 bind >summary 2>errors
	equal "$(jq '.period_ns as $ns | .clients[] | select(.name == "binder").requests_per_s * $ns / 1e9 | round' summary)" 1
}

test_user_fence_wait_is_tied_to_its_job() {
	record -- i915-workload -d "$card" -w user_fence -n 3 -b 400000 waits
	report_is '[.waits.slowest[] | select(.via == "user_fence") | [.outcome, .chain[0].engine]] | [length, unique]' '[3,[["signalled","rcs0"]]]'
}

test_long_running_queue_has_busy_time_and_no_requests() {
	traced record -- i915-workload -d "$card" -n 3 -b 100000 compute
	report_is '[.gpu.requests, .processes[0].busy_ns >= 299e6, any(.notes[]; test("3 jobs were on long-running queues"))]' '[0,true,true]'
	# To another tracer, newer kernels show these as ordinary jobs.
	report_is '.gpu | (.requests == 0 and .busy_ns == null) or (.requests == 3 and .busy_ns >= 290e6)' true text
}

test_ftraces_capture_has_the_requests_of_ours() {
	local summary='[.processes[] | select(.requests > 0) | [.name, .requests, .engines[0].name]] | sort'

	traced record -- i915-workload -d "$card" -b 800000 chain
	report_is "$summary" '[["decoder",1,"vcs0"],["filter",1,"vecs0"],["viewer",1,"rcs0"]]'
	report_is "$summary" "$(i915-trace report rec --format json | jq -c "$summary")" text
	report_is '[.processes[] | select(.requests > 0)] | sort_by(.busy_ns) | map(.name)' '["viewer","filter","decoder"]' text
	i915-trace cat text -e dependency | grep -q engine=vecs0
}

test_trace_cmds_capture_is_read() {
	require_programs trace-cmd
	trace-cmd record -q -o dat -e 'xe:xe_sched_job*' -e 'xe:xe_hw_fence*' -e 'xe:xe_exec_queue*' \
		i915-workload -d "$card" -e vcs0 -n 5 -b 20000 load >/dev/null 2>&1
	report_is '.engines[] | select(.requests > 0) | [.name, .requests, .latency.count, .busy_ns >= 90e6]' '["vcs0",5,5,true]' dat
}

test_top_has_the_pmu_where_there_is_one() {
	local from=fdinfo

	[ ! -e "/sys/bus/event_source/devices/xe_${address//:/_}/events/engine-active-ticks" ] || from=pmu
	i915-trace top -d "$card" -p --format json -- i915-workload -d "$card" -e vecs0 -n 10 -b 100000 load >summary 2>errors
	equal "$(jq -c '.period_ns as $ns | [.engines_from, (.gts | length), (.clients[0] | .latency_p99_ns >= 1e8),
		(.engines[] | select(.name == "vecs0").busy_percent * $ns / 100 | . > 7e8 and . < 13e8)]' summary)" "[\"$from\",2,true,true]"
	equal "$(i915-trace top -d "$card" --no-wake -n 1 -s 100 --format json 2>errors | jq -r .engines_from)" fdinfo
}

test_oa_files_are_igts_both_ways() {
	require_programs xe-perf-recorder xe-perf-reader
	env --default-signal=INT xe-perf-recorder -d "$card" -m TestOa -p 0.001 -o theirs >/dev/null 2>&1 &
	has_reports() { [ -e theirs ] && (($(stat -c %s theirs) > 100000)); }
	eventually has_reports
	kill -INT $!
	wait $!
	equal "$(i915-trace oa report theirs --format json 2>/dev/null | jq .reports)" "$(xe-perf-reader theirs | sed -n 's/^Reports: //p')"

	# IGT's reader knows only its own sets, and goes by their names.
	i915-trace oa record -d "$card" -o ours -t 300ms 2>errors
	perl -0777 -pe 's/BuiltIn/TestOa\0/' ours >renamed
	equal "$(i915-trace oa report ours --format json | jq .reports)" "$(xe-perf-reader renamed | sed -n 's/^Reports: //p')"
}

test_both_drivers_are_traced_at_once_and_either_may_go() {
	local other=(/sys/bus/pci/drivers/i915/*/drm/card*) theirs ours

	[ -e "${other[0]}" ] || skip "this needs a GPU of each driver"
	require_simulator "this unloads both drivers"
	release_probes
	other=("${other[0]##*card}")
	i915-trace cat -d "${other[0]}" -e submit >of-i915 2>/dev/null &
	theirs=$!
	i915-trace cat -d "$card" -e submit >of-xe 2>/dev/null &
	ours=$!
	eventually grep -q mask of-i915
	eventually grep -q mask of-xe
	i915-workload -d "${other[0]}" -N old -n 3 load &
	workload -N new -n 5 load
	wait $!
	eventually has_lines 3 'comm="old"' of-i915
	eventually has_lines 5 'comm="new"' of-xe

	eventually rmmod i915
	ends_with 1 $theirs
	workload -N new -n 2 load
	eventually has_lines 7 'comm="new"' of-xe
	modprobe i915
	i915-trace cat -d "${other[0]}" -e submit >>of-i915 &
	eventually has_lines 2 mask of-i915

	eventually rmmod xe
	ends_with 1 $ours
	i915-workload -d "${other[0]}" -N old -n 1 load
	eventually has_lines 4 'engine=rcs0 .*comm="old"' of-i915
	modprobe xe
	has_lines 0 'comm="old"' of-xe
	has_lines 0 'comm="new"' of-i915
}

keep_probes=1 only_driver=xe run_tests
