#!/bin/bash
# SPDX-License-Identifier: MIT
# The i915-trace command on a live device.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/lib/ktap.sh"

# Starts "i915-trace cat ARGS" into the file "trace", as $reader.
watch() {
	env --default-signal=INT i915-trace cat -d "$card" "$@" >trace 2>errors &
	reader=$!
	eventually status_has 'readers: 1'
}

test_2009_reader_prints_all_twelve_events() {
	local reader2009=$bin/reader-2009

	require_driver i915
	[ -x "$reader2009" ] || skip "../shared is absent"
	require_simulator "GPUs from Gen12.5 on have no fence registers"
	stdbuf -oL "$reader2009" "$card" >trace &
	eventually status_has 'reader: * follows=own events=[*]'
	workload -n 2 objects requests fence
	kinds() { sed -E 's/^[0-9]+: //; s/\(.*\)//' trace | sort -u | wc -l; }
	twelve() { [ "$(kinds)" = 12 ]; }
	eventually twelve
}

test_gem_wsim_gives_400_submits_each_completed_and_retired() {
	require_programs gem_wsim
	watch --format json
	gem_wsim -q -D "drm:/dev/dri/card$card" \
		-w 1.RCS.3000.0.0,1.BCS.1000.-1.0,2.VCS1.2000.-1.0,2.VECS.500.-1.1 -r 100
	has_ended() {
		local submits

		submits=$(grep -c '"submit".*"gem_wsim"' trace) && ((submits >= 400)) &&
			has_lines "$submits" '"retire".*"gem_wsim"' trace && has_lines "$submits" '"complete".*"gem_wsim"' trace
	}
	eventually has_ended
	kill -INT $reader
	ends_with 0 $reader

	# After each submit, its request has one complete and one retire, in either order. A newer
	# gem_wsim first tries the GPU with one request, on a context of its own.
	equal "$(jq -sc '
		(map(.time_ns) | . == sort) as $ordered
		| map(select(.event | IN("submit", "complete", "retire")))
		| group_by([.ctx, .seqno]) | map(select(any(.event == "submit")))
		| [group_by(.[0].ctx)[] | select(length > 1)[]]
		| [$ordered, length,
		   all(.[0].event == "submit" and (map(.event) | sort) == ["complete", "retire", "submit"]),
		   (group_by(.[0].engine) | map([.[0][0].engine, length]))]' trace)" \
		'[true,400,true,[["bcs0",100],["rcs0",100],["vcs0",100],["vecs0",100]]]'
}

# Each round has two balanced contexts with two batches each, and one of those needs a render batch.
test_balanced_gem_wsim_has_as_many_requests_as_ftrace_counts() {
	local instance=/sys/kernel/tracing/instances/selftest

	require_driver i915
	require_programs gem_wsim
	require_two_video_engines
	guc_schedules || skip "this needs the GuC"
	mkdir $instance
	echo 1 >$instance/events/i915/i915_request_add/enable
	i915-trace record -d "$card" -o rec -- gem_wsim -q -D "drm:/dev/dri/card$card" -r 30 \
		-w M.1.VCS,B.1,M.2.VCS,B.2,3.RCS.1000.0.0,1.VCS.3000.-1.0,2.VCS.2000.0.0,1.VCS.1000.0.0,2.VCS.1000.0.1 2>messages
	cp $instance/trace text
	rmdir $instance
	has_lines 120 "gem_wsim.* dev=$card, engine=(2|255):" text
	report_is '[.processes[] | select(.name == "gem_wsim") | .requests, .latency.count >= 145]' \
		"[$(grep -c "gem_wsim.* dev=$card," text),true]"
}

test_lines_pass_through_pipes_while_the_reader_runs() {
	echo '!,submit' >"$dri/i915_trace"
	# shellcheck disable=SC2002
	cat "$dri/i915_trace" | i915-trace cat - | cat >trace &
	eventually status_has 'readers: 1'
	workload -n 1 burst
	eventually has_lines 1 'submit\(' trace
}

test_interrupt_empties_the_ring_first() {
	watch -e submit --format classic
	eventually status_has 'reader: * events=submit'
	kill -STOP $reader
	workload -n 40 burst
	kill -INT $reader
	kill -CONT $reader
	ends_with 0 $reader
	has_lines 40 '^[0-9]+: submit\([0-9]+\)$' trace
	equal "$(wc -l <trace)" 40
	[ ! -s errors ]
}

test_interrupt_tells_of_a_last_loss() {
	echo 16 >/sys/module/i915_trace/parameters/ring_size
	watch -e submit
	echo 65536 >/sys/module/i915_trace/parameters/ring_size
	eventually status_has 'reader: * queued=0 * events=submit'
	kill -STOP $reader
	workload -n 40 burst
	kill -INT $reader
	kill -CONT $reader
	ends_with 0 $reader
	has_lines 14 'submit\(' trace
	grep -q '26 events were lost' errors
}

test_closed_pipe_ends_an_idle_reader() {
	timeout 60 i915-trace cat -d "$card" -e submit 2>errors | head -n 1 >trace
	has_lines 1 'mask\(submit[,)]' trace
	[ ! -s errors ]
}

test_events_lists_and_toggles() {
	require_driver i915
	i915-trace events -d "$card" -object_* prompt_completion >list
	has_lines 6 '^object_\w+ +off$' list
	has_lines 24 ' on$' list
	status_has 'prompt_completion: on'
	fails_with "no event is called 'nonsense'" i915-trace events -d "$card" -submit nonsense
	status_has 'submit: on'
}

test_device_is_a_number_a_node_or_an_address() {
	i915-trace events -d "/dev/dri/card$card" -submit >/dev/null
	i915-trace events -d "$address" -retire >/dev/null
	i915-trace events "-d$card" -dependency >/dev/null
	status_has 'dependency: off'
	status_has 'submit: off'
	status_has 'retire: off'
	fails_with "no Intel GPU is called '63'" i915-trace cat -d 63
}

test_missing_privilege_has_its_own_message() {
	fails_with 'sudo' setpriv --reuid 65534 --inh-caps=-all /proc/self/fd/3 cat 3<"$bin/i915-trace"
}

test_missing_debugfs_has_its_own_message() {
	fails_with 'mount -t debugfs' unshare -m sh -c 'umount -l /sys/kernel/debug; i915-trace events'
	fails_with 'mount -t tracefs' unshare -m sh -c 'umount -l /sys/kernel/debug /sys/kernel/tracing; timeout 20 i915-trace cat'
}

test_module_is_loaded_if_it_can_be_found() {
	require_simulator "this unloads the module"
	rmmod i915_trace
	fails_with 'make install-module' \
		unshare -m sh -c 'mount -t tmpfs none /lib/modules; i915-trace events'
	i915-trace cat -d "$card" -e submit >trace &
	eventually grep -q mask trace
	workload -n 2 burst
	eventually has_lines 2 'submit.*engine=rcs0' trace
}

test_doctor_finds_the_guest_healthy() {
	require_simulator "this knows what the machine has"
	i915-trace doctor -d "$card" >findings
	# Older kernels have no PMU for xe.
	[ "$driver" = i915 ] || sed -i '/^top /d' findings
	equal "$(grep -E '^--|will not|without' findings || true)" ''
	grep -q "submission *$(guc_schedules && echo GuC || echo execlists)" findings
	fails_with '_paranoid=0' setpriv --reuid 65534 --inh-caps -all i915-trace doctor -d "$card"
}

kernel_tests='2009|gem_wsim|module_is_loaded|doctor' run_tests
