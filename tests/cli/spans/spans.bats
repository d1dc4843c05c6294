#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2154,SC2094
# u_trace, in each dialect.

load ../common

# Each of these takes lines of "MICROSECONDS EVENT [PAYLOAD]", "batch" and "frame",
# where the last two end one. Times count from $base, in ns.
as_text() {
	awk -v base="${base:-1e9}" -v new="${1:-}" '
		$1 == "batch" { print "ELAPSED: 1 ns"; open = 0; next }
		$1 == "frame" { print "END OF FRAME " frame++ (new ? " (ctx 7)" : ""); next }
		!open++ { print "+----- NS -----+ +-- Δ --+  +----- MSG -----" }
		{ time = base + 1000 * $1; name = $2; sub(/^[ \t]*[^ ]+ [^ ]+ ?/, "")
			printf "%016.0f %+9d: %s%s%s\n", time, -3, new ? "      " : "", name, new ? " " $0 : $0 ? ": " $0 : "" }'
}

as_csv() {
	awk 'BEGIN { print "frame,batch,time_ns,event," }
		$1 == "batch" { batch++; next }
		$1 == "frame" { frame++; batch = 0; next }
		{ time = 1e9 + 1000 * $1; name = $2; sub(/^[ \t]*[^ ]+ [^ ]+ ?/, "")
			printf "%d,%d,%.0f,%s,%s\n", frame, batch, time, name, $0 }'
}

# Unescaped, as Mesa has it.
as_json() {
	perl -ne 'BEGIN { print "[\n"; $frame = 0 } END { print "]" }
		if (/^\s*batch/) { print "],\n\"duration_ns\": 1\n}\n"; $events = 0; next }
		if (/^\s*frame$/) { print "]\n}\n"; $frame++; $batches = 0; next }
		($time, $name, $payload) = /(\S+) (\S+) ?(.*)/;
		print $frame ? ",\n" : "", "{\n\"frame\": $frame,\n\"batches\": [\n" if !$events && !$batches;
		print $batches++ ? ",\n" : "", "{\n\"events\": [\n" if !$events;
		$params = $payload =~ /^\w+=/ ? join ", ", map { s/(\w+)=(.*)/"$1": "$2"/r } split /, /, $payload :
			$payload ? "\"unstructured\": \"$payload\"" : "";
		printf "%s{\n\"event\": \"$name\",\n\"time_ns\": \"%016d\",\n\"params\": {%s}\n}\n",
			$events++ ? ",\n" : "", 1e9 + 1000 * $time, $params'
}

two_frames() {
	cat <<-END
		10 intel_begin_frame
		0 intel_begin_batch
		20 intel_begin_draw
		25 framebuffer 64x64, nr_cbufs: 1
		30 intel_begin_stall
		35 intel_end_stall +cs_stall : fence: fine
		60 intel_end_draw count=3, label=${1:-sky}
		100 intel_end_batch name=0
		batch
		200 intel_begin_batch
		210 intel_end_frame frame=0
		250 intel_end_batch name=0
		batch
		frame
		1000 intel_begin_batch
		1010 intel_begin_blorp
		1310 intel_end_blorp op=CLEAR
		1400 intel_end_batch name=0
		batch
		frame
	END
}

spans_of() {
	i915-trace cat "$1" --format json && i915-trace report "$1" --format json
}

@test "both real Mesa files have the spans that Mesa wrote" {
	need_shared
	for kind in txt json; do
		cat "$shared/data/simulated/mesa-22.3-iris.$kind" >in
		report_is '[.spans[] | {(.name): .count}] | sort_by(keys) | add' '{"batch":13,"blorp":12,"draw":30,"stall":25}'
		report_is '[.frames, .batches.count, .unpaired_spans, .stalls[0].reason]' '[null,13,0,"fence: fine"]'
	done
}

