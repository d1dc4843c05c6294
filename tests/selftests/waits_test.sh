#!/bin/bash
# SPDX-License-Identifier: MIT
# What the commands make of waits, chains and hangs, with our workload and with others' programs.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/lib/ktap.sh"
# shellcheck source=tests/selftests/lib/record.sh
. "$suite/lib/record.sh"
# shellcheck source=tests/selftests/lib/waits.sh
. "$suite/lib/waits.sh"

test_every_way_to_wait_is_counted_and_explained() {
	expect_every_way_to_wait
}

test_chain_through_three_processes_is_explained_in_order() {
	expect_chain chain
}

test_flight_recorder_sees_every_wait() {
	local way

	for way in syncobj sync_file; do
		witnessed record --last 5s --wait-over 50ms -- i915-workload -d "$card" -w $way -n 1 -b 600000 waits
		report_is '.details.trigger | test("a wait of pid [0-9]+ that took over 50.0 ms")' true
		rm rec
	done
}

# The GuC has moved on by the time that the driver hears of a reset, so nobody need be stuck then.
test_hang_is_described_and_keeps_what_a_bug_report_needs() {
	local state=/sys/class/drm/card$card/error message='GPU HANG'

	require_simulator "this resets an engine"
	[ "$driver" = i915 ] || state=/sys/class/drm/card$card/device/devcoredump/data message='Engine reset'
	[ ! -e "$state" ] || echo >"$state"
	[ "$driver" = i915 ] || eventually test ! -e "$state"
	record -- i915-workload -d "$card" -N stuck hang
	report_is '[.hangs[] | select(.guilty) | [.name, .engine, .run_ns > 0]]' '[["stuck","bcs0",true]]'
	guc_schedules || report_is '[.hangs[] | select(.guilty).stuck[].name]' '["stuck"]'
	equal "$(stat -c %a rec)" 600
	i915-trace export rec --format error-state -o state
	cmp state "$state"
	echo >"$state"
	i915-trace export rec --format kernel-log -o log
	grep -q "$message" log
}

# Mesa chooses among GPUs for itself, so this prefix runs a command where there is only ours.
# shellcheck disable=SC2016
alone=(unshare --mount sh -ec 'mkdir -p dri; mount -t tmpfs none dri
	for node in "$0"/card* "$0"/render*; do cp -a "/dev/dri/${node##*/}" dri; done
	mount --bind dri /dev/dri; exec "$@"' "/sys/class/drm/card$card/device/drm")

# agrees WAY COMMAND...: each call in which the program slept, by its own account, is a wait of ours.
agrees() {
	local slept calls ours

	record -- "${alone[@]}" env LD_PRELOAD="$bin/count-waits.so" "${@:2}" >/dev/null
	slept=$(grep -c " $1 1 " waits) calls=$(grep -c " $1 " waits)
	ours=$(i915-trace report rec --format json | jq ".waits.kinds[] | select(.via == \"$1\").count")
	# The driver's own wait begins by spinning, and may end before it sleeps.
	[ "$1" = gem ] || calls=$slept
	((slept <= ours && ours <= calls)) || equal "$ours" "$slept to $calls"
	report_is '.waits.slowest[0].chain[0].pid' "$(cut -d' ' -f1 waits | uniq)"
}

test_mesa_waits_as_often_as_it_says() {
	agrees syncobj "$gl_client" 10 7
}

test_ffmpeg_waits_as_often_as_it_says() {
	require_driver i915
	require_programs ffmpeg
	agrees gem ffmpeg -v error -nostdin -threads 1 -hwaccel vaapi \
		-hwaccel_device /dev/dri/"$(basename /sys/class/drm/card"$card"/device/drm/render*)" \
		-f mpegvideo -i <(ffmpeg -v error -nostdin -f lavfi -i testsrc=s=64x64 -frames 30 -f mpeg2video -) -f null -
}

test_glmark2_under_weston_waits_as_often_as_it_says() {
	require_driver i915
	require_programs weston glmark2-es2-wayland
	export XDG_RUNTIME_DIR=$PWD WAYLAND_DISPLAY=display
	"${alone[@]}" weston --backend=headless-backend.so --use-gl --socket=display --shell=kiosk-shell.so --log=log &
	eventually test -S display
	agrees syncobj glmark2-es2-wayland --frame-end finish -s 64x64 -b effect2d:nframes=20
}

keep_probes=1 kernel_tests='every_way|three_processes|bug_report' run_tests
