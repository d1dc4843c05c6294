#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2016,SC2046,SC2154,SC2317

load ../common
load ../machine

teardown() {
	[ -z "${started[*]:-}" ] || kill "${started[@]}" 2>/dev/null || true
	tmux -S "$BATS_TEST_TMPDIR/tmux" kill-server 2>/dev/null || true
}

meteor_lake() {
	card 0 0000:00:02.0
	pmu i915 interrupts=2e-7 $(engines rcs0 bcs0 vcs0 vcs1 vecs0 ccs0) vcs1-busy=0.5 \
		{requested,actual}-frequency-gt0=2e-6 {requested,actual}-frequency-gt1=1e-7 rc6-residency-gt{0,1}
	pmu power energy-gpu=3e-9 energy-pkg=12e-9
}

arc() {
	card 1 0000:03:00.0
	pmu i915_0000_03_00.0 interrupts {requested,actual}-frequency rc6-residency \
		$(engines rcs0 bcs0 vcs{0,1} vecs{0,1} ccs{0..3})
	pmu uncore_imc data_reads=3e-7 data_writes=1e-7
}

@test "frequency is given for each GT, with power from RAPL" {
	meteor_lake
	top_is '[.gts[].actual_mhz / 100, .interrupts_per_s / 100, .gpu_watts, .package_watts | round]' '[20,1,2,3,12]'
	top_is '[.engines[] | select(.busy_percent > 0) | .name, (.busy_percent / 10 | round)]' '["vcs1",5]'
	equal "$(i915-trace top -J -s 200 -n 1 | jq -c '.[0] | [.frequency.actual / 100, .engines.Video.busy / 5 | round]')" '[20,5]'
}

@test "-l, -c and -J have the columns and keys of the 2023 samples" {
	need_shared
	same_columns() {
		equal "$(i915-trace top -s 1 -n 1 "${@:3}" | head -n "$1" | sed 's/ *$//')" \
			"$(head -n "$1" "$shared/data/monitor/$2" | sed 's/ *$//')"
	}
	keys() { jq -c '[paths] | map(select(.[0] != "clients"))'; }

	meteor_lake
	same_columns 2 l-2023-mtl.txt -l
	same_columns 2 l-p-2023-mtl-2gt.txt -l -p
	same_columns 1 c-2023-mtl.csv -c
	same_columns 1 c-p-2023-mtl-2gt.csv -c -p
	equal "$(i915-trace top -s 1 -n 1 -J -p | jq '.[0] | .engines |= { "Render/3D/0" }' | keys)" \
		"$(sed '1d; $s/,$/}}/' "$shared/data/monitor/J-p-2023-mtl-2gt-truncated.txt" | keys)"

	arc
	same_columns 2 l-2023-dg2.txt -l
	same_columns 2 l-p-2023-dg2.txt -l -p
	same_columns 1 c-2023-dg2.csv -c
}

@test "a symlink called intel_gpu_top gives clients as that does, whatever their names" {
	card 0 0000:00:02.0
	client 7 'a "quoted" name' 3 1 'drm-engine-render:	5 ns'
	ln -s "$(command -v i915-trace)" intel_gpu_top
	equal "$(./intel_gpu_top -J -s 1 -n 2 -o - 2>errors | jq -c '.[1].clients')" \
		'{"4294967289":{"name":"a \"quoted\" name","pid":"7","engine-classes":{"Render/3D":{"busy":"0.000000","unit":"%"}}}}'
}

@test "JSON is whole after any signal that can be caught" {
	local signal

	card 0 0000:00:02.0
	for signal in INT TERM HUP QUIT USR1 ALRM PROF RTMIN; do
		rm -f out
		env --default-signal i915-trace top -J -s 20 -o out 2>errors 3>&- &
		started=($!)
		eventually grep -qs period out
		kill -s $signal "${started[0]}"
		kill -s $signal "${started[0]}" || true
		wait "${started[0]}"
		holds 'length > 0' out
	done
}

