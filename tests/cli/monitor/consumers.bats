#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# What the programs that read intel_gpu_top need of us under its name.
# shellcheck disable=SC2046,SC2154

load ../common
load ../machine

integrated() {
	card 0 0000:00:02.0
	pmu i915 interrupts {requested,actual}-frequency rc6-residency $(engines rcs0 vcs0 vcs1)
}

igt() {
	ln -sf "$(command -v i915-trace)" intel_gpu_top
	./intel_gpu_top "$@" 2>errors
}

@test "the dialect of 1.27 has no brackets, and numbers its engines" {
	integrated
	equal "$(echo "[$(I915_TRACE_IGT=1.27 igt -J -s 10 -n 2)]" | jq -c '.[1].engines | keys')" '["Render/3D/0","Video/0","Video/1"]'
	equal "$(igt -J -s 10 -n 2 | jq -c '.[1].engines | keys')" '["Render/3D","Video"]'
	I915_TRACE_IGT=banana run ! igt -J -n 1
}

@test "the first sample does not wait for a long period" {
	integrated
	ln -s "$(command -v i915-trace)" intel_gpu_top
	timeout 3 ./intel_gpu_top -J -s 600000 2>errors | holds 'length == 1'
}

@test "JSON is ASCII, has no empty line inside, and gives each client's memory" {
	integrated
	client 7 $'caf\xc3\xa9' 3 1 'drm-engine-render:	0 ns' 'drm-total-system0:	4 KiB'
	igt -J -s 10 -n 1 >out
	run ! grep -P '[^\x00-\x7f]' out
	holds '.[0].clients[].memory.system.total == "4096"' out
	rm -r root/proc/7
	equal "$(igt -J -s 10 -n 1 | sed '1,/^{/d; /^}/,$d' | grep -c '^$')" 0
}

@test "a client's 100% is one engine" {
	integrated
	client 7 encoder 3 1 'drm-engine-video:	0 ns' 'drm-engine-capacity-video:	2'
	i915-trace top -J -s 60000 -- sh -c 'sleep 0.5; sed -i "s/\t0 ns/\t400000000 ns/" root/proc/7/fdinfo/3' 2>errors |
		holds '.[0] | (.clients[]["engine-classes"].Video.busy | tonumber) * .period.duration / 100 | round == 400'
}

@test "-l starts with the frequency and has three columns an engine, even with no PMU" {
	card 0 0000:00:02.0
	client 7 game 3 1 'drm-engine-render:	0 ns'
	igt -l -s 10 -n 1 >out
	equal "$(awk 'NR < 3 { print $1 } NR == 2 { print $(NF - 2), $(NF - 1), $NF }' out | xargs)" 'Freq req % se wa'
}

@test "-l has both power columns or neither" {
	card 1 0000:03:00.0
	put sys/class/drm/card1/device/hwmon/hwmon4/energy1_input 1000000
	contains "$(igt -l -s 10 -n 1 | sed -n 2p | xargs)" 'gpu pkg'
}

@test "a filter needs no colon" {
	integrated
	igt -J -s 10 -n 1 -d pci | holds 'length == 1'
	igt -J -s 10 -n 1 -d pci:device=dg2 | holds 'length == 1'
}

@test "the GPU chosen is a physical function, and discrete before integrated" {
	integrated
	card 1 0000:03:00.1 xe
	card 2 0000:03:00.0 xe
	ln -s ../../card2/device root/sys/class/drm/card1/device/physfn
	put sys/class/drm/card2/device/tile0/gt0/freq0/act_freq 1700
	igt -J -s 10 -n 1 | holds '.[0].frequency.actual == 1700'
}
