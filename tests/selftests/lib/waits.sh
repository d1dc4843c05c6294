# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2154
# What holds of waits however they are captured. Both take options for the recorder.

# A guest that stalled for a whole batch would have nothing left to wait for.
expect_every_way_to_wait() {
	local way via

	record "$@" -- sh -c "for way in gem syncobj timeline sync_file dma_buf; do
		i915-workload -d $card -N \$way -w \$way -n 2 -b 350000 waits; done"
	report_is '[.processes[] | select(.requests > 0) | [.name, .waits.count]] | sort' \
		'[["dma_buf",2],["gem",2],["sync_file",2],["syncobj",2],["timeline",2]]' || { i915-trace cat rec -e 'submit,complete,wait_*,fence_wait' && false; }
	for way in gem syncobj timeline sync_file dma_buf; do
		via=${way/timeline/syncobj}
		[ "$driver" = i915 ] || via=${via/gem/syncobj}
		report_is "[.waits.slowest[] | select(.name == \"$way\") | [.via, .outcome, .chain[0].name]] | unique" \
			"[[\"$via\",\"signalled\",\"$way\"]]"
	done
}

# expect_chain SCENARIO RECORD_OPTION...
expect_chain() {
	record "${@:2}" --force -- i915-workload -d "$card" -b 800000 "$1"
	report_is '.waits.slowest[0] | [[.chain[] | .name, .engine], .cause, (([.chain[].time_ns] | add) + .waking_ns == .duration_ns)]' \
		'[["viewer","rcs0","filter","vecs0","decoder","vcs0"],"dependency",true]'
	# Which has more of the blame depends on how soon the viewer began to wait.
	report_is '[.blame[] | select(.waiter.name == "viewer").culprit.name] | sort' '["decoder","filter"]'
	# On a semaphore, the viewer has its engine for longer than the decoder.
	report_is '[.processes[] | select(.pid and .busy_ns > 0)] | sort_by(.busy_ns) | map(.name)' '["viewer","filter","decoder"]'
}
