#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# Execution as measured by the contexts' run-time counters.
# shellcheck disable=SC2016,SC2154

load ../common

# As requests(), into "in". A line that ends in =TICKS comes just after a sample of its context's counter.
counted() {
	sed -E 's/^\s*(\S+) \S+ (\S+ \S+ \S+).* =(\S+)$/\1 runtime \2 \3\n&/; s/ =\S+$//' |
		requests "${1:-1<<63|0x3bfe1ffe}" >in
}

busy_is() {
	report_is '[.processes[] | [.pid, (.busy_ns | us), .busy_basis]] | sort' "$@"
}

# 2:1 comes while 1:1 runs. They take turns, and 2:1 ends first.
timesliced() {
	counted <<-END
		0 submit 0 1 1
		0 handover 0 1 1 =$1
		1000 submit 0 2 1
		1000 handover 0 2 1 =500
		2000 wait_begin 0 2 1
		5000 complete 0 2 1 =2500
		5000 wait_end 0 2 1
		11000 complete 0 1 1 =$((($1 + 9000) % 2 ** 32))
	END
}

@test "time slices that no event shows are split as the counters say" {
	timesliced 70000
	busy_is '[[101,9000,"measured"],[102,2000,"measured"]]'
	report_is '[.gpu.busy_basis, (.engines[] | (.busy_ns | us), .busy_basis, .run.basis, (.run.max_ns | us), .queue.basis)]' \
		'["measured",11000,"measured","measured",9000,"inferred"]'
	equal "$(i915-trace report in | grep -c '~[0-9.]*%' || true)" 0
}

@test "each context has its own time, and those past the limit share a row" {
	for ctx in $(seq 70); do
		printf '%s\n' "${ctx}000 submit 0 $ctx 1 7" "${ctx}000 handover 0 $ctx 1 7 =0" "${ctx}100 complete 0 $ctx 1 7 =$ctx"
	done | counted
	report_is '.processes[0].contexts | [length, (.[4, -1] | [.ctx, .class, (.busy_ns | us), .busy_basis])]' \
		'[65,[5,"rcs",5,"measured"],[null,null,405,"measured"]]'
}

@test "a request whose hand-over was skipped leaves its process's time inferred" {
	counted <<-END
		0 submit 0 1 1
		0 handover 0 1 1 =0
		1000 complete 0 1 1 =1000
		2000 submit 0 1 2
		9000 complete 0 1 2 =8000
		10000 submit 0 1 3
		10000 handover 0 1 3 =8000
		11000 complete 0 1 3 =9000
	END
	report_is '[.processes[].busy_basis, .gpu.busy_basis]' '["inferred","inferred"]'
	busy_is '[[101,2000,"inferred"]]'
}

@test "a counter may wrap" {
	timesliced $((2 ** 32 - 4000))
	busy_is '[[101,9000,"measured"],[102,2000,"measured"]]'
}

@test "a wait's parts are bounded by what was measured" {
	timesliced 0
	report_is '.waits.slowest[0] | [(.running_ns + .others_ns | us), (.running_ns | us) <= 2000, .basis]' '[3000,true,"inferred"]'
}

@test "on random loads that take turns, each client has its true time" {
	for seed in $(seq 20); do
		"$BATS_TEST_DIRNAME/turns.py" "$seed" answers | counted
		i915-trace report in --format json | holds --slurpfile truth answers \
			'[.processes[] | .busy_ns == $truth[0]["\(.pid)"] and .busy_basis == "measured"] | length > 1 and all'
	done
}

@test "a counter that is saved after the completion is waited for" {
	counted <<-END
		0 submit 0 1 1
		0 handover 0 1 1 =100
		4000 complete 0 1 1 =100
		4100 retire 0 1 1 =100
		30000 runtime 0 1 0 3600
	END
	busy_is '[[101,3500,"measured"]]'
}

@test "a counter that is never saved leaves the time inferred" {
	counted <<-END
		0 submit 0 1 1
		0 handover 0 1 1 =100
		4000 complete 0 1 1 =100
		4100 retire 0 1 1 =100
	END
	busy_is '[[101,4000,"inferred"]]'
	report_is '.gpu.uncounted_ns | us' 4000
}

@test "requests that no switch separates share out a measured total" {
	counted <<-END
		0 submit 0 1 1
		0 handover 0 1 1 =0
		10 submit 0 1 2
		10 handover 0 1 2 =0
		3000 complete 0 1 1 =0
		10000 complete 0 1 2 =9800
	END
	busy_is '[[101,9800,"measured"]]'
	report_is '.gpu.run | [.count, (.total_ns, .max_ns | us), .basis]' '[2,9800,6800,"inferred"]'
}

@test "a context that keeps its engine for longer than its counter's period loses no time" {
	counted <<-END
		0 submit 0 1 1
		0 handover 0 1 1 =0
		5000000000 complete 0 1 1 =$((5000000000 - 2 ** 32))
	END
	busy_is '[[101,5000000000,"inferred"]]'
}

@test "a counter that a reset puts back gives no time that did not pass" {
	counted <<-END
		0 submit 0 1 1
		0 handover 0 1 1 =900000
		5000 reset 0 1 1
		5100 complete 0 1 1 =0
		6000 submit 0 1 2
		6000 handover 0 1 2 =0
		8000 complete 0 1 2 =1500
	END
	busy_is '[[101,6500,"inferred"]]'
}

