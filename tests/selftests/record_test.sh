#!/bin/bash
# SPDX-License-Identifier: MIT
# record, on real driver activity.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/lib/ktap.sh"

# Starts a recorder in the background, as $recorder, and waits until it is recording.
start() {
	i915-trace record -d "$card" -o rec "$@" 2>messages &
	recorder=$!
	eventually grep -qE '(recording|keeping the last .* of) card' messages
}

record() {
	i915-trace record -d "$card" -o rec "$@" 2>messages
}

has_requests() {
	[ "$(i915-trace cat rec -e submit 2>/dev/null | wc -l)" -ge "$1" ]
}

instances() {
	ls /sys/kernel/tracing/instances
}

# The nth batch is set against the client's nth request, with no help from the report's ties.
test_every_mesa_batch_lies_inside_its_request() {
	require_simulator "this counts on Mesa's batches on this GPU"
	# Mesa takes the first GPU that it can open, so it is shown only ours.
	mkdir dri
	cp -a "/dev/dri/card$card" "/dev/dri/$(basename "/sys/class/drm/card$card"/device/drm/renderD*)" dri
	record --mesa --oa -- unshare -m sh -c "mount -t tmpfs none /dev/dri && cp -a dri/* /dev/dri && exec gl-client 30 3" >/dev/null
	i915-trace cat rec --format json | jq -rs '
		(map(select(.event == "complete") | {key: "\(.ctx):\(.seqno)", value: .time_ns}) | from_entries) as $ends |
		[map(select(.event == "submit" and .comm == "gl-client")), (map(select(.name == "batch")) | sort_by(.time_ns))] | transpose[] |
		[.[0].time_ns - .[1].time_ns, .[1].time_ns + .[1].duration_ns - $ends["\(.[0].ctx):\(.[0].seqno)"]] | max' | sort -n >excess
	echo "$(wc -l <excess) batches; the worst reaches $(tail -n 1 excess) ns outside"
	(($(wc -l <excess) >= 30 && $(tail -n 1 excess) < 1000000))

	report_is '[.tied_batches == .batches.count, (.spans[] | select(.name == "draw").count), .lost_events]' '[true,90,0]'
	report_is '[.counters[].name | select(. == "oa.GpuBusy" or . == "gt0.actual_mhz")] | unique | length' 2
	i915-trace export rec --format oa -o oa
	equal "$(i915-trace oa report rec --format json | jq .reports)" "$(sed -n 's/.* \([0-9]*\) OA reports.*/\1/p' messages)"
	equal "$(i915-trace oa report oa 2>/dev/null)" "$(i915-trace oa report rec 2>/dev/null)"
}

test_spans_are_tied_to_their_own_process() {
	i915-workload -d "$card" -N bystander -n 100000 -b 500 load &
	record --mesa -- sh -c "i915-workload -d $card -N first -n 5 frames; i915-workload -d $card -N second -e vcs0 -n 7 frames"
	report_is '[.tied_batches, .tie_excess_max_ns < 1e6]' '[12,true]'
	equal "$(i915-trace report rec --process second --format json | jq .batches.count)" 7
	equal "$(i915-trace report rec --process bystander --format json | jq .batches.count)" 0
}

test_exit_status_is_the_commands() {
	local status=0

	record -- sh -c 'exit 7' || status=$?
	equal $status 7
	grep -q '0 events, 0 lost' messages
	report_is '[.gpu.requests, .cut_short, .details.kernel]' "[0,false,\"$(uname -r)\"]"
	cp rec before
	fails_with 'or --force' i915-trace record -o rec -- touch ran
	fails_with 'cannot run nothing' i915-trace record -o rec --force -- nothing
	cmp rec before
	equal "$(ls)" $'before\nmessages\nrec'
}

test_prompt_completion_is_on_unless_switched_off() {
	record -- true
	i915-trace cat rec | grep mask | tail -n 1 | grep -q prompt_completion
	record --force -e -prompt_completion -- true
	equal "$(i915-trace cat rec | grep mask | tail -n 1 | grep -c prompt_completion || true)" 0
}

test_under_sudo_the_command_is_the_users() {
	chmod 755 .
	# shellcheck disable=SC2016
	equal "$(SUDO_UID=65534 record --mesa -- sh -c 'echo >"$MESA_GPU_TRACEFILE" && id -u && id -G && echo "$USER"')" $'65534\n65534\nnobody'
	equal "$(stat -c %u rec)" 65534
	equal "$(SUDO_UID=54321 SUDO_GID=54322 record --force -- id -G)" 54322
}

test_process_that_outlives_the_command_is_not_killed() {
	# shellcheck disable=SC2016
	record --mesa -- sh -c 'exec 3>"$MESA_GPU_TRACEFILE"; (until [ -e go ]; do sleep 0.1; done; seq 300000 >&3 && touch alive) &'
	touch go
	eventually test -e alive
}

test_kill_leaves_what_had_been_recorded() {
	start
	workload -n 20 load
	eventually has_requests 20
	kill -KILL "$recorder"
	wait "$recorder" 2>/dev/null || true
	report_is '[.gpu.requests, .cut_short]' '[20,true]'
	i915-trace report rec 2>&1 | grep -c 'is cut short at offset' >/dev/null
}

