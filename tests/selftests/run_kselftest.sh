#!/bin/bash
# SPDX-License-Identifier: MIT
# usage: run_kselftest.sh [NAME]...
#
# Runs the selftests, or the named ones, as root with the module loaded, and
# reports in KTAP. Build them first with "make selftests". On real hardware,
# tests that disturb the GPU are skipped unless I915_TRACE_DISRUPTIVE is set.
set -u
here=$(dirname "$(readlink -f "$0")")
dri=/sys/kernel/debug/dri/${I915_TRACE_CARD:-0}
ring_size=/sys/module/i915_trace/parameters/ring_size

names=("$@")
if [ $# = 0 ]; then
	for file in "$here"/*_test.c "$here"/*_test.sh; do
		file=${file##*/}
		names+=("${file%_test.*}")
	done
fi

if [ -w "$dri/i915_trace" ]; then
	saved_events=$(sed -n 's/: on$//p' "$dri/i915_trace_status")
	saved_size=$(cat $ring_size)
	trap 'echo "! $saved_events" >"$dri/i915_trace"; echo "$saved_size" >$ring_size' EXIT
fi

printf 'KTAP version 1\n1..%d\n' ${#names[@]}
number=0 failed=0
for name in "${names[@]}"; do
	program=$here/${name}_test.sh
	[ -e "$program" ] || program=$here/../../build/selftests/${name}_test
	[ ! -w $ring_size ] || echo 65536 >$ring_size

	"$program" 2>&1 | sed -u 's/^/  /'
	if [ "${PIPESTATUS[0]}" = 0 ]; then
		echo "ok $((++number)) $name"
	else
		echo "not ok $((++number)) $name"
		failed=1
	fi
done
exit $failed