@test "time on a semaphore is in the counter, and is still no execution" {
	counted <<-END
		0 submit 2 1 1
		0 handover 2 1 1 =0
		10 needs 0 2 1 2 1 1
		10 submit 0 2 1
		10 handover 0 2 1 =0
		9000 complete 2 1 1 =9000
		10000 complete 0 2 1 =9990
	END
	report_is '[.processes[] | [.pid, (.busy_ns | us)]]' '[[101,9000],[102,1000]]'
}

@test "two streams on a class of two engines are each busy all of the time" {
	counted <<-END
		0 submit virtual 1 1
		0 handover virtual 1 1 =0
		0 submit virtual 2 1
		0 handover virtual 2 1 =0
		10000 complete virtual 1 1 =10000
		10000 complete virtual 2 1 =10000
	END
	report_is '[.gpu.busy_percent, .processes[].busy_percent, (.engines[] | .name, .busy_percent, .busy_basis)]' \
		'[100,100,100,"virtual",200,"measured"]'
	report_is '[.notes[] | select(test("does not say which engine"))] | length' 1
}

@test "a class with more streams than engines has each measured, and their overlap inferred" {
	for ctx in 1 2 3; do
		printf '%s\n' "0 submit virtual $ctx 1" "0 handover virtual $ctx 1 =0"
	done | cat - <(printf '%s complete virtual %s 1 =5000\n' 5000 1 5000 2 10000 3) | counted
	busy_is '[[101,5000,"measured"],[102,5000,"measured"],[103,5000,"measured"]]'
	report_is '.gpu | [.busy_percent, .busy_basis, (.queue.max_ns | us)]' '[100,"inferred",5000]'
}

@test "a process's time on two engines is inferred if their overlap is unknown" {
	counted <<-END
		0 submit 2 1 1 7
		0 handover 2 1 1 7 =0
		0 submit 0 2 1 7
		0 handover 0 2 1 7 =0
		0 submit 0 3 1
		0 handover 0 3 1 =0
		5000 complete 2 1 1 7 =5000
		9900 complete 0 2 1 7 =5000
		10000 complete 0 3 1 =5000
	END
	report_is '.processes[] | select(.pid == 7) | [.busy_basis, .engines[].busy_basis]' '["inferred","measured","measured"]'
}

@test "a counter that was last saved at a preemption is not taken for the whole" {
	counted <<-END
		0 submit 0 1 1
		0 handover 0 1 1 =0
		50000 complete 0 1 1 =1000
	END
	report_is .gpu.busy_basis '"inferred"'
}

# back_to_back LAST...: 200 requests of 10 ms each with no switch between them, and then those lines.
back_to_back() {
	{
		printf '%s\n' '0 submit 0 1 1' '0 handover 0 1 1 =0'
		for i in $(seq 200); do
			printf '%s\n' "$((i * 10000 - 5)) submit 0 1 $((i + 1))" "$((i * 10000 - 5)) handover 0 1 $((i + 1)) =0" \
				"${i}0000 complete 0 1 $i =0"
		done
		printf '%s\n' "$@"
	} | counted
}

@test "time that no counter confirmed stays inferred, after a reset and in a range" {
	back_to_back '2001000 reset 0 1 201' '2001100 complete 0 1 201 =0'
	report_is .gpu.busy_basis '"inferred"'
	back_to_back '2001000 complete 0 1 201 =1000000'
	report_is .gpu.busy_basis '"inferred"' --from 0.1s --to 0.9s
	back_to_back '2001000 complete 0 1 201 =2001000'
	report_is '.gpu | [.busy_basis, .busy_percent]' '["measured",100]' --from 0.1s --to 0.9s
}

@test "a load-balanced engine is idle, and not unknown, in a range between its requests" {
	counted <<-END
		0 submit virtual 1 1
		0 handover virtual 1 1 =0
		1000 complete virtual 1 1 =1000
		900000 submit virtual 1 2
		900000 handover virtual 1 2 =1000
		901000 complete virtual 1 2 =2000
	END
	report_is .gpu.busy_percent 0 --from 0.1s --to 0.8s
}

@test "polling is not called measured execution when the completion comes late" {
	counted 0x3bfe1ffe <<-END
		0 submit 2 1 1
		0 handover 2 1 1 =0
		10 needs 0 2 1 2 1 1
		10 submit 0 2 1
		10 handover 0 2 1 =0
		9000 complete 2 1 1 =9000
		30000 complete 0 2 1 =9990
	END
	report_is '.processes[] | select(.pid == 102) | [.busy_basis, .run.basis]' '["inferred","inferred"]'
}

@test "no counter is compared across lost events" {
	counted <<-END
		0 submit 0 1 1
		0 handover 0 1 1 =0
		1000 complete 0 1 1 =1000
		2000 loss 6
		50000 submit 0 1 4
		50000 handover 0 1 4 =40000
		52000 complete 0 1 4 =42000
	END
	report_is '.processes[0].busy_ns | us' 3000
}

@test "without the samples, the same requests are inferred" {
	counted '1<<63|0x1bfe1ffe' <<-END
		0 submit 0 1 1
		0 handover 0 1 1
		4000 complete 0 1 1
	END
	busy_is '[[101,4000,"inferred"]]'
}
