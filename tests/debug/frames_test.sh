#!/bin/bash
# SPDX-License-Identifier: MIT
# The probes on the display, and the inventory. This kernel is too slow for tests of frames' times.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/../selftests/lib/ktap.sh"
# shellcheck source=tests/selftests/lib/record.sh
. "$suite/lib/record.sh"

# There are no counters: i915's PMU takes a spinlock_t under perf's raw lock, and 7.3's lockdep stops at that.
test_each_frame_is_seen() {
	record -p 0 -- sh -c "i915-workload -N flipper -n 20 -b 1000 flips && i915-workload -N tearer -n 10 -a flips" >/dev/null
	# Taking a screen that is on already is a frame too.
	report_is '[.presents[] | [.name, (.count | . - . % 2)]] | sort' '[["flipper",20],["tearer",10]]'
}

test_inventories_while_clients_and_framebuffers_come_and_go() {
	local round

	# The first to open the card becomes its master, so the others start while we hold that.
	exec 3<>"/dev/dri/card$card"
	i915-workload -N maker -n 100000000 -k 5 -p 20000 buffers 3<&- &
	eventually grep -q maker "$dri/clients"
	exec 3<&-

	while :; do cat "$dri/i915_trace_buffers"; done >lists &
	for ((round = 0; round < ROUNDS / 20; round++)); do
		workload -N flipper -n 5 -b 1000 flips >/dev/null
	done
	workload -n 3 jobs
	grep -q '^framebuffer ' lists
	grep -q '^process .* maker$' lists
}

run_tests