@test "the first sample spans a full period, and -s 0 is refused" {
	card 0 0000:00:02.0
	top_is '.period_ns >= 200e6' true
	fails 2 '-s takes a whole number from 1' i915-trace top -s 0
}

@test "a refused PMU names the capability and the sysctl, and the rest goes on" {
	(($(cat /proc/sys/kernel/perf_event_paranoid) > 0)) || skip "here anyone may use perf"
	meteor_lake
	put proc/sys/kernel/perf_event_paranoid 2
	put sys/class/drm/card0/gt/gt0/rps_act_freq_mhz 450
	client 7 game 3 1 'drm-engine-render:	5 ns'
	run --separate-stderr setpriv --bounding-set -perfmon,-sys_admin i915-trace top -s 1 -n 1 --format json
	contains "$stderr" 'perf_event_paranoid is 2 and this process lacks CAP_PERFMON'
	equal "$(jq -c '[.gts[0].actual_mhz, .interrupts_per_s, .engines_from, .clients[0].name]' <<<"$output")" \
		'[450,null,"fdinfo","game"]'
}

@test "an integrated GPU that a virtual machine has at another address keeps its PMU" {
	card 0 0000:00:07.0
	pmu i915 rcs0-busy=0.5
	mkdir -p root/sys/bus/pci/drivers/i915/0000:00:07.0
	top_is .engines_from '"pmu"'
	mkdir root/sys/bus/pci/drivers/i915/0000:00:02.0
	top_is '.engines_from == "pmu"' false
}

@test "a GPU with a PMU is preferred to a virtual function without" {
	card 0 0000:00:02.1
	card 1 0000:00:02.0
	ln -s ../../card1/device root/sys/class/drm/card0/device/physfn
	ln -s ../../card0/device root/sys/class/drm/card1/device/virtfn0
	pmu i915 rcs0-busy=0.5
	equal "$(i915-trace top -J -s 200 -n 1 | jq '.[0].engines."Render/3D".busy / 10 | round')" 5
	top_is .device 0 -d sriov:vendor=intel,pf=0,vf=0
	grep -q 'SR-IOV virtual function' errors
}

@test "several GPUs are sampled in one run, and filters choose among them" {
	card 10 0000:03:00.0
	card 2 0000:00:02.0
	card 3 0000:09:00.0 amdgpu
	top_is .device $'2\n10'
	top_is .device 10 -d pci:vendor=8086,device=56A5,card=1
	top_is .device 10 -d pci:slot=0000:03:00.0
	top_is .device 2 -d pci:device=integrated
	top_is .device 2 -d sys:/sys/class/drm/card2
	equal "$(i915-trace top -L | awk '{ print $1, $NF }' | tail -n 1)" 'card10 pci:vendor=8086,device=56A5,card=1'
	fails 1 "cannot have 'colour=red'" i915-trace top -d pci:colour=red
	fails 1 'I915_TRACE_ROOT is set' i915-trace cat
}

@test "compute engines have names of their own" {
	arc
	top_is '[.engines[].name] | [length, (unique | length), .[-1]]' '[10,10,"ccs3"]'
	i915-trace top -J -s 1 -n 1 | holds '.[0].engines | has("Compute")'
}

@test "a client seen twice counts once, and no clients is an empty list" {
	card 0 0000:00:02.0
	top_is .clients '[]'
	equal "$(i915-trace top -J -s 1 -n 1 2>errors | jq -c '.[0].clients')" '{}'
	client 7 logind 3 1 'drm-total-system0:	8 KiB'
	client 9 game 3 1 'drm-total-system0:	8 KiB'
	client 9 game 4 1 'drm-total-system0:	8 KiB'
	client 9 game 5 2 'drm-total-system0:	1 MiB'
	put proc/9/cgroup '1:cpu:/old' '0::/system.slice/docker-abc.scope'
	top_is '[.clients[] | .name, .memory_bytes, .cgroup]' '["game",1056768,"/system.slice/docker-abc.scope"]'
}

