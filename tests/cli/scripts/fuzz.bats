#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2154

load ../common

@test "each fuzz target gets through its seeds, and what fuzzing has found" {
	shopt -s nullglob
	"$top/tests/fuzz/seeds" .
	for target in $(basename -s _fuzz.c "$top"/tests/fuzz/*_fuzz.c); do
		"$top/build/sanitized/fuzz/${target}_fuzz" "$target"/* "$top/tests/fuzz/findings/$target"-*
	done
}
