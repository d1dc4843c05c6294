#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# What -o names is written whole or not at all, and is never an input.
# shellcheck disable=SC2154

load ../common

@test "no command writes over its input, by any name" {
	cp "$data/recording-v1.rec" in
	ln in link
	for command in 'report in' 'export in -f perfetto' "diff $data/recording-v1.rec in" 'oa report in'; do
		# shellcheck disable=SC2086
		run ! i915-trace $command -o link
		cmp in "$data/recording-v1.rec"
	done
}

@test "nor over its metrics" {
	need_shared
	cp "$shared/data/oa/oa-sklgt2.xml" xml
	run ! i915-trace oa report "$shared/data/oa/skl-renderbasic.i915_perf" --metrics xml -o xml
	cmp xml "$shared/data/oa/oa-sklgt2.xml"
}

@test "a command that fails leaves the old output as it was" {
	echo before >out
	echo nonsense >in
	run -1 i915-trace report in -o out
	run -1 i915-trace export in -f perfetto -o out
	ln -s out link
	run -1 i915-trace export "$data/recording-v1.rec" --engine ccs -o link
	equal "$(<out) $(echo *)" 'before in link out'
}

@test "an interrupted report says that it is of a part" {
	mkfifo pipe
	env --default-signal i915-trace report pipe -o out.json 3>&- &
	exec 4>pipe
	seq 40000 | awk '{ print $1, "add 0:0 1", $1 }' | ftrace >&4
	kill -INT $!
	wait $! || true
	exec 4>&-
	holds '.whole == false and any(.notes[]; test("interrupted"))' out.json
}

@test "the output's extension chooses its format, unless --format does" {
	i915-trace report "$data/recording-v1.rec" -o a.html
	i915-trace report "$data/recording-v1.rec" -o a.json
	i915-trace report "$data/recording-v1.rec" -o b.html -f json
	grep -qi '<!doctype html' a.html
	holds '.gpu.requests == 12' a.json
	cmp a.json b.html
}

@test "a flag that is given a value is named" {
	fails 2 '--force takes no value' i915-trace record --force=yes
	fails 2 '--no-wake takes no value' i915-trace top --no-wake=1
	fails 2 'report has no option -z' i915-trace report --format=json -zq in
	fails 2 '--output takes a file' i915-trace doctor --check -o -
}

@test "help COMMAND is that command's help" {
	for command in report diff record top; do
		equal "$(i915-trace help $command)" "$(i915-trace $command --help)"
	done
}

# interrupt_with_writer FILTER
interrupt_with_writer() {
	rm -f pipe out.json
	mkfifo pipe
	env --default-signal i915-trace report pipe -o out.json 3>&- &
	exec 4>pipe
	seq 40000 | awk '{ print $1, "add 0:0 1", $1 }' | ftrace | $1 >&4
	eventually grep -q "^State:.S" "/proc/$!/status"
	kill -STOP $!
	exec 4>&-
	kill -INT $!
	kill -CONT $!
	wait $! || true
	holds '.whole == false' out.json
}

@test "an interrupt that also ends the pipe's writer is still an interrupt" {
	interrupt_with_writer cat
	interrupt_with_writer 'gzip -1'
}