@test "a busy counter that passes wall time is flagged, and not clamped" {
	card 0 0000:00:02.0
	pmu i915 rcs0-busy=3 bcs0-busy=0.5
	top_is '[.engines[] | (.busy_percent / 50 | round), .implausible]' '[6,true,1,false]'
	grep -q 'ahead of the clock' errors
	contains "$(i915-trace top -s 100 -n 1 --format text 2>errors | grep rcs0)" '!'
}

@test "a discrete card has power and temperature from hwmon, and throttle reasons" {
	local folder=sys/class/drm/card1

	card 1 0000:03:00.0
	put $folder/device/hwmon/hwmon4/energy1_input 1000000
	put $folder/device/hwmon/hwmon4/temp1_input 55000
	put $folder/gt/gt0/rc6_residency_ms 100
	put $folder/gt/gt0/throttle_reason_status 1
	put $folder/gt/gt0/throttle_reason_pl1 1
	put $folder/gt/gt0/throttle_reason_thermal 0
	equal "$(across sh -c "sleep 0.5; echo 11000000 >root/$folder/device/hwmon/hwmon4/energy1_input" |
		jq -c '[(.gpu_watts * .period_ns / 1e9 | round), .package_watts, .temperature_celsius, .gts[0].throttle_reasons]')" \
		'[10,null,55,["pl1"]]'
}

@test "a PCI domain may begin with a letter" {
	local pdev=b5c6:00:00.0

	card 0 $pdev
	client 7 game 3 1 'drm-engine-render: 5 ns'
	top_is '[.clients[].name]' '["game"]'
}

@test "xe's cycles are divided by total cycles and capacity, and a step back is no use" {
	local pdev=0000:03:00.0

	card 0 $pdev xe
	put sys/class/drm/card0/device/tile0/gt0/freq0/act_freq 2000
	client 7 encoder 3 1 drm-{cycles-vcs:\ 100,total-cycles-vcs:\ 1000,engine-capacity-vcs:\ 2} \
		drm-{cycles-rcs:\ 500,total-cycles-rcs:\ 1000}
	equal "$(across sh -c 'sleep 0.5; sed -i "s/ 1000$/ 2000/; s/ 100$/ 900/; s/ 500$/ 400/" root/proc/7/fdinfo/3' |
		jq -c '[.gts[0].actual_mhz, (.engines[] | .name, (.busy_percent | round)), .clients[0].memory_bytes]')" \
		'[2000,"rcs0",0,"vcs",40,null]'
	grep -q 'has no xe PMU' errors
}

@test "real cards' sysfs trees and xe's fdinfo are understood" {
	need_shared
	tar xzf "$shared/data/monitor/sysfs-cards.tar.gz"
	client 7 app 3 1
	mkdir -p root/sys/class/drm
	mv a380-xe/card0 a380-i915/card1 root/sys/class/drm
	mv cometlake/card0 root/sys/class/drm/card2
	sed 's/0000:03:00.0/0000:08:00.0/' "$shared/data/monitor/fdinfo-xe-2024-dgpu.txt" >root/proc/7/fdinfo/3
	top_is '[.driver, .temperature_celsius, .gpu_watts, (.gts[0].actual_mhz | type), .clients[0].memory_bytes]' \
		'["xe",56,0,"number",24764416]
["i915",55,0,"number",null]
["i915",null,null,"number",null]'
}

@test "a command's status is passed on" {
	card 0 0000:00:02.0
	run i915-trace top -- sh -c 'exit 7'
	equal "$status" 7
	contains "$output" 'card0  0000:00:02.0'
	fails 1 'cannot run nonesuch' i915-trace top -- nonesuch
}

