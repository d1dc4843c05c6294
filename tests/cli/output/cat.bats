#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2154

load ../common

twelve_events() {
	stream <<-END
		101 1 0xabc 4096 42
		102 2 0xabc 1 42|1<<22
		103 3 0xabc 0x3e 2
		104 4 0xabc 5 1
		105 5 0xabc 0 0
		106 6 0xffff888012340000 0 0
		107 7 9<<32|4 1<<6 42
		108 8 9<<32|4 0 0x3e
		109 9 9<<32|4 3<<6|1 42
		110 10 0xfffffffe 0 0
		111 11 9<<32|4 43<<10|15<<6|63 42
		112 12 9<<32|4 0 0
	END
}

@test "classic lines are those of 2009" {
	twelve_events >in
	equal "$(i915-trace cat in --format classic)" "\
101: object_create(00000abc, 4096)
102: object_bind(00000abc)
103: object_change_domain(00000abc, 003e, 0002)
104: object_get_fence(00000abc, 5, 1)
105: object_unbind(00000abc)
106: object_destroy(ffff888012340000)
107: submit(4)
108: flush(4, 0000, 003e)
109: complete(4)
110: retire(-2)
111: wait(4) begin
112: wait(4) end"
}

@test "classic is byte for byte the 2009 reader's on random records" {
	need_shared
	perl -e 'srand 1; sub bits { int(rand 2**32) >> rand 33 }
		print pack("QLLQLL", 0, 0, 0, 0xdeadbeef, 0, 0);
		print pack("LLLLLLLL", bits, bits, bits, int rand 40, map { bits } 1..4) for 1..50000' >in
	"$top/build/reader-2009-file" <in >theirs
	i915-trace cat in --format classic >ours
	cmp ours theirs
	[ "$(wc -l <ours)" -gt 10000 ]
	i915-trace cat in --format json | holds '[., inputs] | all(type == "object")'
}

@test "text adds what is known, and nothing that is not" {
	{ twelve_events | head -c 32 && records <<<'name 42 Web Content 123' &&
		twelve_events | tail -c +33; } >in
	equal "$(i915-trace cat in | sed -n '1,2p;7,$p')" '101: object_create(00000abc, 4096) pid=42 comm="Web Content 123"
102: object_bind(00000abc) pages=1 ggtt pid=42 comm="Web Content 123"
107: submit(4) engine=rcs0 ctx=9 pid=42 comm="Web Content 123"
108: flush(4, 0000, 003e) ctx=9
109: complete(4) engine=vcs1 ctx=9 pid=42 comm="Web Content 123"
110: retire(-2)
111: wait(4) begin engine=virtual ctx=9 tid=43 pid=42 comm="Web Content 123"
112: wait(4) end ctx=9'
}

@test "size past 32 bits is given whole" {
	stream <<<'1 1 7 1<<30 1<<22|42' >in
	equal "$(i915-trace cat in)" '1: object_create(00000007, 1073741824) size_bytes=5368709120 pid=42'
}

@test "json has null for what is unknown" {
	twelve_events >in
	equal "$(i915-trace cat in --format json -e submit,retire)" \
		'{"time_ns":107,"device":0,"event":"submit","seqno":4,"engine":"rcs0","ctx":9,"pid":42,"comm":null}
{"time_ns":110,"device":0,"event":"retire","seqno":4294967294,"engine":null,"ctx":null,"pid":null,"comm":null}'
}

@test "csv has the same columns in every row, and a header even with no rows" {
	twelve_events | i915-trace cat - --format csv >out
	equal "$(awk -F, '{ print NF }' out | uniq | wc -l) $(wc -l <out)" '1 13'
	equal "$(awk -F, 'NR == 1 { split($0, key) }
		$3 == "complete" { for (i = 1; i <= NF; i++) if ($i != "") print key[i] "=" $i }' out | xargs)" \
		'time_ns=109 device=0 event=complete seqno=4 engine=vcs1 ctx=9 pid=42'
	equal "$(stream </dev/null | i915-trace cat - --format csv)" "$(head -n 1 out)"
}

