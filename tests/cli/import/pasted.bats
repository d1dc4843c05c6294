#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# Text as people paste, pack and print it gives the clean file's result, or the cause.
# shellcheck disable=SC2154

load ../common

clean() {
	ftrace >clean <<-END
		0 add 0:0 1 1
		100 in 0:0 1 1
		300 out 0:0 1 1 completed?=1
		400 add 1:0 2 1
	END
	i915-trace report clean --format json >expected
}

# Standard input gives the clean file's report, and no warning.
same() {
	i915-trace report - --format json 2>&1 | diff expected -
}

@test "quoting, colours, no-break spaces and an instance's name change nothing" {
	clean
	sed 's/^/> /' clean | same
	sed 's/^/> > /' clean | same
	sed 's/^/gpu: /' clean | same
	sed 's/  / \xc2\xa0/g' clean | same
	grep --color=always i915_request clean | same
	{ echo '```' && cat clean && echo '```'; } | same
}

@test "compressed input is read as it would be plain" {
	clean
	for program in gzip xz zstd; do
		$program <clean | same
	done
	{ head -n 2 clean | gzip && tail -n 2 clean | gzip; } | same
	gzip <"$data/recording-v1.rec" >in
	equal "$(i915-trace cat in)" "$(<"$data/recording-v1.txt")"
}

@test "compressed input that is cut is never taken for whole" {
	seq 30000 | awk '{ print 7 * $1, "add 0:0 1", $1 }' | ftrace | gzip | head -c -2000 >in
	run --separate-stderr i915-trace report in --format json
	contains "$stderr" 'cut short or damaged'
	[ "$status" = 1 ] || holds '.whole == false' <<<"$output"
}

@test "a line of ours in a layout that is not known is counted, or is the cause" {
	clean
	sed '3s/, ctx=.*/,\n ctx=1, seqno=1/' clean >in
	report_is '[.damaged_lines > 0, .whole]' '[true,false]'
	sed -E 's/ 1\.0*([0-9]+): / 77\1: /' clean >in
	fails 1 'a clock that does not count seconds' i915-trace report in
}

@test "perf's differences of time are refused" {
	for step in 500.000000:add:1 0.000100:retire:1 0.000300:add:2 0.000050:retire:2; do
		IFS=: read -r time event seqno <<<"$step"
		echo "app 7 [000] $time: i915:i915_request_$event: dev=0, engine=0:0, ctx=1, seqno=$seqno"
	done >in
	fails 1 deltatime i915-trace report in
}

@test "hidden pointers leave what is live unknown" {
	printf 'app-7 [000] 1.0: i915_gem_object_%s\n' 'create: obj=(____ptrval____), size=0x1000'{,} \
		'destroy: obj=(____ptrval____)' >in
	report_is '[.objects.created, .objects.live, .damaged_lines, any(.notes[]; test("hid its pointers"))]' '[2,null,0,true]'
}

@test "a capture that is there twice is refused" {
	clean
	sed p clean >in
	fails 1 'two copies' i915-trace report in
}

@test "what cat printed is named for what it is" {
	for format in text classic json csv; do
		i915-trace cat "$data/stream-v0.bin" --format $format >in
		fails 1 'i915-trace record -o FILE' i915-trace report in
	done
}

@test "a table of thread groups in option 8 of a trace.dat is passed over" {
	need_shared
	trace-cmd convert -i "$shared/data/simulated/linux-6.12-stock.trace.dat" -o plain --file-version 6 --compression none >/dev/null 2>&1
	perl -0777 -pe '$table = pack "S L a*", 8, 16, "10 10\n11 10\n5 5\n";
		s/options  \0\K(.*?flyrecord.*?)\0{44}/$table . $1 . "\0" x 22/se or die' plain >in
	equal "$(i915-trace cat in)" "$(i915-trace cat plain)"
}

@test "a line's number and perf's time of day are no part of a name" {
	clean
	sed 's/^ *//' clean | grep -n . | same
	equal "$(i915-trace cat - <<<'app 7 [000] 2026-12-27 10:56:23.805333 2.5: i915:i915_request_add: dev=0, ring=0, seqno=1')" \
		'2500000000: submit(1) engine=ring0 tid=7 comm="app"'
}

@test "zeros in the text are damage" {
	clean
	sed '3s/1\.000/1.\x00\x00\x00/' clean >in
	report_is '[.damaged_lines, .whole]' '[1,false]'
}