@test "a new client's work counts from its first sample, and columns stay as they began" {
	card 0 0000:00:02.0
	client 7 idle 3 1 'drm-engine-render:	5 ns'
	i915-trace top -s 300 --format json -o out 2>errors 3>&- &
	started=($!)
	i915-trace top -s 50 -c -o csv 2>errors 3>&- &
	started+=($!)
	eventually test -s out -a -s csv
	client 8 new 3 2 'drm-engine-render:	100000000 ns' 'drm-engine-video:	0 ns'
	eventually grep -q new out
	equal "$(grep -m 1 new out | jq '.engines[0].busy_percent > 0')" true
	eventually awk -F, 'NR > 1 && $1 > 0 { seen = 1 } END { exit !seen }' csv
	equal "$(awk -F, '{ print NF }' csv | uniq)" 1
}

@test "a file gets its samples though nobody reads standard output" {
	card 0 0000:00:02.0
	i915-trace top -s 50 -n 3 --format json -o out 2>errors | true
	equal "$(wc -l <out)" 3
}

@test "csv has a row for each figure, and a name is no formula" {
	card 0 0000:00:02.0
	client 7 '=1+1' 3 1 'drm-total-system0:	8 KiB'
	i915-trace top -s 1 -n 2 --format csv 2>errors >out
	equal "$(grep -c '^time_ns,' out) $(awk -F, '{ print NF }' out | uniq)" '1 8'
	grep -q ",0,process_memory_bytes,system0,7,'=1+1,,8192$" out
	grep -q ',0,power_watts,gpu,,,,$' out
}

@test "metrics pass promtool, and Prometheus scrapes them from loopback" {
	local bin address

	bin=$("$top/scripts/fetch" prometheus 2>/dev/null)/usr/bin
	meteor_lake
	arc
	client 7 $'a"\\\e\xff' 3 1 'drm-total-system0:	8 KiB' 'drm-engine-render:	5 ns'
	i915-trace top -s 10 --format prometheus | "$bin/promtool" check metrics

	i915-trace top -s 100 --listen 0 2>log 3>&- &
	started=($!)
	eventually grep -q serving log
	address=$(sed -n 's|.*http://\(127.0.0.1:[0-9]*\)/metrics|\1|p' log)
	fails 1 'Address already in use' i915-trace top --listen "$address"
	equal "$(curl -s --noproxy '*' -o /dev/null -w '%{http_code}' "http://$address/other")" 404

	echo "scrape_configs: [{job_name: gpu, scrape_interval: 1s, static_configs: [{targets: ['$address']}]}]" >config
	"$bin/prometheus" --config.file config --storage.tsdb.path db --web.listen-address 127.0.0.1:0 2>prometheus.log 3>&- &
	started+=($!)
	eventually grep -q 'Listening on.*127.0.0.1:[1-9]' prometheus.log
	address=$(sed -n 's/.*Listening on.*address=\(127.0.0.1:[0-9]*\).*/\1/p' prometheus.log)
	scraped() {
		curl -s --noproxy '*' "http://$address/api/v1/query?query=i915_process_memory_bytes" |
			holds '.data.result[0] | .value[1] == "8192" and .metric.name == "a\"\\\\x1b\ufffd"'
	}
	eventually scraped
}

in_tmux() {
	LC_ALL=C.UTF-8 tmux -f /dev/null -S "$BATS_TEST_TMPDIR/tmux" "$@" 3>&-
}

shows() {
	in_tmux capture-pane -p | LC_ALL=C.UTF-8 grep -qE -- "$1"
}