@test "a hostile name stays text in every format" {
	stream >in <<-'END'
		name 5 =\"a\",\e[2J\n\xff
		1 7 1 0 5
	END
	equal "$(i915-trace cat in)" '1: submit(1) pid=5 comm="=\"a\",\x1b[2J\x0a\xff"'
	equal "$(i915-trace cat in --format json | jq -a .comm)" '"=\"a\",\u001b[2J\n\ufffd"'
	contains "$(i915-trace cat in --format csv)" ',"'\''=""a"",\x1b[2J\x0a�",'
}

@test "unknown ids are skipped" {
	stream <<<$'1 40 1 2 3\n2 0xffffffff 0 0 0\n3 0 0xdeadbeef 0 0\n4 7 1 0 0' >in
	equal "$(i915-trace cat in)" '4: submit(1)'
}

@test "loss is shown, and classic tells it on standard error" {
	stream <<<$'1 13 5000000000 0 0\n2 13 2 18 0' >in
	equal "$(i915-trace cat in -e submit)" $'1: loss(5000000000)\n2: loss(2) missed_probe=handover'
	run --separate-stderr i915-trace cat in --format classic
	equal "$status:$output" 0:
	contains "$stderr" '5000000000 events were lost'
	contains "$stderr" 'up to 2 events were missed'
}

@test "a wrong header is named for what is wrong" {
	records <<<'0 7 0xdeadbeef 0 0' >in
	fails 1 'id 7, not 0' i915-trace cat in
	records <<<'0 0 0xfeedface 0 0' >in
	fails 1 'magic is 0xfeedface, not 0xdeadbeef' i915-trace cat in
	records <<<'0 0 0xdeadbeef 3 0' >in
	fails 1 'version 3' i915-trace cat in
	records <<<'0 0 0xefbeadde 0 0' >in
	fails 1 'byte order' i915-trace cat in
}

@test "no header at all is an error" {
	fails 1 'is empty' i915-trace cat /dev/null
	twelve_events | head -c 20 >in
	fails 1 'ends after 20 bytes' i915-trace cat in
	fails 1 'cannot open nowhere' i915-trace cat nowhere
	fails 1 'Is a directory' i915-trace cat .
}

@test "a cut stream gives everything before the cut, and its offset" {
	twelve_events | head -c 110 >in
	run --separate-stderr i915-trace cat in
	equal "$status ${#lines[@]}" '0 2'
	contains "$stderr" 'offset 96'
}

@test "records split across reads are put together" {
	twelve_events >in
	equal "$(dd if=in bs=7 status=none | i915-trace cat -)" "$(i915-trace cat in)"
}

@test "a line comes out before the input ends, and an interrupt ends it cleanly" {
	mkfifo in out
	env --default-signal=INT i915-trace cat - <in >out 3>&- &
	reader=$!
	exec 5>in 6<out
	stream <<<'1 7 1 0 0' >&5
	read -r -t 20 line <&6
	equal "$line" '1: submit(1)'
	kill -INT $reader
	wait $reader
}

@test "a closed pipe is a clean end, and a full disk is not" {
	{ twelve_events && perl -e 'print pack("QLLQLL", 1, 0, 7, 1, 0, 0) x 200000'; } >in
	run bash -o pipefail -c 'i915-trace cat in | head -n 1 | wc -l'
	equal "$status $output" '0 1'
	fails 1 'No space left' sh -c 'i915-trace cat in >/dev/full'
}

@test "a saved version 0 stream still opens, whole" {
	i915-trace cat "$data/stream-v0.bin" | diff "$data/stream-v0.txt" -
}

@test "wrong usage is status 2" {
	fails 2 "no format is called 'xml'" i915-trace cat --format xml
	fails 2 "no event is called 'sumbit'" i915-trace cat -e sumbit
	fails 2 'no option --colour' i915-trace cat --colour
	fails 2 '-d needs a value' i915-trace cat -d
	fails 2 'not both' i915-trace cat in -d 0
	fails 2 "no command is called 'dog'" i915-trace dog
	fails 2 'usage' i915-trace
	contains "$(i915-trace cat --help)" 'usage: i915-trace cat'
}

@test "a missing GPU has its own message" {
	! compgen -G '/sys/bus/pci/drivers/i915/0*' >/dev/null || skip "this machine has one"
	fails 1 'no GPU here is driven by i915' i915-trace cat
	fails 1 'make demo' i915-trace events
}
