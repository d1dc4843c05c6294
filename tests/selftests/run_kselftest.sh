#!/bin/bash
# SPDX-License-Identifier: MIT
# Runs the selftests, with the options, the files and the output of the kernel's own runner.
set -u
base=$(cd "$(dirname "$0")" && pwd -P)

usage() {
	cat <<END
usage: ${0##*/} [OPTION]... [NAME]...

Runs the selftests, or some of them, as root with the module loaded. A NAME is short
for a test, as "events" is for i915_trace:events_test.

  -l, --list                      list the tests, as COLLECTION:TEST
  -t, --test COLLECTION:TEST      run this test
  -c, --collection COLLECTION     run the tests of this collection
  -S, --skip COLLECTION:TEST      leave this test out
  -s, --summary                   print only results, and put the rest in output.log
  -p, --per-test-log [FOLDER]     print only results, and give each test a log in FOLDER or /tmp
  -o, --override-timeout SECONDS  allow each test this long, whatever its settings say
  -d, --dry-run                   say what would run
  -f, --no-error-on-fail          exit with 0 even if tests fail

Exits with 0 if the tests passed, 1 if any failed, and 4 if all were skipped.
END
}

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

# In the source tree, the tests are those that "make selftests" has gathered.
if [ ! -e "$base/kselftest-list.txt" ]; then
	export I915_TRACE_SHARED=${I915_TRACE_SHARED:-$base/../../../shared}
	base=$base/../../build/kselftest
	[ -e "$base/kselftest-list.txt" ] || die "the selftests are not built. Run: make selftests"
fi
mapfile -t available <"$base/kselftest-list.txt"

chosen=() left_out=() summary='' log_folder='' time_limit='' dry_run='' may_fail=''

# choose ARRAY WHAT NAME PATTERN...: adds the tests that match to ARRAY.
choose() {
	local -n list=$1
	local before=${#list[@]} entry pattern

	for entry in "${available[@]}"; do
		for pattern in "${@:4}"; do
			# shellcheck disable=SC2053
			[[ $entry != $pattern ]] || list+=("$entry")
		done
	done
	[ ${#list[@]} != "$before" ] || die "there is no $2 '$3'; --list has those that there are"
}

while [ $# -gt 0 ]; do
	case $1 in
	-t | --test | -c | --collection | -S | --skip | -o | --override-timeout)
		[ $# -gt 1 ] || die "$1 needs a value; see --help"
		;;&
	-t | --test) choose chosen test "$2" "$2" && shift ;;
	-c | --collection) choose chosen collection "$2" "$2:*" && shift ;;
	-S | --skip) choose left_out test "$2" "$2" && shift ;;
	-o | --override-timeout) time_limit=$2 && shift ;;
	-s | --summary) summary=$base/output.log ;;
	-p | --per-test-log)
		log_folder=/tmp
		[[ ${2:--} == -* ]] || { log_folder=$2 && shift; }
		;;
	-d | --dry-run) dry_run=1 ;;
	-f | --no-error-on-fail) may_fail=1 ;;
	-l | --list) printf '%s\n' "${available[@]}" && exit ;;
	-h | --help) usage && exit ;;
	-*) die "there is no option $1; see --help" ;;
	*) choose chosen test "$1" "*:$1_test" "*:$1_test.sh" ;;
	esac
	shift
done
[[ $time_limit =~ ^[0-9]*$ ]] || die "the timeout must be a number of seconds, not '$time_limit'"
[ -z "$summary" ] || : >"$summary" || exit
[ -z "$log_folder" ] || mkdir -p "$log_folder" || exit

tests=()
[ ${#chosen[@]} != 0 ] || chosen=("${available[@]}")
for entry in "${chosen[@]}"; do
	[[ " ${left_out[*]} " == *" $entry "* ]] || tests+=("$entry")
done
[ -z "$dry_run" ] || { printf '%s\n' "${tests[@]}" && exit; }

to_log() {
	if [ -n "$log_folder" ]; then
		sed -u 's/^/# /' >"$log_folder/$1"
	elif [ -n "$summary" ]; then
		sed -u 's/^/# /' >>"$summary"
	else
		sed -u 's/^/# /'
	fi
}

# run COLLECTION TEST SECONDS. The outer timeout hears Ctrl-C, and the inner ends all that the test started.
run() {
	{
		echo "timeout set to $3"
		cd "$base/$1" && timeout --foreground 0 timeout -k 10 "$3" "./$2"
	} </dev/null 2>&1 | to_log "$2"
	return "${PIPESTATUS[0]}"
}

printf 'TAP version 13\n1..%d\n' ${#tests[@]}
number=0 passed=0 failed=0 skipped=0
for entry in "${tests[@]}"; do
	collection=${entry%%:*} name=${entry#*:}
	seconds=${time_limit:-$(sed -n 's/^timeout=//p' "$base/$collection/settings")}
	title="$((++number)) selftests: $collection: $name"

	echo "# ${title#* }"
	run "$collection" "$name" "$seconds"
	status=$?
	case $status in
	0) echo "ok $title" && passed=$((passed + 1)) ;;
	4) echo "ok $title # SKIP" && skipped=$((skipped + 1)) ;;
	124) echo "not ok $title # TIMEOUT $seconds seconds" && failed=$((failed + 1)) ;;
	*) echo "not ok $title # exit=$status" && failed=$((failed + 1)) ;;
	esac
done
echo "# Totals: pass:$passed fail:$failed xfail:0 xpass:0 skip:$skipped error:0"

((passed || failed)) || [ -z "${ONLY:-}" ] || die "no test ran whose name contains ONLY, which is '$ONLY'"
[ -z "$may_fail" ] || exit 0
exit $((failed ? 1 : passed ? 0 : 4))