@test "the screen has bars and a history, takes keys and resizes" {
	meteor_lake
	client 7 $'evil\e[2J' 3 41 'drm-total-system0:	8 KiB' 'drm-engine-render:	5 ns'
	in_tmux new -d -x 100 -y 24 'i915-trace top -s 100'
	eventually shows '^vcs +2[45]\.[0-9] .*\|█+.*\| +▃{3}'
	shows ' 7 evil\\x1b\[2J +0\.0'
	shows 'GT1 .* MHz'
	in_tmux send-keys 1Hms
	eventually shows 'sorted by memory'
	shows '^vcs1 '
	shows '^ +41 +7 evil.*system0 8.00 KiB'
	in_tmux resize-window -x 40 -y 20
	eventually shows '^vcs1 .{22}\|.{10}\|$'
	in_tmux send-keys i
	hidden() { shows NAME && ! shows evil; }
	eventually hidden
	in_tmux send-keys h
	eventually shows 'this help'
}

@test "the screen is ASCII in the C locale, and the terminal is restored on any exit" {
	local signal

	card 0 0000:00:02.0
	pmu i915 rcs0-busy=0.5
	cat >session <<-'END'
		before=$(stty -g)
		echo under the screen
		LC_ALL=C sh -c 'ulimit -c 0; echo $$ >pid; exec i915-trace top -s 50'
		[ "$(stty -g)" = "$before" ] && echo restored
		sleep 99
	END
	for signal in q TERM ABRT; do
		in_tmux new -d -s $signal -x 80 -y 24 'sh session'
		eventually shows '\|#{10}'
		run ! shows '[^ -~]'
		if [ $signal = q ]; then in_tmux send-keys q; else kill -s $signal "$(cat pid)"; fi
		eventually shows restored
		shows 'under the screen'
	done
}

@test "of a card's many sensors, the package's temperature and the energy that counts are shown" {
	local hwmon=sys/class/drm/card0/device/hwmon/hwmon2

	card 0 0000:03:00.0 xe
	put $hwmon/temp10_input 30000
	put $hwmon/temp10_label vram_ch_4
	put $hwmon/temp2_input 61000
	put $hwmon/temp2_label pkg
	put $hwmon/energy1_input 0
	put $hwmon/energy2_input 1000000
	equal "$(across sh -c "sleep 0.5; echo 4000000 >root/$hwmon/energy2_input" |
		jq -c '[.temperature_celsius, (.gpu_watts * .period_ns / 1e9 | round)]')" '[61,3]'
}

@test "the bandwidth of two memory controllers is added" {
	card 0 0000:00:02.0
	pmu i915 interrupts
	pmu uncore_imc_free_running_0 data_read=1e-7 data_write=1e-7
	pmu uncore_imc_free_running_1 data_read=3e-7 data_write=1e-7
	top_is '[.read_mib_per_s, .write_mib_per_s] | map(. / 100 | round)' '[4,2]'
}

@test "a suspended card's sensors are not read" {
	card 0 0000:03:00.0 xe
	put sys/class/drm/card0/device/power/runtime_status suspended
	put sys/class/drm/card0/device/hwmon/hwmon2/temp2_input 61000
	top_is .temperature_celsius null
	put sys/class/drm/card0/device/power/runtime_status active
	top_is .temperature_celsius 61
}

@test "a descriptor that a child only inherited is its parent's" {
	card 0 0000:00:02.0
	client 40 game 3 1 'drm-engine-render:	1 ns'
	client 41 helper 3 1 'drm-engine-render:	1 ns'
	put proc/40/stat '40 (game) S 1 40 40 0 -1 0 0 0 0 0 900 0 0 0 20 0 1 0 10 0 0'
	put proc/41/stat '41 (helper) S 40 40 40 0 -1 0 0 0 0 0 0 0 0 0 20 0 1 0 20 0 0'
	top_is '[.clients[].name]' '["game"]'
}

@test "a kernel with no engine times in fdinfo is said to have none" {
	card 0 0000:00:02.0
	client 40 game 3 1
	top_is '.clients | length' 1
	grep -q 'fdinfo has no engine times' errors
}

@test "a period takes a unit" {
	card 0 0000:00:02.0
	i915-trace top -s 1s -n 1 --format json 2>errors | holds '.period_ns >= 1e9'
}
