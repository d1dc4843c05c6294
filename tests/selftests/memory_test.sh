#!/bin/bash
# SPDX-License-Identifier: MIT
# Who holds the buffers, against the books of the programs that hold them.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/lib/ktap.sh"
# shellcheck source=tests/selftests/lib/record.sh
. "$suite/lib/record.sh"

memory_is() {
	equal "$(i915-trace memory -d "$card" --format json "${@:3}" | jq -c "$1")" "$2"
}

# Starts a workload that stays, as $holder, and waits until its output in the file "books" is whole.
hold() {
	: >books
	i915-workload -d "$card" "$@" >books &
	holder=$!
	eventually grep -qE '^(ready|total)' books
}

test_random_runs_equal_the_workloads_own_books() {
	local seed

	require_simulator "this counts all of the GPU's buffers"
	for seed in ${SEEDS:-1 2 3}; do
		hold -s "$seed" -n 400 books
		equal "$(i915-trace memory -d "$card" --format json |
			jq -r '(.processes[] | "\(.pid) \(.bytes) \(.shared_bytes)"), "total \(.total_bytes)"' | sort)" "$(sort books)"
		kill $holder
		eventually memory_is .total_bytes 0 >/dev/null
	done
}

test_recording_follows_random_sharing() {
	start
	hold -s 4 -n 400 books
	kill -INT "$recorder"
	wait "$recorder"
	equal "$(i915-trace report rec --format json |
		jq -r '.memory.processes[] | select(.name == "bookkeeper" and .end_bytes > 0) | "\(.pid) \(.end_bytes) \(.shared_bytes)"' | sort)" \
		"$(grep -v total books | sort)"
}

# The client nearly always has a request open, and the guest takes a second or so to list these buffers.
test_slow_last_inventory_stretches_no_request() {
	require_simulator "this needs a slow machine"
	hold -n 20000 -t buffers
	i915-workload -d "$card" -N waiter -n 100000 -b 100000 load &
	eventually grep -q waiter "$dri/clients"
	ends_with_a_young_request() {
		start -p 10ms --force && kill -INT "$recorder" && wait "$recorder" &&
			report_is '.gpu.unfinished.max_ns | numbers < 5e8' true
	}
	eventually ends_with_a_young_request
}

test_buffers_from_before_the_module_are_listed() {
	require_simulator "this unloads the module"
	release_probes
	rmmod i915_trace
	hold -N 'odd "name' -n 3 -z 8192 -t buffers
	memory_is '.processes[] | [.pid, .name, .bytes, .shared_bytes, .buffer_count, .regions[0].name]' \
		"[$holder,\"odd \\\"name\",25165824,0,3,\"system\"]"
	memory_is '[.buffers[] | [.size_bytes, .creator.pid, .holders[].pid, .idle_ns]] | unique' "[[8388608,$holder,$holder,null]]" --by buffer
	record -t 100ms
	report_is '.memory.processes[] | [.pid, .start_bytes, .end_bytes, .growth_bytes]' "[$holder,25165824,25165824,0]"
}

test_busy_buffer_is_resident_and_in_use() {
	i915-workload -d "$card" -N spinner spin >/dev/null &
	eventually memory_is '[.buffers[] | select(.holders[].name == "spinner") | [.resident, .idle_ns]] | max' '[true,0]' --by buffer >/dev/null
	memory_is '.regions[] | select(.name == "system") | .kernel_bytes >= .resident_bytes and .resident_bytes > 0' true
	kill $!
	wait $!
}

test_only_the_leaker_is_named() {
	record -- sh -c "i915-workload -d $card -N cache -n 80 -p 100000 -z 512 -k 30 buffers &
		i915-workload -d $card -N churner -n 400 -p 20000 -z 4096 -k 8 -s 1 buffers &
		i915-workload -d $card -N leaker -n 32 -p 250000 -z 256 buffers; wait"
	report_is '[.memory.leaks[] | [.name, (.bytes_per_s / 1048576 | . > 0.9 and . < 1.1), .sizes[].size_bytes, .never_used_again == .buffers]]' \
		'[["leaker",true,262144,true]]'
	report_is '.memory.processes[] | select(.name == "leaker") | [.peak_bytes, .basis]' '[8388608,"measured"]'
}

test_shrinker_names_whose_purgeable_buffer_it_took() {
	require_driver i915
	hold -N victim purgeable
	memory_is '.processes[] | [.bytes, .resident_bytes, .purgeable_bytes]' '[4096,4096,4096]'
	record -- i915-workload -d "$card" -N needy shrink
	report_is '[.memory.pressure[] | select(.name) | [.name, .kind, .for.name, .bytes]]' '[["victim","shrink","needy",4096]]'
	memory_is '.processes[] | [.bytes, .resident_bytes, .purgeable_bytes]' '[4096,0,0]'
}

keep_probes=1 kernel_tests='random|before_the_module|busy_buffer|shrinker' run_tests
