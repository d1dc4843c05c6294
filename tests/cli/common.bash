# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034,SC2154

bats_require_minimum_version 1.5.0

# shellcheck source=tests/selftests/lib/conditions.sh
. "$BATS_TEST_DIRNAME/../../selftests/lib/conditions.sh"

setup() {
	top=$(readlink -f "$BATS_TEST_DIRNAME/../../..")
	data=$BATS_TEST_DIRNAME/../data
	shared=$top/../shared
	PATH=${I915_TRACE_BIN:-$top/build}:$PATH
	cd "$BATS_TEST_TMPDIR" || return
}

need_shared() {
	[ -d "$shared" ] || skip "../shared is absent"
}

equal() {
	diff <(printf '%s\n' "$2") <(printf '%s\n' "$1")
}

contains() {
	[[ $1 == *"$2"* ]] || { echo "'$1' lacks '$2'" && return 1; }
}

# fails STATUS TEXT COMMAND...: it says TEXT on standard error, and prints nothing else.
fails() {
	run --separate-stderr "${@:3}"
	equal "$status" "$1"
	contains "$stderr" "$2"
	equal "$output" ""
}

# Writes a record for each line of "TIME ID OBJ ARG1 ARG2 [MINOR]", as Perl expressions.
# A line "name PID TEXT" gives the pair of records that names a process. eval is slow, so the usual forms avoid it.
records() {
	perl -ne 'sub value { /^1e9\+(\d+)e3$/ ? 1e9 + $1 * 1e3 : /^(\d+)<<32\|(\d+)$/ ? $1 << 32 | $2 : ($known{$_} //= eval) }
		next unless /\S/;
		if (/^\s*name (\d+) (.*)/) {
			my ($pid, $name) = ($1, pack("a24", eval qq("$2")));
			print pack("QLLa12L", 0, 0, 15 + $_, substr($name, 12 * $_), $pid) for 0, 1;
		} else {
			my ($time, $id, $obj, $arg1, $arg2, $minor) = map { value } split;
			print pack("QLLQLL", $time, $minor, $id, $obj, $arg1, $arg2);
		}'
}

# The same, after a header.
stream() {
	{ echo '0 0 0xdeadbeef 0 0' && cat; } | records
}

# Writes ftrace text for each line of "MICROSECONDS EVENT ENGINE CTX SEQNO [FIELD]".
# The task is named after the context. EVENT is a request's, or "signaled".
ftrace() {
	awk 'NF { printf "%16s [000] ..... %d.%06d: ", "app" $4 "-" 100 + $4, 1 + $1 / 1e6, $1 % 1e6 }
		$2 == "signaled" { print "dma_fence_signaled: driver=i915 timeline=x context=" $4, "seqno=" $5; next }
		NF { print "i915_request_" $2 ": dev=0, engine=" $3 ", ctx=" $4 ", seqno=" $5 ($6 ? ", " $6 : "") }'
}