@test "spans have total and self time, and stalls their reasons" {
	two_frames | as_text >in
	report_is '[.spans[] | [.name, .count, (.total_ns, .self_ns, .max_ns | us)]]' \
		'[["batch",3,550,210,400],["blorp",1,300,300,300],["frame",1,200,null,200],["draw",1,40,35,40],["stall",1,5,5,5]]'
	report_is '[.instants, (.stalls[] | .reason, .count)]' '[[{"name":"framebuffer","count":1}],"fence: fine",1]'
	report_is '[.gpu.requests, .gpu.busy_percent, (.duration_ns | us)]' '[null,null,1400]'
}

@test "frames have GPU time and intervals, and the slowest is named" {
	two_frames | as_text >in
	report_is '.frames | [.count, (.gpu.total_ns, .interval.max_ns | us), (.slowest[0] | .number, .top_span)]' '[2,550,1150,1,"blorp"]'
	contains "$(i915-trace report in)" '0.001 s  frame 1 took 1.15 ms, with 400 us on the GPU, 300 us of it in blorp'
	report_is '[.spans[].name]' '["batch","blorp"]' --from 500us
}

@test "cat nests spans, and gives their parameters" {
	two_frames | as_text >in
	equal "$(i915-trace cat in | head -n 4)" '1000000000: span(batch) duration_ns=100000 frame=0 batch=0 name="0"
1000020000:   span(draw) duration_ns=40000 count="3" label="sky"
1000025000:     instant(framebuffer) unstructured="64x64, nr_cbufs: 1"
1000030000:     span(stall) duration_ns=5000 unstructured="+cs_stall : fence: fine"'
	equal "$(i915-trace cat in -f csv | sed -n '1p;3p')" 'time_ns,event,name,duration_ns,self_ns,depth,frame,batch,params
1000020000,span,draw,40000,35000,1,0,0,"count=3, label=sky"'
	fails 0 'no room for the spans' i915-trace cat in -f classic
}

@test "every dialect gives the same" {
	two_frames | as_text >old
	two_frames | as_text new >new
	two_frames | as_csv >csv
	two_frames | as_json >json
	jq -S . json >sorted
	jq -c . json >compact
	tr , ';' <csv >semicolons
	sed -E 's/^([^,]*),([^,]*),([^,]*),([^,]*),/\4,\3,\1,\2,/' csv >reordered
	tail -n +2 csv >headless
	sed '1s/^/row,/; 1!s/^/7,/; 1s/$/,my note/; 1!s/$/,seen/' csv >extra
	sed -E '1!s/^([0-9]+),([0-9]+),/\1.0E+00,\2.0,/' csv >reals
	sed '1s/.*/,&Unnamed: 4/; 1!s/^/7,/' csv >indexed
	sed '1s/$/params,/' csv >named
	for file in new csv json sorted compact semicolons reordered headless extra indexed named reals; do
		equal "$file $(spans_of $file)" "$file $(spans_of old)"
	done
}

@test "numbers that a spreadsheet has rounded are named" {
	two_frames | as_csv | sed -E 's/,100([0-9]+),/,1.00\1E+09,/' >in
	fails 1 'spreadsheet may have rounded' i915-trace cat in
	contains "$stderr" 'u_trace with no spans'
}

@test "a program's own output, other line ends and a missing end change nothing" {
	for dialect in text csv json; do
		two_frames | as_$dialect >clean
		{ printf '10%%\r20%%\r[info] {"frame": "x"} 1,2,3,four,\n' && sed 's/$/\n[1] fps: 60 "ok" }\n/' clean; } >mixed
		sed 's/^/loading 7... /' clean >glued
		sed 's/$/\r/' clean >crlf
		perl -0pe 's/\n(ELAPSED.*\nEND.*|\],\n"dur.*\n}\n\]\n}\n\])?\n?\z//' clean >unterminated
		for file in mixed glued crlf unterminated; do
			equal "$dialect $file $(spans_of $file 2>&1)" "$dialect $file $(spans_of clean)"
		done
	done
}

