#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2154
# When a selftest that failed runs again. Each try of a made-up test takes a line from the file "tries":
# "missed" fails with a skipped probe, "warn" does so and upsets the kernel, and "dropped" fails with a full ring.

load ../common

write_shell_test() {
	stream <<<'1e9 13 1 9 0' >missed
	stream <<<'1e9 13 1 0 0' >dropped
	cp missed warn
	cat >made_up <<END
#!/bin/bash
. "$top/tests/selftests/lib/ktap.sh"
can_trace() { false; }
prepare_test() { :; }
kernel-log() { [ ! -e "$PWD/warned" ]; }
test_one() {
	equal "\$(ls)" ''
	read -r word <"$PWD/tries" && sed -i 1d "$PWD/tries"
	[ \$word != warn ] || touch "$PWD/warned"
	[ \$word != skip ] || skip why
	[ \$word = pass ] || cp "$PWD/\$word" "\${KEPT_AS:-rec}"
	[ \$word = pass ]
	true
}
run_tests
END
	chmod +x made_up
}

write_c_test() {
	cc -D_GNU_SOURCE -I"$top/tests/selftests/lib" -o made_up "$top/tests/selftests/lib/ktap.c" -x c - <<'END'
#include <stdlib.h>
#include "kernel_log.h"
#include "ktap.h"

unsigned int kernel_log_check(uint64_t *next, FILE *out, const char *prefix)
{
	return !system("test -e warned");
}

static void one(void)
{
	system("head -n 1 tries >word; sed -i 1d tries; ! grep -q warn word || touch warned");
	if (!system("grep -qE 'missed|warn' word"))
		ktap_note_skipped_probe();
	if (!system("grep -q skip word"))
		ktap_skip("why");
	EXPECT(!system("grep -q pass word"));
}

static void nothing(void)
{
}

int main(void)
{
	return ktap_run(&(struct test)TEST(one), 1, nothing);
}
END
}

# gives STATUS TRY...: the test takes just these tries, and tells of each after the first.
gives() {
	rm -f warned
	printf '%s\n' "${@:2}" unused >tries
	run "-$1" ./made_up
	equal "$(<tries)" unused
	equal "$(grep -c 'runs again' <<<"$output")" $(($# - 2))
}

only_a_skipped_probe_gives_another_try() {
	gives 0 pass
	gives 4 skip
	gives 1 dropped
	gives 0 missed missed pass
	gives 1 missed missed missed
	gives 1 missed dropped
	gives 1 missed skip
	gives 1 warn pass
}

@test "a test in shell runs again only after a skipped probe, and at most twice" {
	write_shell_test
	only_a_skipped_probe_gives_another_try
	for name in rec-0001 a.rec stream; do
		KEPT_AS=$name gives 0 missed pass
	done
	i915-trace cat missed >text
	KEPT_AS=lines gives 0 text pass
}

@test "a test in C runs again only after a skipped probe, and at most twice" {
	write_c_test
	only_a_skipped_probe_gives_another_try
}
