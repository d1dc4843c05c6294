#!/bin/bash
# SPDX-License-Identifier: MIT
# A kernel that has changed what a probe reads costs that event alone.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/lib/ktap.sh"

# No counters: on the debug kernel, i915's PMU trips lockdep by itself.
record=(i915-trace record -d "$card" -p 0 -o rec)

btf=/sys/kernel/btf

# Gives the module what "i915-trace load" makes of a BTF with these edits, and leaves doctor's findings.
load_edited() {
	[ -e $btf/i915 ] || skip "this needs i915 to be a module, with BTF"
	btf-edit $btf/vmlinux $btf/i915 "$@" >edited
	unshare --mount sh -c "mount --bind edited $btf/i915 && i915-trace load && { i915-trace doctor >findings || true; }"
}

unavailable() {
	sed -n 's/: unavailable .*//p' "$dri/i915_trace_status" | xargs
}

is_probed() {
	grep -qw "$1" /sys/kernel/debug/kprobes/list
}

# Leaves the events of three requests in the file "lines".
trace_three() {
	exec 3<"$dri/i915_trace_pipe"
	workload -n 3 load
	dd bs=1M count=1 status=none <&3 >lines
}

test_this_kernel_is_as_the_probes_know_it() {
	require_simulator "another kernel may really differ"
	status_has 'signatures: checked'
	status_has 'engines: known'
	equal "$(unavailable)" ''
}

test_another_signature_costs_that_event_alone() {
	load_edited __i915_request_submit=__i915_vma_pin_fence
	equal "$(unavailable)" handover
	status_has 'handover: unavailable (__i915_request_submit has another signature in this kernel)'
	grep -Fq '__i915_request_submit is "s32 (struct i915_vma *)" in this kernel' findings
	grep -q 'record, cat *will work, without handover$' findings

	exec 3<"$dri/i915_trace"
	is_probed __i915_request_unsubmit
	fails_with '' is_probed __i915_request_submit
	"${record[@]}" -- i915-workload -d "$card" -n 1 requests 2>messages
	grep -q 'handover is unavailable: __i915_request_submit has another signature' messages
	report_is '[.gpu.requests, .waits.count, .gpu.latency.count, .gpu.busy_percent, .gpu.run.p50_ns, .lost_events,
		any(.notes[]; test("handover .*another signature"))]' '[4,4,4,null,null,0,true]'

	# Where the BTF is sound, doctor still knows what the module was told.
	i915-trace doctor >findings || true
	grep -q 'handover *__i915_request_submit has another signature' findings
}

# One of several functions is enough to make an event's counts wrong.
test_renamed_function_changed_tracepoint_and_retyped_member_each_cost_their_event() {
	load_edited -gen8_emit_flush_xcs __traceiter_i915_request_retire=__traceiter_i915_vma_unbind i915_fence_reg.id=tiling
	equal "$(unavailable)" 'object_get_fence flush retire'
	status_has "flush: unavailable (gen8_emit_flush_xcs is not in this kernel's BTF, *)"
	status_has 'object_get_fence: unavailable (needs the offset of i915_fence_reg.id, which * another type)'
	trace_three
	fails_with '' is_probed gen8_emit_flush_rcs
	has_lines 0 'flush\(|retire\(' lines
	has_lines 3 'submit\(.*engine=rcs0' lines
}

test_offsets_without_signatures_still_give_every_event_that_they_gave() {
	local given

	given=$(<$parameters/offsets)
	echo "${given%%,sched_switch:*}" >$parameters/offsets
	status_has 'offsets: loaded'
	status_has 'signatures: unchecked *'
	equal "$(unavailable)" 'fence_wait dependency runtime access commit flip vblank'
	trace_three
	grep -q 'handover(.*engine=rcs0 .*comm="i915-workload"' lines
	grep -q 'flush(' lines

	i915-trace events -d "$card" >/dev/null
	status_has 'signatures: checked'
}

# Linux 7.3 refuses to switch ftrace off, and logs a warning at the attempt.
switches=(/sys/kernel/debug/kprobes/enabled)
[[ $(uname -r) != 6.* ]] || switches=(/proc/sys/kernel/ftrace_enabled "${switches[@]}")

# silenced SWITCH COMMAND...: runs the command with 0 in that file.
silenced() {
	local status=0

	echo 0 >"$1"
	"${@:2}" || status=$?
	echo 1 >"$1"
	return $status
}

# ftrace checks its records, and warns, when its last user goes.
ftrace_is_sound() {
	silenced /sys/kernel/debug/kprobes/enabled true
}

look_at_everything() {
	unavailable >events
	i915-trace doctor >findings || true
	"${record[@]}" --force -- i915-workload -d "$card" -n 3 -b 100000 load 2>messages
}

test_kprobes_that_never_fire_are_said_to() {
	local switch

	require_simulator "this switches every kprobe off"
	for switch in "${switches[@]}"; do
		silenced "$switch" look_at_everything
		equal "$(<events)" 'object_change_domain object_get_fence flush ready handover preempt reset fence_wait dependency runtime access commit flip vblank'
		grep -q "^-- *kprobes .*${switch##*/}" findings
		grep -q 'record, cat *will work, without .*handover' findings
		report_is '[.gpu.requests, .gpu.busy_percent, any(.notes[]; test("handover.*kprobes do not fire"))]' '[3,null,true]'
		equal "$(unavailable)" ''
	done
	ftrace_is_sound
}

submit_until_handover_is_off() {
	workload -n 1 load
	i915-trace cat rec 2>/dev/null | grep mask | tail -n 1 | grep -vq handover
}

stop_once_handover_is_off() {
	eventually submit_until_handover_is_off && kill "$1" && wait "$1"
}

test_kprobes_that_stop_firing_are_told_in_the_stream() {
	require_simulator "this switches every kprobe off"
	"${record[@]}" -e submit,complete,handover 2>messages &
	eventually grep -sq 'recording card' messages
	workload -n 2 -b 100000 load
	silenced "${switches[0]}" stop_once_handover_is_off $!
	status_has 'probes: 0'
	ftrace_is_sound
	report_is '[.gpu.run.count >= 2, any(.notes[]; test("only a part.*handover"))]' '[true,true]'
}

unload_is_refused_while_silent() {
	"${record[@]}" -- sh -c "echo 0 >${switches[0]}" 2>messages &&
		status_has 'held: *' && fails_with 'in use' rmmod i915_trace
}

test_kprobes_that_fell_silent_hold_the_module() {
	local status=0

	require_simulator "this switches every kprobe off, and unloads the module"
	unload_is_refused_while_silent || status=$?
	echo 1 >"${switches[0]}"
	equal $status 0
	eventually rmmod i915_trace 2>/dev/null
	i915-trace load
	ftrace_is_sound
}

kernel_tests='this_kernel|without_signatures|never_fire|fell_silent' only_driver=i915 run_tests
