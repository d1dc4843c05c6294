#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2016,SC2154

load common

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

@test "vm fails if the kernel logs a warning" {
	fails 125 'something is amiss' \
		"$top/scripts/vm" --kernel 6.1 -- sh -c 'echo "<4>something is amiss" >/dev/kmsg'
}
