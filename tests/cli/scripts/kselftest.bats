#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2154
# The selftests' runner, on made-up tests. vm.bats runs the installed folder in a guest.

load ../common

# program COLLECTION:TEST CODE
program() {
	mkdir -p "${1%:*}"
	echo timeout=30 >"${1%:*}/settings"
	printf '#!/bin/sh\n%s\n' "$2" >"${1/://}"
	chmod +x "${1/://}"
	echo "$1" >>kselftest-list.txt
}

made_up() {
	cp "$top/tests/selftests/run_kselftest.sh" .
	program one:pass_test 'echo fine; test -e settings'
	program one:skip_test.sh 'exit 4'
	program two:fail_test 'echo wrong >&2; exit 3'
}

results() {
	grep -v '^#' <<<"$output" | tail -n +2 | paste -sd '|'
}

@test "results, nested output and totals are in kselftest's form" {
	made_up
	run -1 ./run_kselftest.sh
	equal "$output" 'TAP version 13
1..3
# selftests: one: pass_test
# timeout set to 30
# fine
ok 1 selftests: one: pass_test
# selftests: one: skip_test.sh
# timeout set to 30
ok 2 selftests: one: skip_test.sh # SKIP
# selftests: two: fail_test
# timeout set to 30
# wrong
not ok 3 selftests: two: fail_test # exit=3
# Totals: pass:1 fail:1 xfail:0 xpass:0 skip:1 error:0'
	run -0 ./run_kselftest.sh --no-error-on-fail
}

@test "tests are listed, and chosen by name, by collection or by leaving out" {
	made_up
	equal "$(./run_kselftest.sh -l | xargs)" 'one:pass_test one:skip_test.sh two:fail_test'
	equal "$(./run_kselftest.sh -d -c one | xargs)" 'one:pass_test one:skip_test.sh'
	equal "$(./run_kselftest.sh -d -t two:fail_test skip | xargs)" 'two:fail_test one:skip_test.sh'
	run -0 ./run_kselftest.sh -S two:fail_test -S one:skip_test.sh
	equal "$(results)" '1..1|ok 1 selftests: one: pass_test'
	fails 1 "no test 'typo'" ./run_kselftest.sh typo
	fails 1 "no collection 'on'" ./run_kselftest.sh -c on
	fails 1 '-t needs a value' ./run_kselftest.sh -t
}

@test "a run in which nothing ran does not pass" {
	made_up
	run -4 ./run_kselftest.sh skip
	ONLY=typo run -1 "$top/tests/selftests/run_kselftest.sh" shell stream
	contains "$output" "ONLY, which is 'typo'"
}

@test "a summary, or a log for each test, leaves only results on the terminal" {
	made_up
	run -1 ./run_kselftest.sh --summary
	[[ $output != *fine* && $(results) == *'not ok 3'* ]]
	equal "$(grep -v timeout output.log | xargs)" '# fine # wrong'
	run -1 ./run_kselftest.sh -p logs
	equal "$(tail -n 1 logs/fail_test)" '# wrong'
}

@test "a test that overruns its settings is ended, with what it started" {
	made_up
	program slow:hang_test 'sleep 600 & sleep 600'
	echo timeout=1 >slow/settings
	run -1 ./run_kselftest.sh hang
	equal "$(results)" '1..1|not ok 1 selftests: slow: hang_test # TIMEOUT 1 seconds'
	run -1 ./run_kselftest.sh -o 2 hang
	contains "$output" 'TIMEOUT 2 seconds'
}

@test "each deliberate fault still changes its file" {
	while IFS=$'\t' read -r name _ file script; do
		file=$top/drivers/gpu/drm/i915_trace/$file
		{ sed "$script" "$file" >changed && ! cmp -s changed "$file"; } || echo "$name" >>stale
	done < <(grep -v '^#' "$top/tests/breakages/list")
	equal "$(cat stale 2>/dev/null)" ''
}