@test "a program's own JSON, numbers and bytes change nothing" {
	for dialect in text csv json; do
		two_frames | as_$dialect >clean
		perl -pe 'BEGIN { print qq({"model":"x","batches":[1]}\n{"event":"start_up","time_ns":1234,"params":{}}\n) x ($ARGV[0] eq "clean") }
			print qq({"step":"load","duration_ns":5}\n1,2,3,ok\n), "." x (/end_blorp/ ? 300000 : 0), /blorp/ ? "\0loaded 12" : ""' clean |
			if [ $dialect = json ]; then grep -av start_up; else cat; fi >in
		equal "$dialect $(spans_of in 2>&1)" "$dialect $(spans_of clean)"
	done
}

@test "a frame may begin before the last has ended" {
	printf '%s\n' '1 intel_begin_frame' batch '9 intel_end_frame' '8 intel_begin_frame' batch '17 intel_end_frame' | as_text >in
	report_is '.spans[0] | [.count, (.max_ns | us)]' '[2,9]'
}

@test "the lines of a batch may be in any order" {
	for i in {0..9}; do
		printf '%d0 intel_begin_draw\n%d%d intel_end_draw n=%d\n' "$i" "$i" $((i % 9 + 1)) "$i"
	done >lines
	as_text <lines >clean
	for seed in 1 2 3 4 5; do
		perl -MList::Util=shuffle -e "srand $seed; print shuffle <>" lines | as_text >in
		equal "$(spans_of in)" "$(spans_of clean)"
	done
}

@test "draws that overlap in the pipeline keep their own ends" {
	printf '%s\n' '0 intel_begin_batch' '10 intel_begin_draw' '50 intel_end_draw' '20 intel_begin_draw' '90 intel_end_draw' '100 intel_end_batch' | as_text >in
	equal "$(i915-trace cat in -f json | jq -sc 'map([.depth, .duration_ns / 1000, .self_ns / 1000])')" '[[0,100,20],[1,40,40],[1,70,70]]'
}

@test "an unescaped value stays text" {
	local label=$'a "b" \\q \e[2J}"'

	for dialect in text json; do
		two_frames "$label" | as_$dialect >in
		equal "$(i915-trace cat in -f json | jq -r '.params.label | values')" "$label"
		contains "$(i915-trace cat in)" 'label="a \"b\" \\q \x1b[2J}\""'
	done
	two_frames "C:\\" | as_json >in
	equal "$(i915-trace cat in -f json | jq -r '.params.label | values')" "C:\\"
}

@test "a span with no end is counted, and takes nothing from the others" {
	two_frames | grep -v end_draw | as_text >in
	run --separate-stderr i915-trace report in --format json
	contains "$stderr" 'left out 1 span whose'
	equal "$(jq -c '[.unpaired_spans, .spans[0].self_ns]' <<<"$output")" '[1,245000]'

	two_frames | as_text | head -n 7 | cat - <(printf 00000010) >in
	run --separate-stderr i915-trace cat in
	contains "$stderr" 'cut short inside line 8, which begins at offset'
	contains "$output" 'span(stall)'
}

# FROM TO: a span from 100 us before FROM to 50 us after TO.
lasts_150_us_across() {
	{ base=$1 as_text <<<'-100 intel_begin_draw' && base=$2 as_text <<<'50 intel_end_draw' | tail -n 1; } >in
	report_is '.spans[0].total_ns / 1000 | round' 150
}

@test "wraps of the clock and Mesa's jumps are closed" {
	local half=$((2 ** 32 * 1000 / 12))

	lasts_150_us_across $((2 ** 36 * 10000 / 192)) 0
	{ base=$((2 ** 36 * 10000 / 192)) as_text <<<$'-100 intel_begin_draw\n20 intel_end_draw' && base=0 as_text <<<'50 tick'; } >in
	report_is '.duration_ns / 1000 | round' 150
	lasts_150_us_across $half $((83 << 32))
	lasts_150_us_across $(((166 << 32) + half)) $((250 << 32))
	lasts_150_us_across $(((1250 << 32) + half)) 0
}

@test "names past the limit share a row" {
	seq 5000 | awk '{ print 2 * $1, "intel_begin_s" $1; print 2 * $1 + 1, "intel_end_s" $1 }' | as_text >in
	report_is '[(.spans | length), .spans[0].name, .spans[0].count]' '[4097,"(others)",904]'
}
