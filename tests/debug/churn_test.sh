#!/bin/bash
# SPDX-License-Identifier: MIT
# Rounds of everything that can come and go, under load.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/../selftests/lib/ktap.sh"

bus=/sys/bus/pci/drivers/$driver

has_submits() {
	grep -q 'submit(' lines
}

# The driver does not survive losing its device under a client, so the load stops for that.
round() {
	local load raw text

	i915-workload -d "$card" -n 1000000 -b 200 load &
	load=$!
	echo "! ${choices[$1 % ${#choices[@]}]}" >"$dri/i915_trace"
	exec 3<>"$dri/i915_trace"
	cat <&3 >/dev/null 2>&1 &
	raw=$!
	: >lines
	cat "$dri/i915_trace_pipe" >>lines 2>/dev/null &
	text=$!

	echo '+submit,complete prompt_completion' >&3
	echo '+submit -flush' >"$dri/i915_trace"
	eventually has_submits
	cat "$dri/i915_trace_buffers" >/dev/null
	if (($1 % 10 == 5)); then
		suspend_and_resume
		: >lines
		eventually has_submits
	fi
	exec 3<&-
	kill -KILL $raw
	wait $raw 2>/dev/null || true

	if (($1 % 2)); then
		kill -KILL $text
		wait $text 2>/dev/null || true
		rmmod i915_trace
	fi
	kill -KILL $load
	wait $load 2>/dev/null || true

	if (($1 % rebind_every)); then
		kill -KILL $text 2>/dev/null || true
		wait $text 2>/dev/null || true
		[ ! -e $parameters ] || rmmod i915_trace
		insmod "$module" "$offsets"
		return
	fi

	echo "$address" >"$bus/unbind"
	if (($1 % 2 == 0)); then
		ends_with 1 $text
		if (($1 % 20 == 0)); then
			eventually rmmod "$driver"
			modprobe "$driver"
			echo "$address" >"$bus/unbind"
		fi
		rmmod i915_trace
	fi
	insmod "$module" "$offsets"
	echo "$address" >"$bus/bind"
	find_card "$address"
}

test_rounds_of_open_toggle_read_suspend_kill_unbind_and_unload() {
	local choices=(submit 'wait_* retire' 'handover preempt' 'object_create object_destroy' 'ready reset') module offsets number applet rebind_every=1

	# Starting a GuC takes many times as long as the rest of a round.
	! guc_schedules || rebind_every=5
	module=$(modinfo -n i915_trace)
	offsets=${offsets_file##*/}=$(<"$offsets_file")
	choices+=('fence_wait dependency' '*')

	# On this kernel most of a round would go in linking these.
	mkdir bin
	cp "$(realpath "/lib/modules/$(uname -r)")/../../../initrd.d/bin/busybox" bin
	for applet in cat grep insmod rmmod sleep; do
		ln -s busybox "bin/$applet"
	done
	PATH=$PWD/bin:$PATH
	for ((number = 1; number <= ROUNDS; number++)); do
		round $number
		((number % 20)) || echo "$number rounds in $SECONDS s"
	done
	status_has 'probes: 0'
	status_has 'offsets: loaded'
}

run_tests
