#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2094
# Endless or enormous input, with 512 MiB of address space and a minute of CPU time.

load ../common

capped() (
	ulimit -v 524288 -t 60
	exec i915-trace "$@"
)

@test "a line with no end is refused" {
	fails 1 'longer than 65536 bytes' capped report <(yes x | tr -d '\n')
}

@test "engines without end are refused" {
	fails 1 'more than 256 engines' capped report <(perl -e 'print pack("QLLQLL", 0, 0, 0, 0xdeadbeef, 0, 0); print pack("QLLQLL", ++$i, $i, 7, $i, 64, 1) while 1')
}

@test "requests that never end, and objects that are never freed, take bounded memory" {
	perl -e 'print pack("QLLQLL", 0, 0, 0, 0xdeadbeef, 0, 0); print pack("(QLLQLL)2", $_, 0, 7, $_ << 32 | 2, 64, $_, $_, 0, 1, $_, 4096, $_) for 1..2e6' |
		capped report - --format json >json
	equal "$(jq -c '[.gpu.requests, .objects.created]' json)" '[2000000,2000000]'
}

@test "spans that nest or stay open without end take bounded memory" {
	perl -e 'printf "%016d +0: intel_%s_x\n", 1e9 + $_, $_ > 2e5 && $_ <= 4e5 ? "end" : "begin" for 1..3e6' >in
	equal "$(capped report in --format json 2>/dev/null | jq -c '[.spans[0].count, .unpaired_spans]')" '[200000,2600000]'
	capped export in -o /dev/null 2>/dev/null
}

@test "a page of too many things is refused" {
	fails 1 'too many for a page' capped report --format html -o /dev/null \
		<(perl -e 'print pack("QLLQLL", 0, 0, 0, 0xdeadbeef, 0, 0); print pack("QLLQLL", ++$i, 0, 25, 1, 64, 1) x 1000 while 1')
}

@test "XML that is endless, deep or explosive is refused" {
	fails 1 '64 MiB' capped oa list --metrics <(echo '<metrics>' && yes '<!-- more -->')
	fails 1 'nests deeper' capped oa list --metrics <(yes '<a>' | head -n 33)
	fails 1 'over 500000 elements' capped oa list --metrics <(echo '<metrics>' && yes '<a/>')
	perl -e 'print qq(<!DOCTYPE m [<!ENTITY e0 "xxxxxxxxxx">), map({ qq(<!ENTITY e$_ ") . "&e@{[$_ - 1]};" x 10 . q(">) } 1..12), qq(]><metrics a="&e12;"/>)' >bomb.xml
	fails 1 amplification capped oa list --metrics bomb.xml
}
