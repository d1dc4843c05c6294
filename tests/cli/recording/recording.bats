#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2154,SC2094
# Reading what "record" wrote. The sample is 12 frames of i915-workload on the simulated GPU.

load ../common

sample() {
	cp "$data/recording-v1.rec" in
}

# Prints "OFFSET PART SIZE" for each chunk of the file "in", by the manual's layout.
chunks() {
	perl -0777 -ne 'while ((my $at = pos() // 0) < length) {
		my ($part, $size) = unpack "x10 S L", substr $_, $at;
		print "$at $part ", 40 + $size, "\n"; pos = $at + 40 + $size }' in
}

# Counts the submit records in the chunks of events that lie before an offset, with zstd's help.
submits_before() {
	chunks | while read -r offset part size; do
		((part != 1 || offset >= $1)) || tail -c +$((offset + 41)) in | head -c $((size - 40)) | zstd -dc | tail -c +5
	done | perl -0777 -ne 'print scalar grep { $_ == 7 } unpack "(x12 L x16)*"'
}

flip() {
	perl -0777 -pe "substr(\$_, $1, 1) ^= chr 16" "$data/recording-v1.rec" >in
}

@test "a recording of version 1 opens whole" {
	sample
	run --separate-stderr i915-trace cat in
	equal "$output$stderr" "$(cat "$data/recording-v1.txt")"
	report_is '[.source, .simulated, .gpu.requests, .frames.count, .tied_batches, .details.oa_set, .cut_short, .notes[][:28]]' \
		'["recording",true,12,12,12,"BuiltIn",false,"Waits through sync objects a","The capture has no inventory","Frames on the screen are unk"]'
	report_is '[.counters[] | select(.name == "rcs.busy_percent").process]' '["game"]'
	equal "$(i915-trace oa report in --format json | jq .reports)" 51
	equal "$(i915-trace cat - <in | wc -l)" "${#lines[@]}"
}

@test "CSV has the columns of both events and spans" {
	sample
	i915-trace cat in --format csv >csv
	equal "$(python3 -c 'import csv; rows = list(csv.reader(open("csv"))); name = rows[0].index("name")
print({len(row) for row in rows} == {len(rows[0])}, sum(row[name] == "draw" for row in rows))')" 'True 24'
}

@test "export gives back the stream and the OA file" {
	sample
	i915-trace export in --format stream -o stream
	equal "$(i915-trace cat stream)" "$(i915-trace cat in | grep -v ' span(')"
	i915-trace export in --format oa -o oa
	equal "$(i915-trace oa report oa --format json)" "$(i915-trace oa report in --format json)"
	fails 1 'is not a recording' i915-trace export stream --format oa -o other
	fails 1 'is the input' i915-trace export in -o in
	fails 1 'in is a recording' i915-trace export stream -o in
}

@test "a flipped byte anywhere is reported, and costs only its chunk" {
	sample
	for offset in 0 7 8 12 $(seq 39 197 "$(($(stat -c %s in) - 1))") $(($(stat -c %s in) - 1)); do
		flip "$offset"
		run --separate-stderr i915-trace report in --format json
		contains "$offset $status $stderr" "$offset 0 i915-trace: in is damaged from offset"
		equal "$offset $(jq -c '[.damaged_places, .gpu.requests >= 8, .gpu.requests == 12 or .lost_events > 0, .processes[0].name]' <<<"$output")" \
			"$offset [1,true,true,\"game\"]"
	done
}

@test "the events of a damaged chunk are counted as lost" {
	sample
	i915-trace export in --format stream -o whole
	flip "$(chunks | awk '$2 == 1 && $3 > 300 { at = $1 + 60 } $2 == 1 && ++n == 7 { print at; exit }')"
	i915-trace export in --format stream -o part
	lost=$(i915-trace cat part -f json | jq 'select(.event == "loss").lost_events')
	((lost > 10))
	missing=$(($(i915-trace cat whole | grep -cv mask) - $(i915-trace cat part | grep -cv 'loss\|mask')))
	# The count is of records, and a name takes two.
	((lost == missing || lost == missing + 2))
}

@test "spans are tied even if the details are damaged" {
	flip 45
	report_is .tied_batches 12
}

@test "a damaged chunk of OA reports is a gap" {
	sample
	flip "$(chunks | awk '$2 == 4 && ++n == 4 { print $1 + 50 }')"
	equal "$(i915-trace oa report in --format json | jq -c '[.reports > 35, .reports < 51, .lost_records]')" '[true,true,1]'
}

@test "a cut anywhere gives what came before, and the offset" {
	sample
	chunks | awk '$2 == 1' >event_chunks
	[ "$(wc -l <event_chunks)" -ge 2 ]
	tail -n +2 event_chunks | while read -r offset _; do
		before=$(submits_before "$offset")
		for into in 0 20 45; do
			head -c $((offset + into)) in >short
			run --separate-stderr i915-trace cat short -e submit
			contains "$status $stderr" "0 i915-trace: short is cut short at offset $offset"
			equal "$(grep -v mask <<<"$output")" "$(grep ': submit(' "$data/recording-v1.txt" | head -n "$before")"
		done
		echo "$before" >>counts
	done
	[ "$(tail -n 1 counts)" -gt 0 ]
	truncate -s -1 in
	report_is '[.cut_short, .gpu.requests]' '[true,12]'
}

@test "a newer version is refused by name" {
	perl -0777 -pe 'substr($_, 8, 1) = chr 2; $check = 0x811c9dc5;
		$check = ($check ^ $_) * 0x01000193 & 0xffffffff for unpack "C36", $_; substr($_, 36, 4) = pack "L", $check' "$data/recording-v1.rec" >in
	fails 1 'version 2, and this program reads version 1' i915-trace report in
}

@test "record names what is wrong with its options" {
	fails 2 'needs a command' i915-trace record --mesa
	fails 2 'goes after --' i915-trace record ls
	fails 2 'are for --last' i915-trace record --wait-over 1s
	fails 2 'is for --last' i915-trace record --keep 3
	fails 2 'are for --keep' i915-trace record --last 1s --keep-size 1MiB
	fails 2 'takes no command' i915-trace record --last 1s --keep 3 -- true
	fails 2 'needs the events wait_*' i915-trace record --last 1s --wait-over 1s -e submit
	fails 2 'at least 5ms' i915-trace record -p 1ms
}
