# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034
# For tests in shell. A script defines functions named test_*, and calls run_tests.
# Each runs under "set -e" in a folder of its own, with the device's default at "*".
# A script whose tests do not use the module sets $without_module, and one that is for one driver $only_driver.
# One whose tests record often, and are not about attaching, sets $keep_probes.

suite=$(cd "${BASH_SOURCE[0]%/*}/.." && pwd)
[ -d "$suite/bin" ] || suite=$suite/../../build/kselftest/i915_trace
bin=$suite/bin
parameters=/sys/module/i915_trace/parameters

# find_card [ADDRESS]: sets $card and $dri, by default for the first Intel GPU.
find_card() {
	local cards

	cards=$(compgen -G "/sys/bus/pci/drivers/i915/${1:-0*}/drm/card*"; compgen -G "/sys/bus/pci/drivers/xe/${1:-0*}/drm/card*") || true
	card=${cards%%$'\n'*} card=${card##*card}
	dri=/sys/kernel/debug/dri/${card:=0}
}

find_card
card=${I915_TRACE_CARD:-$card}
dri=/sys/kernel/debug/dri/$card
driver=$(readlink "/sys/class/drm/card$card/device/driver") driver=${driver##*/}
address=$(readlink "/sys/class/drm/card$card/device") address=${address##*/}
offsets_file=$parameters/offsets
[ "$driver" != xe ] || offsets_file=$parameters/xe_offsets
export PATH=$bin:${I915_TRACE_CLIENTS:+$I915_TRACE_CLIENTS:}$PATH:/usr/libexec/igt-gpu-tools/benchmarks:/usr/sbin:/sbin

# Debian 12's Mesa is older than xe.
gl_client=gl-client
[ "$driver" != xe ] || ! command -v new-gl-client >/dev/null || gl_client=new-gl-client

# shellcheck source=tests/selftests/lib/conditions.sh
. "$suite/lib/conditions.sh"

skip() {
	echo "$*" >"$scratch/skipped"
	exit 4
}

require_simulator() {
	[ -n "${I915_TRACE_GUEST:-}${I915_TRACE_DISRUPTIVE:-}" ] || skip "$@"
}

require_programs() {
	local program

	for program; do
		command -v "$program" >/dev/null || skip "this needs $program"
	done
}

# Chooses the first card that has them.
require_two_video_engines() {
	local second=(/sys/class/drm/card"${I915_TRACE_CARD:-}"*/engine/vcs1)

	[ -e "${second[0]}" ] || skip "this needs a GPU with two video engines"
	card=${second[0]//[^0-9]/} card=${card%1}
}

require_driver() {
	[ "$driver" = "$1" ] || skip "this needs $1"
}

has_screen() {
	compgen -G "/sys/class/drm/card$card-*" >/dev/null
}

guc_schedules() {
	[ "$driver" = xe ] || grep -qs 'GuC tasklet count' "$dri"/gt*/uc/guc_info
}

is_locked_down() {
	grep -qs '^none ' /sys/kernel/security/lockdown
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

# status_has GLOB: a whole line of the status file matches.
status_has() {
	local line

	while IFS= read -r line; do
		# shellcheck disable=SC2053
		[[ $line != $1 ]] || return 0
	done <<<"$(<"$dri/i915_trace_status")"
	return 1
}

# has_lines COUNT PATTERN FILE
has_lines() {
	[ "$(grep -cE -- "$2" "$3" || true)" = "$1" ]
}

# Freezes every task, suspends the GPUs, and resumes. The guest has nothing that could wake it from more.
suspend_and_resume() {
	modprobe simgpu_sleep
	echo 0 >/sys/module/suspend/parameters/pm_test_delay
	echo platform >/sys/power/pm_test
	echo freeze >/sys/power/state
}

workload() {
	i915-workload -d "$card" "$@"
}

# Runs a command, and leaves what the simulator logged meanwhile in the file "log".
logged() {
	local before

	[ -n "${I915_TRACE_GPU_LOG:-}" ] || skip "this needs the simulated GPU's log"
	before=$(wc -c <"$I915_TRACE_GPU_LOG")
	"$@"
	tail -c +$((before + 1)) "$I915_TRACE_GPU_LOG" >log
}

# Runs a command that leaves no capture, and leaves the file "stream" to tell of any probe that was skipped.
witnessed() {
	{
		"$@"
		dd iflag=nonblock bs=4M count=1 status=none <&3 >stream
	} 3<"$dri/i915_trace"
}

# report_is FILTER EXPECTED [CAPTURE]: of the capture's report, by default that of the file "rec".
report_is() {
	equal "$(i915-trace report "${3:-rec}" --format json 2>/dev/null | jq -c "$1")" "$2"
}

# A module that is loaded, and has not made its files for an Intel GPU, is at fault.
can_trace() {
	[ -d $parameters ] && [[ $driver == @(i915|xe) && -r $dri/name && -w $parameters/ring_size ]] && ! is_locked_down
}

# An emulated CPU takes seconds to attach all probes. A reader that stays open keeps them attached between recordings.
hold_probes() {
	[[ -n ${keep_probes:-} && -n ${I915_TRACE_GUEST:-} && ! -e /proc/${probe_holder:-none}/fd/0 ]] && can_trace || return 0
	{
		echo '! *' >&0
		sleep infinity <&0 >/dev/null 2>&1 &
		probe_holder=$!
		disown
	} <>"$dri/i915_trace"
}

release_probes() {
	[ -e "/proc/${probe_holder:-none}/fd/0" ] || return 0
	kill "$probe_holder"
	eventually status_has 'probes: 0'
}

prepare_test() {
	if [ -n "${without_module:-}" ]; then
		[[ -w /sys/kernel/tracing/events/$driver && -e /dev/dri/card$card ]] || skip "this needs root, tracefs and an Intel GPU"
	else
		can_trace || skip "this needs root, debugfs, an Intel GPU and the i915_trace module"
		echo '! *' >"$dri/i915_trace"
		echo 65536 >$parameters/ring_size
	fi
}

# run_in FOLDER TEST
run_in() (
	set -eE -o pipefail
	trap 'echo "line $LINENO: $BASH_COMMAND"' ERR
	# shellcheck disable=SC2046
	trap 'exec 2>/dev/null; kill -KILL $(jobs -p) || true; wait' EXIT
	cd "$1"
	prepare_test
	"test_$2"
)

save_settings() {
	local line

	saved_events=! saved_size=$(<$parameters/ring_size) saved_offsets=$(<"$offsets_file")
	while read -r line; do
		[[ $line != *': on' ]] || saved_events+=" ${line%:*}"
	done <<<"$(<"$dri/i915_trace_status")"
}

restore_settings() {
	[ -n "${saved_events:-}" ] && can_trace || return 0
	[ "$(<"$offsets_file")" = "$saved_offsets" ] || cat <<<"$saved_offsets" >"$offsets_file"
	echo "$saved_events" >"$dri/i915_trace"
	echo "$saved_size" >$parameters/ring_size
}

# run_once FOLDER TEST: sets $status. As part of a condition, the test would run without "set -e".
run_once() {
	hold_probes
	run_in "$@" 2>&1 </dev/null | while IFS= read -r line; do echo "# $line"; done
	status=${PIPESTATUS[0]}
	# Linux 6.12's xe never frees a card's number, so a GPU that was bound again has another.
	[ -z "$address" ] || find_card "$address"
	restore_settings
}

# probe_was_skipped FOLDER: a capture there, or the text of one, says that the kernel skipped a probe.
probe_was_skipped() {
	local file

	for file in "$1"/{rec*,*.rec,stream}; do
		[ ! -f "$file" ] || i915-trace cat "$file" 2>/dev/null
	done | grep -qs -d skip -D skip 'missed_probe=' - "$1"/*
}

# Sets $status. A test that may have failed for want of a skipped probe's event has two more tries.
run_one() {
	local folder=$scratch/$1 try

	run_once "$folder" "$1"
	for try in 2 3; do
		[[ $status != 0 && ! -s $scratch/skipped ]] && probe_was_skipped "$folder" || return 0
		echo '# the kernel skipped a probe, so this test runs again'
		folder=$scratch/$1.$try
		mkdir -m 700 "$folder"
		run_once "$folder" "$1"
		status=$((status != 0))
	done
}

# In the script's order. If only some depend on the kernel, $kernel_tests is a pattern for their names.
chosen_tests() {
	local line

	while read -r line; do
		[[ $line =~ ^test_([a-z0-9_]+)\(\)\ \{$ ]] || continue
		line=${BASH_REMATCH[1]}
		[[ $line == *"${ONLY:-}"* ]] || continue
		[[ -n ${I915_TRACE_KERNEL_ONLY:-} && ! $line =~ ${kernel_tests:-} ]] || echo "$line"
	done <"$0"
}

# Ends as kselftest expects: with 0 for a pass, 1 for a failure, and 4 if no test ran.
run_tests() {
	local tests name mark status number=0 result=4

	mapfile -t tests < <(chosen_tests)
	echo 'KTAP version 1'
	[ ${#tests[@]} != 0 ] || { echo '1..0 # SKIP no test here was chosen' && return 4; }
	[[ ${only_driver:-$driver} == "$driver" ]] || { echo "1..0 # SKIP this needs $only_driver" && return 4; }
	echo "1..${#tests[@]}"

	scratch=$(mktemp -d) && mark=$(kernel-log) || return 1
	trap 'release_probes; restore_settings; rm -rf "$scratch"' EXIT
	chmod a+x "$scratch"
	mkdir -m 700 "${tests[@]/#/$scratch/}"
	! can_trace || save_settings

	for name in "${tests[@]}"; do
		number=$((number + 1))
		: >"$scratch/skipped"
		run_one "$name"
		{ mark=$(kernel-log "$mark") || status=1; } 2>&1

		if [ "$status" = 0 ]; then
			echo "ok $number $name"
			((result == 1)) || result=0
		elif [ "$status" = 4 ] && [ -s "$scratch/skipped" ]; then
			echo "ok $number $name # SKIP $(<"$scratch/skipped")"
		else
			echo "not ok $number $name"
			result=1
		fi
	done
	return $result
}