test_full_disk_leaves_what_had_been_recorded() {
	require_simulator "this mounts a file system"
	mkdir small
	mount -t tmpfs -o size=32k none small
	fails_with 'No space left' i915-trace record -d "$card" -o small/rec -- \
		sh -c "until [ \"\$(stat -c %s small/rec)\" = 32768 ]; do i915-workload -d $card -n 30 -b 100 load; done; touch finished"
	cp small/rec .
	umount small
	test -e finished
	report_is '[.gpu.requests > 30, .cut_short]' '[true,true]'
}

test_losses_are_in_the_summary() {
	echo 16 >/sys/module/i915_trace/parameters/ring_size
	record -- i915-workload -d "$card" -n 500 burst
	echo 65536 >/sys/module/i915_trace/parameters/ring_size
	report_is "[.lost_events > 0, .lost_events]" "[true,$(sed -n 's/.* \([0-9]*\) lost;.*/\1/p' messages)]"
}

test_hang_triggers_the_flight_recorder() {
	require_simulator "this resets an engine"
	start --last 10s
	workload -N innocent -n 5 load
	test ! -e rec
	workload -N stuck hang
	ends_with 0 "$recorder"
	i915-trace report rec >text
	grep -q 'Saved on a GPU reset' text
	grep -q 'GPU resets: 1. stuck (pid [0-9]*) caused 1' text
}

test_flight_recorder_keeps_only_its_window() {
	start --last 2s
	workload -N early -n 3 load
	sleep 3
	workload -N late -n 3 load
	kill -USR1 "$recorder"
	ends_with 0 "$recorder"
	equal "$(i915-trace cat rec -e submit 2>&1 | grep -o 'comm=.*' | uniq -c | xargs)" '3 comm=late'
	report_is '[.details.trigger, .lost_events, .duration_ns < 3e9, .simulated == (.details.gpu == "simulated")]' '["a signal",0,true,true]'
	printf x | dd of=rec bs=1 seek=50 conv=notrunc status=none
	report_is '[.damaged_places, .lost_events, .gpu.requests]' '[1,0,3]'
}

test_slow_wait_or_request_triggers_the_flight_recorder() {
	local kind

	for kind in wait request; do
		record --last 5s --$kind-over 2s -- i915-workload -d "$card" -n 3 load
		grep -q 'nothing triggered' messages
		record --last 5s --$kind-over 50ms -- i915-workload -d "$card" -n 1 -b 300000 load
		report_is ".details.trigger | test(\"a $kind of pid [0-9]+ that took over 50.0 ms\")" true
		rm rec
	done
}

test_diff_names_the_engine_whose_batches_grew() {
	local run

	for run in old:10000 same:10000 new:20000; do
		i915-trace record -d "$card" -o "${run%:*}" -- i915-workload -d "$card" -e vcs0 -n 30 -b "${run#*:}" load 2>messages
	done
	i915-trace diff old same >text || { cat text && false; }
	fails_with 'Over the limit: engine vcs0: run went from' i915-trace diff old new
}

test_tracefs_stands_in_for_the_module() {
	local before

	before=$(instances; cat /sys/kernel/tracing/{set_event,tracing_on,trace_clock,trace_options})
	record --no-module -- i915-workload -d "$card" -N 'two words' -n 3 requests objects
	grep -q 'Using tracefs, which has no .*handover' messages
	report_is '[.details.events_from, .processes[0].name, [.engines[].requests], .gpu.latency.count, .lost_events]' '["tracefs","two words",[6,3,3,3],15,0]'
	equal "$(i915-trace cat rec -e object_create | grep -c ", $((37 * 4096)))")" 3
	equal "$(i915-trace cat rec | grep -c '(ffff[0-9a-f]\{12\}' || true)" 0
	equal "$(instances; cat /sys/kernel/tracing/{set_event,tracing_on,trace_clock,trace_options})" "$before"
}

test_tracefs_counts_what_it_loses() {
	local relay lost

	start --no-module -e submit
	relay=$(basename /sys/kernel/tracing/instances/i915-trace-*)
	kill -STOP "${relay##*-}"
	echo 8 >"/sys/kernel/tracing/instances/$relay/buffer_size_kb"
	workload -n 2000 burst
	kill -CONT "${relay##*-}"
	kill "$recorder"
	ends_with 0 "$recorder"
	lost=$(i915-trace report rec --format json | jq .lost_events)
	((lost > 0))
	report_is .gpu.requests $((2000 - lost))
}

has_no_instance() {
	[[ $(instances) != *i915-trace* ]]
}

test_tracefs_is_put_back_even_after_a_kill() {
	start --no-module
	[[ $(instances) == *i915-trace* ]]
	kill -KILL "$recorder"
	wait "$recorder" 2>/dev/null || true
	eventually has_no_instance
}

test_cat_falls_back_when_the_module_cannot_be_had() {
	require_simulator "this hides debugfs"
	unshare --mount sh -c "umount -l /sys/kernel/debug && exec i915-trace cat -d $card -e submit,complete" >lines 2>messages &
	eventually grep -q mask lines
	workload -N client -n 5 load
	kill $!
	ends_with 0 $!
	grep -q 'debugfs is not mounted' messages
	has_lines 5 'submit.*comm="client"' lines
	has_lines 5 'complete.*comm="client"' lines
	has_no_instance
}

kernel_tests='hang|stands_in' run_tests
