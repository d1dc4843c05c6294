#!/bin/bash
# SPDX-License-Identifier: MIT
# record, on real driver activity.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/lib/ktap.sh"
# shellcheck source=tests/selftests/lib/record.sh
. "$suite/lib/record.sh"

has_requests() {
	[ "$(i915-trace cat rec -e submit 2>/dev/null | wc -l)" -ge "$1" ]
}

# The nth batch is set against the client's nth request, with no help from the report's ties.
test_every_mesa_batch_lies_inside_its_request() {
	require_simulator "this counts on Mesa's batches on this GPU"
	# Mesa takes the first GPU that it can open, so it is shown only ours.
	mkdir dri
	cp -a "/dev/dri/card$card" "/dev/dri/$(basename "/sys/class/drm/card$card"/device/drm/renderD*)" dri
	record --mesa --oa -- unshare -m sh -c "mount -t tmpfs none /dev/dri && cp -a dri/* /dev/dri && exec $gl_client 30 3" >/dev/null
	i915-trace cat rec --format json | jq -rs '
		(map(select(.event == "complete") | {key: "\(.ctx):\(.seqno)", value: .time_ns}) | from_entries) as $ends |
		[map(select(.event == "submit" and .job == null and (.comm // "" | endswith("gl-client")))), (map(select(.name == "batch")) | sort_by(.time_ns))] | transpose[] |
		[.[0].time_ns - .[1].time_ns, .[1].time_ns + .[1].duration_ns - $ends["\(.[0].ctx):\(.[0].seqno)"]] | max' | sort -n >excess
	echo "$(wc -l <excess) batches; the worst reaches $(tail -n 1 excess) ns outside"
	(($(wc -l <excess) >= 30 && $(tail -n 1 excess) < 1000000))

	report_is '[.tied_batches == .batches.count, (.spans[] | select(.name == "draw").count), .lost_events]' '[true,90,0]'
	report_is '[.counters[].name | select(. == "oa.GpuCoreClocks" or . == "gt0.actual_mhz")] | unique | length' 2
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

is_armed_for() {
	grep -q "^i915-trace: keeping the last .* for $1" messages
}

has_done() {
	[ "$(xargs <handled)" = "$*" ]
}

# shellcheck disable=SC2016
test_series_catches_three_hangs_in_three_files() {
	local recorder i

	require_simulator "this resets an engine"
	i915-trace record -d "$card" --last 20s --keep 3 --after 'echo "$1" >>handled' -o hang.rec 2>messages &
	recorder=$!
	for i in 1 2 3; do
		eventually is_armed_for hang-000$i.rec
		i915-workload -d "$card" -N stuck$i hang
	done
	eventually has_done hang-000{1,2,3}.rec
	kill $recorder
	wait $recorder
	equal "$(echo hang*)" "$(echo hang-000{1,2,3}.rec)"
	for i in 1 2 3; do
		report_is '[.hangs[] | select(.guilty).name]' "[\"stuck$i\"]" hang-000$i.rec
		i915-trace export hang-000$i.rec --format error-state 2>/dev/null | cksum >>states || true
	done
	equal "$(grep -v ' 0$' states | sort | uniq -d)" ''
}

test_series_keeps_to_its_caps_and_deletes_only_its_own() {
	local recorder descriptors i

	head -c 2M /dev/zero >a-0006.rec
	touch a-0007.rec a-1.rec a-0001.rec.txt b-0001.rec
	i915-trace record -d "$card" --last 1s --keep 3 --keep-size 1MiB -o a.rec 2>messages &
	recorder=$!
	eventually is_armed_for a-0008.rec
	kill -USR1 $recorder
	eventually is_armed_for a-0009.rec
	equal "$(echo a-000?.rec)" 'a-0007.rec a-0008.rec'
	descriptors=$(find /proc/$recorder/fd -lname "$PWD*" | wc -l)
	for i in 10 11; do
		kill -USR1 $recorder
		eventually is_armed_for a-00$i.rec
	done
	equal "$(find /proc/$recorder/fd -lname "$PWD*" | wc -l)" "$descriptors"
	kill $recorder
	wait $recorder
	equal "$(printf '%s\n' ?-* | LC_ALL=C sort | xargs)" 'a-0001.rec.txt a-0008.rec a-0009.rec a-0010.rec a-1.rec b-0001.rec'
}

test_recording_goes_on_across_a_suspend() {
	[ -n "${I915_TRACE_GUEST:-}" ] || skip "this suspends the machine"
	# With or without us, i915 can warn as it suspends a GPU that has no display.
	[ "$driver" = xe ] || has_screen || skip "this needs a screen"
	start
	workload -N before -n 3 -b 20000 load
	suspend_and_resume
	workload -N after -n 4 -b 20000 load
	kill -INT "$recorder" && wait "$recorder"
	report_is '[.whole, (.processes | map(select(.requests > 0) | [.name, .requests, .busy_ns >= .requests * 19.9e6,
		.busy_ns <= .latency.total_ns]) | sort)]' '[true,[["after",4,true,true],["before",3,true,true]]]'
}

test_exit_status_is_the_commands() {
	local status

	# The driver frees an earlier test's buffers in its own time.
	records_nothing() {
		rm -f rec
		record -- sh -c 'exit 7'
		status=$?
		grep -q ': 0 events, 0 lost' messages
	}
	eventually records_nothing
	equal "$status" 7
	report_is '[.exit_status, .gpu.requests, .cut_short, .details.kernel]' "[7,0,false,\"$(uname -r)\"]"
	cp rec before
	fails_with 'or --force' i915-trace record -o rec -- touch ran
	fails_with 'cannot run nothing' i915-trace record -o rec --force -- nothing
	cmp rec before
	equal "$(ls)" $'before\nmessages\nrec'
}

test_prompt_completion_is_on_unless_switched_off() {
	require_driver i915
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
	grep -q 'or raise .*ring_size' messages
}

test_what_is_open_lasts_to_the_recordings_end() {
	record -t 3 -- i915-workload -d "$card" -n 1 -b 5000000 load
	report_is '[.gpu.busy_percent > 40, .waits.slowest[0].duration_ns > 12e8, .exit_status]' '[true,true,0]'
	i915-trace report rec | grep -q 'still waiting'
}

test_gpu_that_was_stuck_already_names_its_process() {
	local watcher

	require_driver i915
	require_simulator "this holds an engine"
	i915-trace cat -d "$card" -e submit >lines &
	watcher=$!
	eventually grep -q mask lines
	i915-workload -d "$card" -N stuck spin &
	eventually grep -q stuck lines
	kill "$watcher"
	wait "$watcher"
	record -t 1
	kill $!
	wait $!
	report_is '[(.processes[] | select(.name == "stuck").busy_percent > 80), any(.notes[]; test("counters"))]' '[true,true]'
}

test_duration_is_the_same_in_every_command() {
	local option

	for option in --oa --no-module; do
		record --force -t 1 $option
		equal "$(i915-trace report rec | grep -om1 '[0-9.]* m\?s' | head -n 1)" "$(grep -om1 '[0-9.]* m\?s,' messages | tr -d ,)"
		report_is '.duration_ns | . >= 1e9 and . < 2e9' true
	done
}

test_second_recorder_of_one_file_is_refused() {
	start --force
	fails_with 'another recorder is using rec' i915-trace record -d "$card" -o rec --force -- touch ran
	workload -n 3 load
	kill "$recorder"
	ends_with 0 "$recorder"
	test ! -e ran
	report_is '[.gpu.requests, .damaged_places, .cut_short]' '[3,0,false]'
}

test_launchers_children_can_be_followed() {
	local launcher="(until [ -e go ]; do sleep 0.1; done; i915-workload -d $card -n 4 load; touch over) &"

	record -- sh -c "$launcher"
	grep -q 'add --follow' messages
	touch go
	eventually test -e over
	rm go
	start --force --follow -- sh -c "$launcher touch launched"
	eventually test -e launched
	touch go
	ends_with 0 "$recorder"
	report_is .gpu.requests 4
}

# sudo is stood in for by a process of that name, which has the user's environment and passes on little.
test_under_sudo_the_command_finds_the_users_display() {
	chmod 755 .
	cp /bin/bash sudo
	# shellcheck disable=SC2024
	WAYLAND_DISPLAY=wayland-7 XDG_RUNTIME_DIR=/run/user/65534 ./sudo -c "env -i PATH=$PATH SUDO_UID=65534 \
		i915-trace record -d $card -o rec -- printenv WAYLAND_DISPLAY XDG_RUNTIME_DIR; true" >seen 2>messages
	equal "$(<seen)" $'wayland-7\n/run/user/65534'
}

test_container_credits_no_stranger() {
	require_simulator "this makes a namespace"
	unshare --pid --fork --mount-proc i915-trace record -d "$card" -o rec -- \
		i915-workload -d "$card" -N inside -n 20 -b 20000 load 2>messages
	report_is '[[.processes[] | [.name, .requests]], any(.notes[]; test("in a container"))]' '[[["inside",20]],true]'
}

test_mistakes_are_told_their_true_cause() {
	fails_with 'is a folder' i915-trace record -d "$card" -o . -- true
	fails_with 'BuiltIn' i915-trace record -d "$card" -o rec --oa Nonesuch -- true
	fails_with 'a command goes after --' i915-trace record -o rec i915-workload -n 2 load
	fails_with 'needs root' setpriv --reuid 65534 i915-trace load
	record -p 100 -- true
	grep -q '100 is taken as 100 s' messages
}

test_diff_names_the_engine_whose_batches_grew() {
	local run

	for run in old:10000 same:10000 new:20000; do
		i915-trace record -d "$card" -o "${run%:*}" -- i915-workload -d "$card" -e vcs0 -n 30 -b "${run#*:}" load 2>messages
	done
	i915-trace diff old same >text || { cat text && false; }
	fails_with 'Over the limit: engine vcs0: run went from' i915-trace diff old new
}

keep_probes=1 kernel_tests='exit_status|suspend' run_tests
