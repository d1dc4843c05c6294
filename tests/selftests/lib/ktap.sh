# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# For tests in shell. A script defines functions named test_*, and calls run_tests.
# Each runs under "set -e" in a folder of its own, with the device's default at "*".

top=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../../..")
card=${I915_TRACE_CARD:-0}
dri=/sys/kernel/debug/dri/$card
export PATH=$top/build:$PATH:/usr/libexec/igt-gpu-tools/benchmarks:/usr/sbin:/sbin

# shellcheck source=tests/selftests/lib/eventually.sh
. "$top/tests/selftests/lib/eventually.sh"

skip() {
	echo "$*"
	exit 4
}

require_simulator() {
	[ -n "${I915_TRACE_GUEST:-}${I915_TRACE_DISRUPTIVE:-}" ] || skip "$@"
}

equal() {
	[ "$1" = "$2" ] || { echo "'$1' is not '$2'" && return 1; }
}

# fails_with TEXT COMMAND...: the command fails, and says TEXT.
fails_with() {
	local output

	if output=$("${@:2}" 2>&1); then
		echo "succeeded: ${*:2}" && return 1
	fi
	[[ $output == *"$1"* ]] || { echo "'$output' lacks '$1'" && return 1; }
}

# ends_with STATUS PID
ends_with() {
	local status=0

	wait "$2" || status=$?
	equal "$status" "$1"
}

status_has() {
	grep -qx -- "$1" "$dri/i915_trace_status"
}

# has_lines COUNT PATTERN FILE
has_lines() {
	[ "$(grep -cE -- "$2" "$3" || true)" = "$1" ]
}

workload() {
	i915-workload -d "$card" "$@"
}

run_one() (
	set -eE -o pipefail
	folder=$(mktemp -d)
	trap 'echo "line $LINENO: $BASH_COMMAND"' ERR
	# shellcheck disable=SC2046
	trap 'exec 2>/dev/null; kill -KILL $(jobs -p) || true; wait; rm -rf "$folder"' EXIT
	cd "$folder"
	[ -w "$dri/i915_trace" ] || skip "this needs root, debugfs and the i915_trace module"
	echo '! *' >"$dri/i915_trace"
	"$1"
)

# Runs the tests in the order in which the script has them, or those in $ONLY. If only
# some depend on the kernel, $kernel_tests is a pattern for their names.
run_tests() {
	local tests name number=0 failed=0

	mapfile -t tests < <(sed -n "s/^test_\(\w*${ONLY:-}\w*\)() {$/\1/p" "$0")
	if [ -n "${I915_TRACE_KERNEL_ONLY:-}" ]; then
		mapfile -t tests < <(printf '%s\n' "${tests[@]}" | grep -E "${kernel_tests:-}")
	fi
	printf 'KTAP version 1\n1..%d\n' ${#tests[@]}
	for name in "${tests[@]}"; do
		number=$((number + 1))
		run_one "test_$name" 2>&1 </dev/null | while IFS= read -r line; do echo "# $line"; done
		case ${PIPESTATUS[0]} in
		0) echo "ok $number $name" ;;
		4) echo "ok $number $name # SKIP" ;;
		*) echo "not ok $number $name" && failed=1 ;;
		esac
	done
	return $failed
}