# The same as our stream, with prompt completion and every event but runtime on, or with
# the mask $1. EVENT is one of ours, ENGINE a class, and the sixth word a pid, by default
# 100 + CTX. More kinds of line say more of the request CTX:SEQNO:
#   MICROSECONDS runtime ENGINE CTX SEQNO TICKS, of which a million make a second
#   MICROSECONDS needs ENGINE CTX SEQNO ITS_ENGINE|foreign ITS_CTX ITS_SEQNO [lower]
#   MICROSECONDS syncobj ENGINE CTX SEQNO PID OUTCOME, where 0 begins the wait
#   MICROSECONDS also ENGINE CTX SEQNO PID, for another request that the wait is for
#   MICROSECONDS user_fence PID OUTCOME, where 0 begins the wait
#   MICROSECONDS poll ENGINE CTX SEQNO PID MICROSECONDS_ASLEEP
# These are of the display, and need a mask with $DISPLAY_EVENTS:
#   MICROSECONDS write|read BUFFER CTX SEQNO
#   MICROSECONDS commit BUFFER PID [PLANE [async]]
#   MICROSECONDS flip VBLANK [MICROSECONDS_OF_THE_VBLANK]
DISPLAY_EVENTS='1<<63|0x79bfe1ffe'
requests() {
	awk -v mask="${1:-1<<63|0x1bfe1ffe}" 'BEGIN { split("submit 7 complete 9 retire 10 wait_begin 11 wait_end 12 loss 13" \
				" ready 17 handover 18 preempt 19 reset 25", words)
			for (i = 1; i in words; i += 2) id[words[i]] = words[i + 1]
			print "1e9 14", mask, "0 0" }
		$2 == "runtime" { print "1e9+" $1 "e3 29", $4 "<<32|" $5, $6, 1000; next }
		$2 == "loss" { print "1e9+" $1 "e3 13", $3, 0, 0; next }
		$2 ~ /^(write|read)$/ { print "1e9+" $1 "e3 26", $4 "<<32|" $5, 0, 0
			print "1e9+" $1 "e3 31", $3, 0, 100 + $4 "|" ($2 == "write") "<<22"; next }
		$2 == "commit" { print "1e9+" $1 "e3 26 0 0 0"
			print "1e9+" $1 "e3 32", $3, $5 + 0 "<<5", $4 "|" ($6 != "") "<<22"; next }
		$2 == "flip" { print "1e9+" $1 "e3 33 1e9+" (NF > 3 ? $4 : $1) "e3", 0, $3; next }
		$2 == "needs" { print "1e9+" $1 "e3 26", $7 "<<32|" $8,
				($6 == "foreign" ? "0 1<<22" : $6 + 1 "<<6 " 100 + $7 ($9 ? "|1<<23" : ""))
			print "1e9+" $1 "e3 28", $4 "<<32|" $5, $3 + 1 "<<6", 100 + $4; next }
		$2 == "user_fence" { print "1e9+" $1 "e3 27 0", $3 "<<10", $3 "|5<<22|" $4 "<<25|1<<27"; next }
		$2 ~ /^(syncobj|poll|also)$/ { print "1e9+" $1 "e3 26", ($2 == "poll" ? $7 "e3" : 0), 0, ($2 == "also") "<<22"
			print "1e9+" $1 "e3 27", $4 "<<32|" $5, $3 + 1 "<<6|" $6 "<<10",
				$6 ($2 == "poll" ? "|3<<22|1<<25|2<<27" : "|2<<22|" $7 + 0 "<<25|1<<27"); next }
		NF { pid = NF > 5 ? $6 : 100 + $4
			print "1e9+" $1 "e3", id[$2], $4 "<<32|" $5,
				($3 == "virtual" ? "1<<6|63" : $3 + 1 "<<6") ($2 ~ /wait/ ? "|" pid "<<10" : ""),
				pid ($2 == "reset" ? "|1<<22" : ""), (NF > 6 ? $7 : 0) }' | stream
}

scene_lines() {
	"$BATS_TEST_DIRNAME/../model/scenes.py" "$@"
}

# Writes the file "in", for the arguments of scenes.py.
scene() {
	scene_lines "$@" | requests "$DISPLAY_EVENTS" >in
}

# report_is FILTER EXPECTED [OPTION]...: on the file "in". In FILTER, "us" turns ns into µs.
report_is() {
	equal "$(i915-trace report in --format json "${@:3}" |
		jq -c "def us: if . then . / 1000 else . end; $1")" "$2"
}

# recording PART:FILE...: writes a recording that has each file as one chunk of that part.
recording() {
	perl -e 'sub check { my $sum = 0x811c9dc5; $sum = ($sum ^ $_) * 0x01000193 & 0xffffffff for unpack "C*", shift; $sum }
		for (@ARGV, "7:/dev/null") {
			my ($part, $file) = split /:/;
			my $packed = qx(head -c 4 /dev/zero | cat - $file | zstd -c);
			my $header = pack "a8 S S L Q Q L", "\x89i915rec", 1, $part, length $packed, 0, 0, check($packed);
			print $header, pack("L", check($header)), $packed;
		}' "$@"
}
