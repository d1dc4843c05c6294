#!/bin/bash
# SPDX-License-Identifier: MIT
# Frames on a screen, against what the program and the simulated display say of them.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/lib/ktap.sh"
# shellcheck source=tests/selftests/lib/record.sh
. "$suite/lib/record.sh"

require_screen() {
	require_simulator "this takes the screen"
	has_screen || skip "this needs a screen"
}

# flips OPTION...: leaves "FRAME BUFFER VBLANK" in the file "shown", and the table of frames in "frames".
flips() {
	require_screen
	record "${recorder_options[@]}" -- i915-workload -d "$card" -N flipper -b 1000 "$@" flips >shown
	i915-trace export rec --format frames -o table 2>/dev/null
	grep '^flipper,' table >frames
}

skipped_flips() {
	i915-trace cat rec | awk -F'[()]' '/missed_probe=flip/ { sum += $2 } END { print sum + 0 }'
}

# Prints the cause and the rival of every tenth frame. A frame whose flip the kernel did not tell us of has neither.
odd_causes() {
	awk -F, 'NR % 10 == 0 && $12 != "NA" { print $14, $15 }' frames | uniq
}

flips_are_tied() {
	local untimed

	equal "$(cut -d, -f20 frames)" "$(i915-trace cat rec | grep -v 'job=' | grep -oP 'submit\(\K\d+(?=.*"flipper")')"
	equal "$(paste -d, frames <(cut -d' ' -f3 shown) | awk -F, '$18 != "NA" && $18 != $NF')" ''
	untimed=$(awk -F, '$18 == "NA"' frames | wc -l)
	((untimed <= $(skipped_flips)))
}

slow_frames_are_hitches() {
	local missed

	flips -n 40 -o 10 -B 150000
	flips_are_tied
	equal "$(odd_causes)" 'execution NA'
	missed=$(awk 'NR > 1 { sum += $3 - last - 1 } { last = $3 } END { print sum }' shown)
	report_is "[.displays[] | .missed <= $missed and .missed >= 16, (.refresh_ns / 1e5 | round)]" '[true,167]'
	report_is '[.presents[] | [.name, .count, .dropped]]' '[["flipper",40,0]]'
	report_is '.waits.slowest[0] | [.name, .via, .cause]' '["flipper","flip","execution"]'
	report_is '[.waits.slowest[] | select(.name | test("kworker")) | select(.duration_ns > 1e8)]' '[]'
}

test_slow_frames_are_hitches_of_their_own_work() {
	logged slow_frames_are_hitches

	# The display's first flip is the modeset's. Only i915 keeps a buffer at one address between flips.
	awk '$4 == "flip" && $5 != last { print $5, $6; last = $5 }' log | sed -n 2,41p | paste -d' ' - shown >latched
	equal "$(awk 'NF == 5' latched | wc -l)" 40
	[ "$driver" != i915 ] || equal "$(awk '{ print $1, $4 }' latched | sort -u | wc -l)" 2
}

test_framebuffers_are_in_the_inventory() {
	require_screen
	i915-workload -d "$card" -N flipper -n 100000 -b 1000 flips >/dev/null &
	has_framebuffers() {
		i915-trace memory -d "$card" --by buffer --format json | holds '[.buffers[] | select(.framebuffer and .resident and .holders[0].name == "flipper")] | length == 2'
	}
	eventually has_framebuffers >/dev/null
}

test_tracefs_gives_the_same_frames() {
	recorder_options=(--no-module)
	slow_frames_are_hitches
}

test_a_program_that_sleeps_submits_late() {
	flips -n 40 -o 10 -S 150000
	equal "$(odd_causes)" 'submission NA'
}

# A guest that stalls has hitches of its own, so only those that span the middle of a rival's batch are judged.
test_a_rival_is_named_for_the_hitches_that_it_causes() {
	local middles

	require_screen
	start -p 0
	workload -N flipper -b 1000 -n 150 flips >shown &
	eventually grep -q 'flipper .* y ' "$dri/clients"
	workload -N hog -n 3 -b 200000 -p 600000 -u load
	wait $!
	kill -INT "$recorder" && wait "$recorder"
	middles=$(i915-trace cat rec -e submit --format json | jq -sc 'map(select(.comm == "hog" and .job == null).time_ns + 1e8)')
	report_is "[.hitches[] | select((${middles}[] - .time_ns) as \$at | .duration_ns > 1.9e8 and \$at > 0 and \$at < .duration_ns) |
		[.cause, .rival.name]] | unique" '[["queue","hog"]]'
	report_is '[.hitches[] | select(.rival.name == "hog")] | length <= 3' true
}

test_async_flips_are_frames() {
	flips -n 20 -a
	flips_are_tied
	equal "$(i915-trace cat rec | grep -c 'commit(.* async')" 20
}

test_watching_keeps_no_vblank_on() {
	require_screen
	record -t 300ms
	equal "$(i915-trace cat rec | grep -cE 'vblank\(|flip\(' || true)" 0
}

test_flight_recorder_saves_on_a_late_frame() {
	require_screen
	record --last 5s --frame-over 500ms -- i915-workload -d "$card" -b 1000 -n 30 -o 15 -S 100000 flips >shown
	[ ! -e rec ]
	record --last 5s --frame-over 500ms -- i915-workload -d "$card" -b 1000 -n 30 -o 15 -S 550000 flips >shown
	report_is '.details.trigger | test("^a frame of pid [0-9]+ that took over 500 ms$")' true
}

# Only the frames are judged: the PMU counts each switch between the two clients, which is slow in a guest.
test_check_agrees_on_frames() {
	require_screen
	i915-workload -d "$card" -N flipper -n 100000 -b 1000 flips >/dev/null &
	eventually grep -q 'flipper .* y ' "$dri/clients"
	i915-trace doctor -d "$card" --check -o saved >out || true
	sed -n '/^Through/,$p' out
	has_lines 3 '^ok +(vblanks|frames) ' out
}

# counted FILTER: the sum over all whole samples of a rate, times the sample's period.
counted() {
	head -n "$(wc -l <samples)" samples | jq -s "map(.period_ns / 1e9 * ($1)) | add // 0 | round"
}

flippers_frames() {
	counted '.clients[] | select(.name == "flipper").frames_per_s | numbers'
}

# A frame can be counted in a later sample than its flip.
has_counted() {
	(($(flippers_frames) >= 30 && $(counted '.displays[].flips_per_s') >= 30 && $(counted '.displays[].missed_per_s') >= 8))
}

test_top_counts_frames_and_missed_vblanks() {
	require_screen
	i915-trace top -d "$card" -s 300 --format json >samples &
	eventually test -s samples
	workload -N flipper -b 1000 -n 30 -o 15 -B 150000 flips >shown
	eventually has_counted
	equal "$(flippers_frames)" 30
}

keep_probes=1 kernel_tests='own_work|tracefs|async|check' run_tests
