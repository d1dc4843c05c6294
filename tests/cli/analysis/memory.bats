#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2154,SC2016
# The report's memory: who holds it, leaks, and pressure.

load ../common

# Writes a stream for lines of "SECONDS create OBJ KIB PID", "SECONDS destroy OBJ", "SECONDS bind|unbind OBJ PID",
# "SECONDS evict PID", "SECONDS loss" and "SECONDS end", in any order. Pids from 7 on are named by the arguments.
objects() {
	local pid=7 name

	{
		echo '1e9 14 0x9bfe1ffe 0 0'
		for name; do echo "name $((pid++)) $name"; done
		sort -s -g -k1,1 | awk '{ time = sprintf("%.0f", 1e9 + $1 * 1e9) }
			$2 == "create" { print time, 1, $3, $4 * 1024, $5 } $2 == "destroy" { print time, 6, $3, 0, 0 }
			$2 == "bind" { print time, 2, $3, 0, $4 } $2 == "unbind" { print time, 5, $3, 0, $4 }
			$2 == "evict" { print time, 22, 1, 0, $3 } $2 == "loss" { print time, 13, 5, 0, 0 } $2 == "end" { print time, 21, 1, 0, 0 }'
	} | stream
}

# makes PID FROM TO PERIOD KIB [LIFETIME]: KIB is an expression of awk's, which may use the time t.
makes() {
	awk -v pid="$1" -v from="$2" -v to="$3" -v period="$4" -v life="${6:-0}" 'BEGIN { srand(pid)
		for (t = from; t < to; t += period) { obj = pid * 1e6 + ++n + int(from * 1000); print t, "create", obj, int('"$5"'), pid
			if (life && t + life < to) print t + life, "destroy", obj } }'
}

# Adds the end of each buffer that has none, from time $1 on, as an exit does.
exits_at() {
	awk -v at="$1" '{ print } $2 == "create" { live[$3] } $2 == "destroy" { delete live[$3] }
		END { for (obj in live) print at += 0.0001, "destroy", obj }'
}

leaks_are() {
	report_is '[.memory.leaks[] | [.name, (.bytes_per_s / 1048576 * 10 | round / 10)]]' "$@"
}

@test "only the leaker is named, beside a cache, churn, a start-up load and a sawtooth" {
	{
		makes 7 0 20 0.25 256
		makes 8 0 20 0.1 512 9
		makes 9 0 20 0.01 '4 + 4096 * rand()' 0.3
		makes 10 0 6 0.1 2048
		makes 11 0 7 0.1 512 | exits_at 7 && makes 11 7.5 14 0.1 512 | exits_at 14 && makes 11 14.5 17 0.1 512
		echo 20 end
	} | objects leaker cache churner loader collector >in
	leaks_are '[["leaker",1]]'
	report_is '.memory.leaks[0] | [.sizes[].size_bytes, .bytes == .buffers * 262144, .never_used_again]' '[262144,true,null]'
	contains "$(i915-trace report in | tr -s ' \n' ' ')" 'leaker (pid 7) grew by ~1.00 MiB a second'
	leaks_are '[["cache",5],["leaker",1]]' --to 8 --process leaker --process cache
}

@test "a leak is found under churn, in large steps, late in a long run, and before an exit" {
	{
		makes 7 0 30 0.5 512 && makes 7 0.001 30 0.02 '4 + 1024 * rand()' 0.2
		makes 8 23 30 1 1024
		makes 9 0 9 0.25 512 | exits_at 9
		echo 30 end
	} | objects churns steps exits >in
	report_is '[.memory.leaks[] | [.name, (.bytes_per_s / 1048576 | . > 0.9 and . < 1.1)]] | sort' '[["churns",true],["exits",false],["steps",true]]'
	leaks_are '[["exits",2]]' --process exits
	{ makes 7 0 1 0.1 4096 && makes 7 60 120 0.5 512 && echo 120 end; } | objects late >in
	leaks_are '[["late",1]]'
}

@test "a load that levels off before its exit, or one buffer that grows, is no leak" {
	{
		{ makes 7 0 8 0.1 1024 && makes 7 0.05 8 0.1 64 0.01; } | exits_at 10
		makes 8 0 12 0.5 '1024 * (1 + t)' 0.51
	} | objects loader array >in
	leaks_are '[]'
}

@test "random walks are seldom leaks" {
	awk 'BEGIN { srand(1); for (pid = 7; pid < 207; pid++) { held = 0
		for (t = 0; t < 20; t += 0.05)
			if (t < 2 || rand() < 0.5) print t, "create", pid * 1e6 + ++held, 256, pid
			else if (held) print t, "destroy", pid * 1e6 + held-- } }' | objects >in
	report_is '.memory | [(.processes | length), (.leaks | length <= 10)]' '[200,true]'
}

@test "with no inventory, what may have been freed unseen is unknown" {
	{ makes 7 0 10 0.25 256 && echo 5 loss; } | objects leaker >in
	report_is '.memory | [.peak_bytes, .leaks, .processes]' '[null,null,[]]'
	{ echo 0 end && echo 1 loss && makes 7 2 3 0.25 256; } | objects app >in
	report_is .memory.peak_bytes null
}

