#!/bin/bash
# SPDX-License-Identifier: MIT
# Rows by thread, name and cgroup, and the children of a chosen process.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/lib/ktap.sh"
# shellcheck source=tests/selftests/lib/record.sh
. "$suite/lib/record.sh"

# Writes the script "jobs", which runs $1 short processes in each of two units.
make_jobs() {
	require_simulator "this makes cgroups"
	mountpoint -q /run/cgroups || mount --mkdir -t cgroup2 none /run/cgroups
	mkdir -p /run/cgroups/work.slice/{one,two}.service
	cat >"./jobs" <<-END
		#!/bin/sh
		for unit in one two; do
			echo \$\$ >/run/cgroups/work.slice/\$unit.service/cgroup.procs
			i915-workload -d $card -N job -n $1 -b ${2:-1000} jobs
		done
	END
	chmod +x jobs
}

test_200_short_processes_are_one_name_and_two_cgroups() {
	local rows='[.processes[] | select(.requests > 0 and .name)]' busy

	make_jobs 100
	record -- ./jobs
	report_is "$rows | length" 200
	busy=$(i915-trace report rec --format json | jq "$rows | map(.busy_ns) | add")
	equal "$(i915-trace report rec --by name --format json | jq -c "$rows | map([.name, .members, .requests, .latency.count, .busy_ns])")" \
		"[[\"job\",200,200,200,$busy]]"
	i915-trace report rec --by cgroup --format json >by-cgroup
	equal "$(jq -c "$rows | map([.name, .cgroup, .requests]) | sort" by-cgroup)" \
		'[["one.service","/work.slice/one.service",100],["two.service","/work.slice/two.service",100]]'
	holds '(.processes | map(.requests) | add) == .gpu.requests and ((.processes | map(.busy_ns) | add) / .gpu.busy_ns | . > 0.99 and . < 1.01)' by-cgroup

	equal "$(i915-trace report rec --process jobs --format json | jq .gpu.requests)" 200
}

test_top_has_the_cgroups_of_processes_that_it_never_polled() {
	make_jobs 5
	witnessed i915-trace top -d "$card" -s 60000 --by cgroup --format prometheus -- ./jobs >metrics 2>/dev/null
	has_lines 2 '^i915_group_requests_total.*cgroup_name="(one|two).service"} 5$' metrics
	equal "$(awk '/^i915_group_latency_seconds_bucket.*"one.service".*Inf/ { sum += $2 } END { print sum }' metrics)" 5
	has_lines 1 '^i915_lost_events_total.* 0$' metrics
}

test_threads_have_their_own_names_and_requests() {
	local options

	for options in --force '--force --no-module'; do
		# shellcheck disable=SC2086
		record $options -- i915-workload -d "$card" -N browser -n 4 -b 100000 threads
		report_is '[.processes[] | select(.requests > 0 and .name) | [.name, .requests]]' '[["browser",12]]'
		equal "$(i915-trace report rec --by thread --format json | jq -c '[.processes[] | select(.tid != .pid and .requests > 0) | [.name, .thread_name, .requests]]')" \
			'[["browser","second",8],["browser","first",4]]'
	done
	equal "$(i915-trace top -d "$card" -s 60000 --by thread --format json -- i915-workload -d "$card" -n 2 threads 2>/dev/null |
		jq -c '.period_ns as $ns | [.clients[] | select(.tid != .pid).requests_per_s * $ns / 1e9 | round]')" '[4,2]'
}

test_tracefs_has_cgroups_and_parents() {
	make_jobs 1 300000
	record --no-module -- ./jobs
	equal "$(i915-trace report rec --by cgroup --process jobs --format json | jq -c '[.processes[] | [.name, .requests]] | sort')" \
		'[["one.service",1],["two.service",1]]'
}

keep_probes=1 kernel_tests=never_polled run_tests
