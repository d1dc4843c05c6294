#!/bin/bash
# SPDX-License-Identifier: MIT
# Recording OA counters.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/lib/ktap.sh"

configurations() {
	echo "/sys/class/drm/card$card/metrics"/*
}

# record OPTIONS... records a render load into the file "oa".
record() {
	i915-trace oa record -d "$card" -o oa "$@" -- i915-workload -d "$card" -n 40 -b 10000 -p 20000 load 2>errors
}

test_built_in_set_follows_the_load_and_the_period() {
	local before

	before=$(configurations)
	record --period 3ms
	equal "$(configurations)" "$before"
	i915-trace oa report oa --format json --check --interval 0 --by-context >report.json
	# Xe2 has no fixed busy counter. The simulator's first counter is one.
	if [ "$(jq 'has("metrics") and (.metrics | has("GpuBusy"))' report.json)" = false ]; then
		i915-trace oa report oa --format json --check --interval 0 --raw >raw.json
		jq --slurpfile raw raw.json 'def busy(of): .GpuBusy = 100 * of.PEC0 / ([of.clocks, 1] | max);
			.metrics |= busy($raw[0].metrics) | .series |= (to_entries | map(.key as $i | .value | .metrics |= busy($raw[0].series[$i].metrics)))' \
			report.json >with-busy
		mv with-busy report.json
	fi

	# 40 batches of 10 ms are 400 ms of work, however long they took to submit.
	equal "$(jq -c '[.lost_records, .impossible_intervals, .metrics.AvgGpuCoreFrequency >= 100e6,
		.metrics.GpuBusy < 100, (.series | map(.metrics | .GpuBusy * .GpuTime / 100) | add) > 380e6,
		(.series | map(.metrics.GpuTime) | sort | .[length / 2 | floor] | . > 1.5e6 and . <= 3e6),
		(.contexts | length) > 1]' report.json)" '[0,0,true,true,true,true,true]'
	fails_with '--force' i915-trace oa record -d "$card" -o oa -t 10ms
	equal "$(configurations)" "$before"
}

test_reports_fall_where_the_requests_do_on_the_cpu_clock() {
	require_driver i915
	echo '! submit retire' >"$dri/i915_trace"
	exec 3<"$dri/i915_trace"
	record
	dd bs=4M count=1 status=none <&3 | i915-trace cat - --format json | grep '"i915-workload"' >events
	i915-trace oa report oa --format json --interval 0 >report.json
	equal "$(jq -s --slurpfile oa report.json '
		($oa[0].series | map(select(.metrics.GpuBusy > 99).time_ns)) as $busy
		| $busy[0] > .[0].time_ns - 50e6 and $busy[-1] < .[-1].time_ns + 50e6 and ($busy | length) > 100' events)" true
}

test_recording_made_with_xml_agrees_with_i915_perf_reader() {
	local xml=${I915_TRACE_SHARED:-}/data/oa/oa-sklgt2.xml

	require_driver i915
	[ -e "$xml" ] || skip "../shared is absent"
	require_programs i915-perf-reader
	grep -qx '0x19..' "/sys/class/drm/card$card/device/device" || skip "the XML is Skylake's"
	# Report by report, since IGT subtracts only the ends of a longer span.
	i915-trace oa record -d "$card" -o oa --metrics "$xml" -- i915-workload -d "$card" -n 1 -b 50000 load 2>errors
	i915-perf-reader -r -c all oa | awk '/^ report/ { on = 1 } /^Time:/ { on = 0 }
		on && /^   [A-Z]/ { sub(":", ""); print $1, $2 }' | sort >theirs
	i915-trace oa report oa --metrics "$xml" --interval 0 2>errors |
		awk 'NR == 1 { split($0, name) } NR > 1 { for (i = 3; i <= NF; i++) print name[i], $i }' | sort >ours
	echo "$(wc -l <theirs) values"
	grep -Eq '^EuActive [0-9.]*[1-9]' theirs
	diff theirs ours | head
}

# Opening the stream submits on the driver's own context, in the recorder's name. Parking an engine does too.
test_recorder_is_not_blamed_for_the_drivers_later_requests() {
	! guc_schedules || skip "this needs execlists"
	echo '! retire' >"$dri/i915_trace"
	exec 3<"$dri/i915_trace_pipe"
	i915-trace oa record -d "$card" -o oa -t 10ms 2>errors
	exec 4<"$dri/i915_trace_pipe"
	workload -n 5 -b 100 -p 200000 load
	dd bs=1M count=1 status=none <&4 | tail -n 5 >events
	grep -Eq 'retire.* ctx=[0-9]+$' events
	equal "$(grep pid= events | grep -v i915-workload || true)" ''
}

test_refusal_names_the_setting() {
	fails_with "$([ "$driver" = xe ] && echo observation || echo perf_stream)_paranoid is 1" \
		setpriv --bounding-set -perfmon,-sys_admin i915-trace oa record -d "$card" -o oa -t 10ms
	[ ! -e oa ]
}

test_interrupt_leaves_a_whole_file_and_no_configuration() {
	local before

	before=$(configurations)
	env --default-signal=INT i915-trace oa record -d "$card" -o oa 2>errors &
	has_reports() { [ -e oa ] && (($(stat -c %s oa) > 5000)); }
	eventually has_reports
	kill -INT $!
	ends_with 0 $!
	equal "$(configurations)" "$before"
	equal "$(i915-trace oa report oa --format json 2>&1 | jq '.reports > 10')" true
}

keep_probes=1 kernel_tests='built_in|cpu_clock' run_tests
