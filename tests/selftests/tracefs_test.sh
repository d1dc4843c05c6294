#!/bin/bash
# SPDX-License-Identifier: MIT
# Capturing through tracefs. These also run in lockdown, where the commands choose it themselves.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/lib/ktap.sh"
# shellcheck source=tests/selftests/lib/record.sh
. "$suite/lib/record.sh"
# shellcheck source=tests/selftests/lib/waits.sh
. "$suite/lib/waits.sh"

tracing=/sys/kernel/tracing
by_tracefs=(--no-module)
! is_locked_down || by_tracefs=()

state() {
	ls $tracing/instances
	cat $tracing/{kprobe_events,set_event,tracing_on,trace_clock,trace_options}
}

helper() {
	xargs <"/proc/$recorder/task/$recorder/children"
}

has_nothing_of_ours() {
	[[ $(state) != *i915[-_]trace[-_]* ]]
}

test_it_stands_in_for_the_module() {
	# A second try must not take what the first left behind for granted.
	[ -e "$scratch/state" ] || state >"$scratch/state"
	record "${by_tracefs[@]}" -- i915-workload -d "$card" -N 'two words' -n 3 requests objects
	grep -q "Using tracefs, which has no $([ "$driver" = xe ] && echo object_bind, || echo 'object_change_domain, object_get_fence, flush\.')" messages
	report_is '[.details.events_from, .processes[0].name, [.engines[].requests], .gpu.latency.count]' '["tracefs","two words",[6,3,3,3],15]'
	# xe's completions come from a kprobe, which the kernel skips if it interrupts another.
	report_is "$([ "$driver" = xe ] && echo 'any(.notes[]; test("were lost"))' || echo '.lost_events > 0')" false
	equal "$(i915-trace cat rec -e object_create | grep -c ", $((37 * 4096)))")" 3
	equal "$(i915-trace cat rec | grep -c '(ffff[0-9a-f]\{12\}' || true)" 0
	equal "$(state)" "$(<"$scratch/state")"
}

test_it_counts_what_it_loses() {
	local relay lost

	start "${by_tracefs[@]}" -e submit
	relay=$(helper)
	kill -STOP "$relay"
	echo 8 >"$(echo $tracing/instances/i915-trace-*)/buffer_size_kb"
	workload -n 2000 burst
	kill -CONT "$relay"
	kill "$recorder"
	ends_with 0 "$recorder"
	lost=$(i915-trace report rec --format json | jq .lost_events)
	((lost > 0))
	grep -q 'choose fewer with -e\.$' messages
	report_is .gpu.requests $((2000 - lost))
}

test_all_is_put_back_even_after_a_kill() {
	start "${by_tracefs[@]}"
	[[ $(state) == *i915-trace-*i915_trace_* ]]
	kill -KILL "$recorder"
	wait "$recorder" 2>/dev/null || true
	eventually has_nothing_of_ours
}

test_cat_falls_back_when_the_module_cannot_be_had() {
	require_simulator "this hides debugfs"
	unshare --mount sh -c "umount -l /sys/kernel/debug && exec i915-trace cat -d $card -e submit,complete" >lines 2>messages &
	eventually grep -q mask lines
	workload -N client -n 5 load
	kill $!
	ends_with 0 $!
	grep -q 'Using tracefs' messages
	has_lines 5 'submit.*comm="client"' lines
	has_lines 5 'complete.*comm="client"' lines
	has_nothing_of_ours
}

test_busy_time_is_measured() {
	record "${by_tracefs[@]}" -- i915-workload -d "$card" -n 10 -b 40000 load
	report_is '.processes[0] | [.requests, .busy_basis, .busy_ns >= 399e6, .busy_ns <= .latency.total_ns]' '[10,"measured",true,true]'
}

test_every_way_to_wait_is_seen() {
	expect_every_way_to_wait "${by_tracefs[@]}"
}

test_chain_is_followed() {
	expect_chain fenced-chain "${by_tracefs[@]}"
	# A limit that record.md states: under xe, it depends on the kernel whether a merged fence is followed.
	[ "$driver" = xe ] || expect_chain chain "${by_tracefs[@]}"
}

test_hang_triggers_the_flight_recorder() {
	require_simulator "this resets an engine"
	record "${by_tracefs[@]}" --last 20s -- i915-workload -d "$card" -N stuck hang
	report_is '[(.details.trigger | test("reset")), [.hangs[] | select(.guilty) | .name, .engine]]' '[true,["stuck","bcs0"]]'
}

test_next_run_removes_what_a_killed_helper_left() {
	local relay

	start "${by_tracefs[@]}"
	relay=$(helper)
	kill -KILL "$relay" "$recorder"
	wait "$recorder" 2>/dev/null || true
	eventually test ! -e "/proc/$relay"
	[[ $(state) == *i915-trace-*i915_trace_* ]]
	record "${by_tracefs[@]}" --force -- true
	has_nothing_of_ours
}

test_run_in_a_container_leaves_this_one_alone() {
	require_simulator "this makes a namespace"
	start "${by_tracefs[@]}"
	unshare --pid --fork --mount-proc i915-trace record -d "$card" "${by_tracefs[@]}" -o inner -- true 2>inner-messages
	workload -n 5 load
	kill "$recorder"
	ends_with 0 "$recorder"
	report_is '[.gpu.requests, .gpu.run.count]' '[5,5]'
}

test_another_tracer_is_not_disturbed() {
	local theirs=$tracing/instances/selftest before

	require_driver i915
	echo 'p:selftest/handover __i915_request_submit' >>$tracing/kprobe_events
	mkdir $theirs
	echo 1 | tee $theirs/events/{selftest/handover,i915/i915_request_queue}/enable >/dev/null
	before=$(state; cat $theirs/set_event)
	record "${by_tracefs[@]}" -- i915-workload -d "$card" -n 5 load
	state | cat - $theirs/set_event >after
	cp $theirs/trace text
	rmdir $theirs
	echo '-:selftest/handover' >>$tracing/kprobe_events

	equal "$(<after)" "$before"
	has_lines 5 i915_request_queue text
	(($(grep -c handover: text) >= 5))
	report_is .gpu.requests 5
}

without_module=1 kernel_tests='stands_in|measured|every_way|chain|hang' run_tests