@test "growth is of each buffer once, and of the life that had most" {
	for pid in 7 8 9; do makes $pid $((pid * 2)) $((pid * 2 + 1)) 0.125 1024 | exits_at $((pid * 2 + 1)); done | objects job job job >in
	report_is '.memory | [., .processes[] | .growth_bytes > 0 and .growth_bytes <= .peak_bytes]' '[true,true]' --by name
	{ makes 7 0 10 0.25 256 | exits_at 10 && makes 7 11 12 1 4; } | objects app >in
	report_is '.memory.growth_bytes / 1048576 | round' 8
}

@test "inventories give what was there before, who shares it, and who outlives its maker" {
	printf '%s\n' '1 create 2 2048 7' '5 destroy 1' '6 end' | objects maker >events
	printf '%s\n' 'task=7 1 0 maker' 'task=8 1 0 keeper' >details
	printf '%s\n' 'inventory 1000000001 1000000002' 'buffer 1 1048576 0 0 7 8' 'buffer 3 4096 0 0' \
		'inventory 3000000000 3000000001' 'buffer 2 2097152 0 0 7 8' \
		'inventory 4000000000 4000000001' 'buffer 2 2097152 0 0 8' 'gone 1' >buffers
	recording 0:details 10:buffers 1:events >in
	report_is '.memory | [.start_bytes, .peak_bytes, .end_bytes, .no_owner_bytes, .basis]' '[1052672,3149824,2101248,4096,"measured"]'
	report_is '[.memory.processes[] | [.name, (.start_bytes, .peak_bytes, .end_bytes | . / 1048576)]]' '[["maker",1,3,0],["keeper",1,3,2]]'
	report_is '.memory.buffers[0] | [.creator.name, .holders[].name, .age_ns]' '["maker","keeper",5000000000]'
	report_is '[.memory.processes[] | [.name, .start_bytes, .shared_bytes]]' '[["keeper",3145728,3145728]]' --from 2.2 --to 2.8 --process keeper
	report_is '.memory | [.end_bytes, .no_owner_bytes]' '[3149824,1052672]' --to 4
}

@test "an inventory makes up for an end that was lost" {
	printf '%s\n' '1 create 2 2048 7' '2 loss' '6 end' | objects maker >events
	printf '%s\n' 'inventory 1000000001 1000000002' 'inventory 4000000000 4000000001' 'gone 2' >buffers
	recording 10:buffers 1:events >in
	report_is '.memory | [.peak_bytes, .end_bytes, .basis]' '[2097152,0,"inferred"]'

	echo '1 create 2 2048 7' | objects maker >events
	echo 'inventory 1000000001 1000000002 1' >buffers
	recording 10:buffers 1:events >in
	report_is '[.memory.basis, any(.notes[]; test("too busy"))]' '["inferred",true]'
}

@test "an eviction names its victim, its cause and its stall" {
	printf '%s\n' '0 create 1 1024 7' '0 create 2 2048 7' '0 create 3 4 8' '0 create 4 4 7' '1 evict 8' '1.01 unbind 1 8' '1.02 unbind 4 7' \
		'1.03 unbind 2 8' '1.04 bind 3 8' '1.05 unbind 3 8' '2 bind 1 7' | objects game hog >in
	report_is '[.memory.pressure[] | [.name, .kind, .for.name, .buffers, .bytes, .stall_ns, .brought_back]]' '[["game","evict","hog",2,3145728,30000000,1]]'
	contains "$(i915-trace report in | tr -s ' \n' ' ')" 'game (pid 7) had 2 buffers (3.00 MiB) evicted for hog (pid 8), which stalled for 30.0 ms'
}

@test "diff gates on the peak and on growth, and only when asked" {
	{ makes 7 0 1 0.1 1024 && echo 10 end; } | objects app >old
	{ makes 7 0 1 0.1 1024 && makes 7 1 10 0.25 256 && echo 10 end; } | objects app >new
	i915-trace diff old old -l memory_peak=5% -l memory_growth=1MiB
	run -1 i915-trace diff old new -l memory_peak=5%
	contains "$output" 'process app: memory_peak went from ~11.0 MiB to ~20.0 MiB'
	i915-trace diff old new -l memory_peak=10MiB
	i915-trace diff old --max memory_growth=1M
	run -1 i915-trace diff new --max memory_growth=1M --format json
	equal "$(jq -c '[.figures[] | select(.over) | [.name, .unit]]' <<<"$output")" '[["all","bytes"],["app","bytes"]]'
	fails 2 "'4 pages' is not a size" i915-trace diff new --max 'memory_peak=4 pages'

	{ makes 7 0 1 0.1 1024 && echo 5 loss; } | objects app >lossy
	run -1 i915-trace diff lossy --max memory_peak=1G --accept loss
	contains "$output" 'memory_peak is unknown'
}

@test "Perfetto gets each process's curve" {
	printf '%s\n' '0 create 1 1024 7' '1 create 2 1024 7' '2 destroy 1' '3 end' | objects app >in
	equal "$(i915-trace export in --format perfetto -o - | protoc --decode_raw | grep -c 'GPU memory (bytes)')" 1
}

@test "diff has no count of requests for a process whose submits were not captured" {
	{ makes 7 0 1 0.1 1024 && echo 10 end; } | objects app >all
	{ echo '1e9 14 0x7e 0 0' | stream && tail -c +65 all; } >in
	equal "$(i915-trace diff in in -l memory_peak=5% --format json | jq -c '[.figures[] | select(.name == "app" and .new != null).metric]')" \
		'["memory_peak","memory_growth"]'
}
