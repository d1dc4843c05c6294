#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2016,SC2154

load ../common

# recording [PCI_ID [FORMAT [UUID]]]: a file with a 1 MHz timestamp, 8 EUs and at most 1 GHz.
# Each line of input is "TICKS CONTEXT CLOCKS A0", "clock CPU_NS TICKS", "lost" or "dropped".
recording() {
	perl -e 'sub record { print pack("LSS", $_[0], 0, 8 + length $_[1]), $_[1] }
		record(65536, pack("LL", 1, 0));
		record(65537, pack("QL7a256a40L", $ENV{HZ} // 1e6, hex $ARGV[0], 0, 1e8, 1e9, 0, 0, $ARGV[1], "Test", $ARGV[2], 0));
		record(65538, pack("S8C8", 0, 1, 1, 8, 1, 1, 2, 1, 1, 1, 255));
		while (<STDIN>) {
			my @v = map { eval } split;
			if (/lost/) { record(3, "") } elsif (/dropped/) { record(2, "") }
			elsif (/clock/) { record(65539, pack("QQ", @v[1, 2])) }
			else { record(1, pack("L5x140Cx95", 1 << 19 | 1 << 16, (map { $_ % 2**32 } @v), $v[3] >> 32 & 255)) }
		}' "${1:-1912}" "${2:-10}" "${3:-test-uuid}"
}

# Adding 0 makes every jq write a number in its shortest form.
oa_is() {
	equal "$(i915-trace oa report in --format json "${@:3}" 2>errors | jq -c "(.. | numbers) += 0 | $1")" "$2"
}

@test "built-in metrics are right though the clock and the timestamp wrap" {
	for i in {0..30}; do echo "2**32-5e6+${i}e6 1 ${i}e9 $i*25e7"; done | recording >in
	oa_is .metrics '{"GpuTime":30000000000,"GpuCoreClocks":30000000000,"AvgGpuCoreFrequency":1000000000,"GpuBusy":25}'
	grep -q 'built-in metrics' errors
}

@test "no delta is taken across a lost buffer, but one is across a lost report" {
	printf '%s\n' '0 1 0 0' '1 1 10 0' dropped '3 1 30 0' lost '900 1 9000 0' '901 1 9010 0' | recording >in
	oa_is '[.reports, .lost_records, .metrics.GpuCoreClocks, .metrics.GpuTime]' '[5,2,40,4000]'
	grep -q '1 lost buffers' errors
}

@test "an interval belongs to the context at its start" {
	printf '%s\n' '0 5 0 0' '1 6 10 0' '2 5 30 0' '3 0xffffffff 60 0' '4 6 100 0' | recording >in
	oa_is '[.contexts[] | [.context, .metrics.clocks]]' '[[5,40],[6,20],[null,40]]' --by-context --raw
}

@test "a series is placed on the CPU's clock" {
	{ echo 'clock 5e9 3*2**32-100' && for i in {0..4}; do echo "2**32-50+$i*40 1 $i*1000 0"; done; } | recording >in
	equal "$(i915-trace oa report in --interval 80us --format csv 2>errors | cut -d, -f1-4)" \
		$'time_ns,context,GpuTime,GpuCoreClocks\n5000050000,1,80000,2000\n5000130000,1,80000,2000'
	oa_is '.series | length' 4 --interval 0
}

@test "a wrap of the correlated register does not move the CPU's clock" {
	printf '%s\n' 'clock 1e12 2**36-2000' '2**36-2000 1 0 0' '2**36-1000 1 10 0' 'clock 1e12+25e5 500' \
		'2**36+1000 1 20 0' '2**36+2000 1 30 0' | recording >in
	oa_is '[.series[].time_ns - 1e12]' '[0,1000000,3000000]' --interval 0
}

@test "a report that goes back in time is a gap, not a wrap" {
	printf '%s\n' '1000 1 1000 0' '2000 1 2000 0' '1999 1 1999 0' '3000 1 3000 0' | recording >in
	oa_is .metrics.GpuTime 2001000
	grep -q 'back in time' errors
}

@test "a share above 100% is flagged though only one row has it" {
	printf '%s\n' '0 1 0 0' '10 1 1000 1900' '20 1 9000 1900' | recording >in
	oa_is .implausible '[]'
	oa_is .implausible '["GpuBusy"]' --interval 0
}

@test "the media unit's A0 is not taken for busy" {
	recording 7d55 14 </dev/null >in
	oa_is '.metrics | has("GpuBusy")' false
}

@test "Meteor Lake's timestamp is halved, and wraps at 31 bits" {
	printf '%s\n' '2**32-4 1 0 0' '2**32+6 1 0 0' | recording 7d55 12 >in
	oa_is .metrics.ticks 5 --raw
}

@test "check flags what the clocks do not allow" {
	printf '%s\n' '0 1 0 0' '10 1 1000 8000' '20 1 2000 16001' '30 1 90000 16001' | recording >in
	oa_is .impossible_intervals 2 --check
	grep -q 'first is number 1, in A0' errors
	oa_is .impossible_intervals null
}

@test "metrics come from XML, by path or search path, and their names stay text" {
	mkdir sets
	cat >sets/oa-test.xml <<-'END'
		<metrics><set symbol_name="Test" name="A test" chipset="SKL" hw_config_guid="test-uuid">
		<counter symbol_name="=PerEu" units="percent" data_type="float" equation="A 0 READ $EuCoresTotalCount FDIV"/>
		<counter symbol_name="Absent" equation="1" availability="$SliceMask 2 AND"/>
		<counter symbol_name="Query" equation="PERFCNT 0 READ" availability="true $QueryMode &amp;&amp;"/>
		</set></metrics>
	END
	printf '%s\n' '0 1 0 0' '1 1 10 1001' | recording >in
	oa_is '[.metrics, .implausible]' '[{"=PerEu":125.125,"Query":null},["=PerEu"]]' --metrics sets/oa-test.xml
	equal "$(I915_TRACE_METRICS=nowhere:sets i915-trace oa report in --format csv 2>errors)" \
		$'time_ns,context,\'=PerEu,Query\n,,125.125000,'
	contains "$(i915-trace oa list Test --metrics sets | xargs)" 'Test SKL A test =PerEu percent'

	recording 1912 10 other </dev/null >in
	fails 1 "no set with the recording's UUID" i915-trace oa report in --metrics sets
	echo '<metrics><set>' >cut.xml
	fails 1 'cut.xml, line 2' i915-trace oa list --metrics cut.xml
}

@test "what cannot be read is refused by name" {
	recording 1912 9 </dev/null >in
	fails 1 'A12_B8_C8 is not known' i915-trace oa report in
	fails 1 'i915-trace oa report' i915-trace report in
	fails 1 'not an OA recording' i915-trace oa report "$data/stream-v0.bin"
	fails 1 'is empty' i915-trace oa report /dev/null
	fails 2 'list, record or report' i915-trace oa
}

@test "an empty, cut or stalled recording gives what is there, and a message" {
	recording </dev/null >in
	oa_is '[.reports, .metrics.GpuTime]' '[0,null]'
	grep -q 'has 0 reports' errors
	printf '%s\n' '0 1 0 0' '1 1 10 0' '2 1 20 0' | recording >whole
	head -c -9 whole >in
	oa_is .metrics.GpuCoreClocks 10
	grep -q "cut short at offset $(($(wc -c <whole) - 264))" errors
	cat whole <(head -c 80 /dev/zero) >in
	oa_is .metrics.GpuCoreClocks 20
	grep -q 'size 0' errors
}

@test "every metric of IGT's recording agrees with i915-perf-reader" {
	need_shared
	local file=$shared/data/oa/skl-renderbasic.i915_perf

	i915-perf-reader -c all "$file" | awk '/^   [A-Z]/ { sub(":", ""); print $1, $2 }' | sort >theirs
	i915-trace oa report "$file" --metrics "$shared/data/oa" 2>errors | awk '/^  / { print $1, $2 }' | sort >ours
	diff theirs ours
	[ "$(wc -l <ours)" -gt 50 ]
	grep -q 'GpuBusy is above 100%' errors
}

@test "the synthetic cases give their known answers" {
	need_shared
	local xml=(--metrics "$shared/data/oa/oa-tglgt2.xml") plain
	case_is() {
		python3 "$shared/tools/make-inputs" oa "$1" in
		oa_is "$2" "$3" "${xml[@]}"
	}

	case_is long '.metrics | [.AvgGpuCoreFrequency, .GpuBusy]' '[1000000000,50]'
	case_is plain '[.reports, .metrics.GpuTime]' '[10,9000000]'
	plain=$(i915-trace oa report in --format json "${xml[@]}" | jq -c '(.. | numbers) += 0 | .metrics')
	case_is wrap .metrics "$plain"
	case_is lost '[.lost_records, .metrics.GpuTime]' '[1,8000000]'
	case_is empty .reports 0
	[ -s errors ]
	case_is zero .metrics "$plain"
	[ -s errors ]
	case_is cut .reports 9
	[ -s errors ]
}

@test "every equation of every set of Intel's compiles" {
	need_shared
	local file uuid count=0

	for file in "$shared"/data/oa/oa-*.xml; do
		while read -r uuid; do
			printf '%s\n' '0 1 0 0' '1 1 10 5' | recording 1912 10 "$uuid" >in
			i915-trace oa report in --metrics "$file" >out 2>errors || { cat errors && false; }
			count=$((count + 1))
		done < <(sed -n 's/.*hw_config_guid="\([^"]*\)".*/\1/p' "$file")
	done
	equal $count 206
}

@test "on DG2, whose stamps run twice as fast as its register, times are true for either rate in the header" {
	for hz in 19200000 38400000; do
		printf '%s\n' '0 1 0 0' '38.4e6 1 1e9 0' | HZ=$hz recording 56a0 12 >in
		oa_is '.metrics | [.GpuTime, .AvgGpuCoreFrequency]' '[1000000000,1000000000]'
	done
}

# xe_recording [FORMAT]: a Battlemage's, with the same clocks. PEC N gains N + 1 in each of two intervals.
xe_recording() {
	perl -e 'sub record { print pack("LSS", $_[0], 0, 8 + length $_[1]), $_[1] }
		record(4, pack("LL", 1, 0));
		record(5, pack("QL7a256a40L", 1e6, 0xe20b, 0, 1e8, 1e9, 0, 0, $ARGV[0], "Test", "test-uuid", 0));
		record(6, pack("S8C8", 0, 1, 1, 8, 1, 1, 2, 1, 1, 1, 255));
		record(7, pack("QQ", 5e9, 2**40));
		for my $n (0 .. 2) { record(1, pack("Q72", 1 << 19, 2**40 + $n * 1000, 7, $n * 5e5, map { 2**50 + $n * ($_ + 1) } 0 .. 63)) }
		record(3, "")' "${1:-11}"
}

@test "xe's recorder has its own record types and format numbers" {
	xe_recording >in
	oa_is '[.format, .reports, .lost_buffers, .start_ns, .metrics]' \
		'["PEC64u64",3,1,5000000000,{"GpuTime":2000000,"GpuCoreClocks":1000000,"AvgGpuCoreFrequency":500000000}]'
	oa_is '[.metrics.PEC0, .metrics.PEC63, .metrics.A0]' '[2,128,null]' --raw
	fails 1 'i915-trace oa report' i915-trace report in
	xe_recording 13 >in
	fails 1 'PEC64u32' i915-trace oa report in
}

@test "Xe2's equations read the PEC bank, and what counts engines is unknown" {
	xe_recording >in
	cat >oa-bmg.xml <<-'END'
		<metrics><set symbol_name="Test" chipset="BMG" hw_config_guid="test-uuid">
		<counter symbol_name="Late" data_type="uint64" equation="PEC 60 READ $VectorEngineTotalCount UMUL"/>
		<counter symbol_name="Old" data_type="uint64" equation="A 0 READ"/>
		<counter symbol_name="Each" data_type="uint64" equation="PEC 1 READ $ComputeEngineTotalCount UDIV"/>
		</set></metrics>
	END
	oa_is .metrics '{"Late":976,"Old":null,"Each":null}' --metrics oa-bmg.xml
}
