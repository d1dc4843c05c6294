#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2154
# What "memory" and "top" can say without the module, and the names that they give to cgroups.

load ../common
load ../machine

memory_is() {
	equal "$(i915-trace memory --format json "${@:3}" | jq -c "def mib: if . then . / 1048576 else . end; $1")" "$2"
}

# handles PID NAME ID TOTAL_MIB SHARED_MIB
handles() {
	client "$1" "$2" 3 "$3" "drm-total-system0:	$4 MiB" "drm-shared-system0:	$5 MiB" "drm-resident-system0:	$4 MiB" 'drm-engine-render:	0 ns'
}

@test "a buffer that only a descriptor holds is added to those with handles" {
	card 0 0000:00:02.0
	handles 10 keeper 1 36 36
	for n in 4 5 6; do dma_buf 10 keeper $n $n 12 1; done
	dma_buf 11 camera 4 9 100 1 videobuf2
	memory_is '[(.total_bytes | mib), .basis, .source, (.processes[] | .name, (.bytes | mib))]' '[72,"measured","fdinfo","keeper",72]'
	top_is '[.clients[] | [.name, .memory_bytes]]' '[["keeper",75497472]]'
	contains "$(i915-trace memory)" '36.0 MiB in system, 36.0 MiB in dma-buf'
	fails 1 'only the module can list single buffers' i915-trace memory --by buffer
}

@test "what two processes hold is counted once, or else marked" {
	card 0 0000:00:02.0
	handles 10 parent 1 8 0 && handles 11 child 1 8 0 && handles 1 systemd 1 8 0
	dma_buf 10 parent 4 4 2 3 && dma_buf 10 parent 5 4 2 3 && dma_buf 12 viewer 4 4 2 3
	memory_is '[(.total_bytes | mib), .basis, (.processes[] | [.name, (.bytes, .shared_bytes | mib), .shared_with[].name])]' \
		'[10,"measured",["parent",10,10,"child","viewer"],["child",8,8,"parent"],["viewer",2,2,"parent"]]'

	handles 13 game 2 16 4 && handles 14 compositor 3 4 4 && dma_buf 13 game 4 5 4 4
	memory_is '[.basis, (.processes[0] | .name, (.bytes | mib), .basis)]' '["inferred","game",16,"inferred"]'
	dma_buf 15 mapper 4 6 100 2
	memory_is '.total_bytes | mib > 100' true
}

@test "a kernel whose fdinfo has no memory gives unknown" {
	card 0 0000:00:02.0
	client 10 game 3 1 'drm-engine-render:	0 ns'
	memory_is '[.total_bytes, .processes[].bytes, any(.notes[]; test("no memory figures"))]' '[null,null,true]'
}

@test "names stay text in each format" {
	card 0 0000:00:02.0
	handles 10 $'=a,"b\e[2J' 1 8 0
	memory_is '.processes[0].name' '"=a,\"b\u001b[2J"'
	contains "$(i915-trace memory)" '=a,\"b\x1b[2J (pid 10)'
	equal "$(i915-trace memory -f csv 2>/dev/null | sed 1d)" "10,\"'=a,\"\"b\\x1b[2J\",,,1,8388608,measured,0,8388608,0,"
}

@test "a cgroup is shown as its container or its unit" {
	local id pid=10 path

	id=$(printf '%063d' 0)
	card 0 0000:00:02.0
	put "var/lib/docker/containers/${id}a/config.v2.json" '{"Config":{"Name":"no"},"Name":"/jellyfin"}'
	put var/lib/containers/storage/overlay-containers/containers.json "[{\"id\":\"x\"},{\"id\":\"${id}b\",\"names\":[\"frigate\"]}]"
	put "var/log/containers/plex-0_media_pms-main-${id}c.log" ''
	for path in "/system.slice/docker-${id}a.scope" "/machine.slice/libpod-${id}b.scope/container" "/kubepods.slice/cri-containerd-${id}c.scope" \
		"/docker/${id}d" /lxc.payload.box/system.slice/cron.service '/user.slice/user@1000.service/app.slice/app-my\x2dgame.scope' /system.slice/a.service/b /; do
		handles $pid job $pid $((30 - pid)) 0
		put "proc/$((pid++))/cgroup" "0::$path"
	done
	memory_is '[.processes[].name]' '["jellyfin","frigate","media/plex-0/pms-main","docker 000000000000","box","app-my-game.scope","a.service/b","/"]' --by cgroup
	memory_is '[.processes[] | [.pid, .name, .members, .cgroup, (.bytes | mib)]]' '[[null,"job",8,null,132]]' --by name
	top_is '[.clients[] | [.pid, .name, .members, .memory_bytes / 1048576]]' '[[null,"job",8,132]]' --by name
	contains "$(i915-trace top -n 1 -s 10 --by cgroup 2>/dev/null)" ' jellyfin'
	fails 2 'cannot be combined with --by' i915-trace top -J --by name
}

@test "Prometheus gets counters for a bounded number of names" {
	card 0 0000:00:02.0
	for pid in $(seq 10 79); do client "$pid" "job$pid" 3 "$pid" 'drm-engine-render:	0 ns'; done
	printf '%s\n' '#!/bin/sh' "sed -i 's/0 ns/2000000 ns/' root/proc/*/fdinfo/3; sleep 0.5" >work && chmod +x work
	i915-trace top -s 60000 --format prometheus -- ./work >metrics 2>/dev/null
	equal "$(grep -c '^i915_group_busy_seconds_total' metrics)" 65
	equal "$(awk '/^i915_group_busy_seconds_total.*others/ { printf "%.3f", $2 }' metrics)" 0.012
	run ! grep -q 'resets_total' metrics

	rm -r root/proc/[1-7]?
	handles 10 $'a\xff' 1 1 0 && handles 11 $'a\xfe' 2 1 0
	equal "$(i915-trace top -s 10 --by name --format prometheus 2>/dev/null | grep -v '^#' | cut -d'}' -f1 | sort | uniq -d)" ''
}
