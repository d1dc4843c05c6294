# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034,SC2154

bats_require_minimum_version 1.5.0

setup() {
	top=$(readlink -f "$BATS_TEST_DIRNAME/../..")
	data=$BATS_TEST_DIRNAME/data
	shared=$top/../shared
	PATH=${I915_TRACE_BIN:-$top/build}:$PATH
	cd "$BATS_TEST_TMPDIR" || return
}

need_shared() {
	[ -d "$shared" ] || skip "../shared is absent"
}

equal() {
	diff <(printf '%s\n' "$2") <(printf '%s\n' "$1")
}

contains() {
	[[ $1 == *"$2"* ]] || { echo "'$1' lacks '$2'" && return 1; }
}

# fails STATUS TEXT COMMAND...: it says TEXT on standard error, and prints nothing else.
fails() {
	run --separate-stderr "${@:3}"
	equal "$status" "$1"
	contains "$stderr" "$2"
	equal "$output" ""
}

# Writes a record for each line of "TIME ID OBJ ARG1 ARG2 [MINOR]", as Perl expressions.
# A line "name PID TEXT" gives the pair of records that names a process.
records() {
	perl -ne 'next unless /\S/;
		if (/^\s*name (\d+) (.*)/) {
			my ($pid, $name) = ($1, pack("a24", eval qq("$2")));
			print pack("QLLa12L", 0, 0, 15 + $_, substr($name, 12 * $_), $pid) for 0, 1;
		} else {
			my ($time, $id, $obj, $arg1, $arg2, $minor) = map { eval } split;
			print pack("QLLQLL", $time, $minor, $id, $obj, $arg1, $arg2);
		}'
}

# The same, after a header.
stream() {
	{ echo '0 0 0xdeadbeef 0 0' && cat; } | records
}
