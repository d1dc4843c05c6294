#!/bin/bash
# SPDX-License-Identifier: MIT
# The probes on the display, and the inventory. This kernel is too slow for tests of frames' times.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/../selftests/lib/ktap.sh"
# shellcheck source=tests/selftests/lib/record.sh
. "$suite/lib/record.sh"

test_each_frame_is_seen() {
	record -- sh -c "i915-workload -N flipper -n 20 -b 1000 flips && i915-workload -N tearer -n 10 -a flips" >/dev/null
	report_is '[.presents[] | [.name, .count]] | sort' '[["flipper",20],["tearer",10]]'
}

test_inventories_while_clients_and_framebuffers_come_and_go() {
	local round

	while :; do workload -N flipper -n 3 -b 1000 flips; done >/dev/null &
	while :; do workload -N maker -n 50 -k 5 buffers; done &
	i915-workload -n 400 -s 1 books >/dev/null &
	for ((round = 0; round < ROUNDS; round++)); do
		cat "$dri/i915_trace_buffers"
	done >lists
	has_lines "$ROUNDS" '^inventory ' lists
	grep -q '^framebuffer ' lists
}

run_tests
