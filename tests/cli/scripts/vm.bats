#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2016,SC2154

load ../common

@test "vm passes on arguments, output, status and files, and keeps the host's others safe" {
	mkdir "it's, here" && cd "it's, here"
	run --separate-stderr "$top/scripts/vm" --kernel 6.1 -- sh -c \
		'echo "$1"; echo problem >/dev/stderr; uname -r >made; touch ../outside; sleep 99 & exit 7' \
		sh 'a  "b" $c'
	equal "$status $output" '7 a  "b" $c'
	contains "$stderr" problem
	contains "$(cat made)" 6.1.
	[ ! -e ../outside ]
}

@test "a kernel's warning fails the guest, and the selftest that was running" {
	cat >noisy_test.sh <<-END
		#!/bin/bash
		. "$top/tests/selftests/lib/ktap.sh"
		test_noisy() {
			echo '<4>something is amiss' >/dev/kmsg
		}
		test_quiet() {
			echo '<6>all is well' >/dev/kmsg
		}
		run_tests
	END
	run -125 --separate-stderr "$top/scripts/vm" --kernel 6.1 -- sh -c 'bash noisy_test.sh
		while echo "<4>more is amiss" >/dev/kmsg; do sleep 0.02; done &
		ONLY=wakes_poll "$1"' sh "$top/build/selftests/stream_test"
	contains "$stderr" 'something is amiss'
	equal "$(grep 'ok ' <<<"$output")" $'not ok 1 noisy\nok 2 quiet\nnot ok 1 one_event_wakes_poll'
	contains "$output" 'the kernel logged: more is amiss'
}

@test "the installed selftests need no source tree, and are skipped without the module" {
	MAKEFLAGS='' make -s -C "$top" install-selftests INSTALL_PATH="$PWD/installed"
	run -0 "$top/scripts/vm" --kernel 6.1 --no-module -- sh -c 'tests="installed/run_kselftest.sh shell loss"
		$tests >without; echo $?
		modprobe i915_trace
		for folder in build tests tools; do mount -t tmpfs none "$1/$folder"; done
		ONLY=example installed/run_kselftest.sh spans >with; echo $?
		ONLY=steers $tests >>with; echo $?' sh "$top"
	equal "$(tail -n 3 <<<"$output" | xargs)" '4 0 0'
	equal "$(grep -c '^ok .* # SKIP$' without) $(grep -c '^# ok [^#]*$' with)" '2 2'
}

@test "when Debian has moved on from a kernel, vm says which it has instead" {
	cp -r "$top/scripts" .
	mkdir -p cache/linux-7.3
	echo 7.5.1+deb13-amd64 >cache/linux-7.3/release
	I915_TRACE_CACHE=$PWD/cache run ! scripts/vm --kernel 7.3 -- true
	contains "$output" 'moved on from 7.3, so this is its newest kernel, Linux 7.5.1'
}
