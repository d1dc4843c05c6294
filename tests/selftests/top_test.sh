#!/bin/bash
# SPDX-License-Identifier: MIT
# i915-trace top on a live device.
# shellcheck source=tests/selftests/lib/ktap.sh
. "$(dirname "$0")/lib/ktap.sh"

# agree NAME OURS THEIRS TOLERANCE
agree() {
	echo "$1: $2 and $3"
	awk -v a="$2" -v b="$3" "BEGIN { exit !((a - b) ^ 2 <= ($4) ^ 2) }"
}

test_agrees_with_intel_gpu_top() {
	local engine theirs ours theirs_then ours_then physical=()

	require_driver i915
	require_programs gem_wsim intel_gpu_top
	# Newer releases give the mean of a class's engines, unless they are asked for each.
	[[ $(intel_gpu_top -h) != *'[-p]'* ]] || physical=(-p)
	# Both begin and end on an idle GPU, so that their totals cover the same work.
	env --default-signal=INT intel_gpu_top -d "drm:/dev/dri/card$card" -J "${physical[@]}" -s 500 -o theirs &
	theirs=$!
	i915-trace top -d "$card" -J -p -s 500 -o ours &
	ours=$!
	samples() { grep -c period "$1" || true; }
	has_samples() { [ -e "$2" ] && (($(samples "$2") >= $1)); }
	eventually has_samples 3 theirs
	eventually has_samples 3 ours
	gem_wsim -q -D "drm:/dev/dri/card$card" -r 300 \
		-w 1.RCS.3000.0.0,1.BCS.1000.-1.0,2.VCS1.2000.-1.0,2.VECS.500.-1.1,p.16667
	theirs_then=$(samples theirs) ours_then=$(samples ours)
	eventually has_samples $((theirs_then + 3)) theirs
	eventually has_samples $((ours_then + 3)) ours
	kill -INT $theirs $ours
	wait $theirs $ours
	# Newer releases put brackets round the samples.
	sed '/^[][]$/d; s/^},$/}/' theirs | jq -s . >theirs.json

	# Each total is set against the same length of time.
	total() { jq "[.[2:][] | ($1) * .period.duration] | add / 5000" "$2"; }
	for engine in Render/3D/0 Blitter/0 Video/0 VideoEnhance/0; do
		agree $engine "$(total ".engines.\"$engine\".busy" ours)" "$(total ".engines.\"$engine\".busy" theirs.json)" 2
	done
	agree frequency "$(total .frequency.actual ours)" "$(total .frequency.actual theirs.json)" 'a / 20'
	agree awake "$(total '100 - .rc6.value' ours)" "$(total '100 - .rc6.value' theirs.json)" 'a / 10'
	agree interrupts "$(total .interrupts.count ours)" "$(total .interrupts.count theirs.json)" 'a / 50'
	holds 'any(.engines."Render/3D/0".busy > 5)' ours
}

test_unprivileged_user_sees_its_own_processes() {
	require_driver i915
	require_simulator "this counts on the PMU being closed to other users"
	cp "$bin"/i915-{trace,workload} .
	chmod a+rx . i915-*
	cp -a "/dev/dri/card$card" node
	chown 65534 node
	i915-workload -d "$card" -N roots -n 100000 -p 20000 load &
	# The user's own node for the card is there only for these two programs.
	unshare --mount sh -c "mount -t tmpfs -o mode=755 none /dev/dri && cp -a node /dev/dri/card$card"' && exec "$@"' sh \
		setpriv --reuid 65534 --inh-caps=-all ./i915-trace top -d "$card" --format json -- \
		./i915-workload -d "$card" -N mine -n 100 -b 5000 -p 10000 load >summary 2>errors
	equal "$(jq -c '[[.clients[] | .name, .busy_percent.rcs > 0], .engines_from, .gts[0].actual_mhz >= 0]' summary)" \
		'[["mine",true],"fdinfo",true]'
	grep -q CAP_PERFMON errors
}

test_module_shows_processes_too_short_for_polling() {
	i915-trace top -d "$card" -s 60000 --prompt-completion --format json -- \
		i915-workload -d "$card" -N brief -n 25 burst >summary
	equal "$(jq -c '.period_ns as $ns | .clients[] | select(.name == "brief")
		| [(.requests_per_s * $ns / 1e9 | round), .latency_p99_ns > 0]' summary)" '[25,true]'
}

test_new_client_appears_within_two_samples() {
	local before

	require_driver i915
	mkfifo go never
	bash -c "read -r <go; exec 3</dev/dri/card$card; : >opened; read -r <never" &
	i915-trace top -d "$card" -s 500 --format json -o samples &
	eventually test -s samples
	echo >go
	eventually test -e opened
	before=$(wc -l <samples)
	has_two_more() { (($(wc -l <samples) >= before + 2)); }
	eventually has_two_more
	sed -n "$((before + 2))p" samples | holds 'any(.clients[]; .name == "bash")'
}

# Its count of descriptors stays the same, so only the look that comes now and then finds it.
test_busy_process_that_swaps_one_of_many_descriptors_appears() {
	require_driver i915
	perl -e '$0 = "swapper"; open $f[$_], "<", "/dev/null" for 1..50; open F, ">", "ready";
		select undef, undef, undef, 0.01 until -e "go"; close $f[1]; open $f[1], "<", $ARGV[0];
		select undef, undef, undef, 0.01 while 1' "/dev/dri/card$card" &
	eventually test -e ready
	i915-trace top -d "$card" -s 100 --format json -o samples &
	eventually test -s samples
	touch go
	eventually grep -q swapper samples
}

kernel_tests='agrees|unprivileged' run_tests
