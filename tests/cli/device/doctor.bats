#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2154

load ../common
load ../machine

# The BTF of a real kernel, its DRM and its drivers.
setup_file() {
	local kernel

	kernel=$("$BATS_TEST_DIRNAME/../../../scripts/fetch" 6.12)
	cd "$BATS_FILE_TMPDIR" || return
	for module in i915/i915 xe/xe scheduler/gpu-sched ttm/ttm drm drm_kms_helper; do
		xz -dc "$kernel"/lib/modules/*/kernel/drivers/gpu/drm/$module.ko.xz >module.ko
		objcopy --dump-section .BTF="${module#*/}" module.ko /dev/null
	done
	objcopy --dump-section .BTF=vmlinux "$kernel/headers/vmlinux" /dev/null
}

# changed EDIT...: as btf-edit takes them.
changed() {
	healthy
	"$top/build/selftests/btf-edit" "$BATS_FILE_TMPDIR"/{vmlinux,i915} "$@" >root/sys/kernel/btf/i915
}

healthy() {
	card 0 0000:00:02.0 "${1:-i915}"
	put sys/bus/event_source/devices/i915/type 1
	put sys/bus/event_source/devices/kprobe/type 2
	put proc/sys/kernel/osrelease 6.1.0-test
	put proc/self/status 'Name:	x' 'Uid:	0	0	0	0' 'CapEff:	000001ffffffffff'
	put proc/mounts 'debugfs /sys/kernel/debug debugfs rw 0 0' 'tracefs /sys/kernel/tracing tracefs rw 0 0'
	put proc/sys/kernel/perf_event_paranoid 3
	put proc/sys/dev/i915/perf_stream_paranoid 1
	put sys/kernel/security/lockdown '[none] integrity confidentiality'
	for file in sys/module/i915/initstate sys/module/i915_trace/initstate dev/dri/card0; do
		put $file ''
	done
	mkdir -p root/sys/kernel/btf
	cp "$BATS_FILE_TMPDIR"/{vmlinux,i915,drm,drm_kms_helper} root/sys/kernel/btf
}

# says STATUS TEXT...
says() {
	run "-$1" i915-trace doctor
	output=$(tr -s ' ' <<<"$output")
	for text in "${@:2}"; do
		contains "$output" "$text"
	done
}

@test "a healthy machine needs no fix" {
	healthy
	says 0
	equal "$(sed '1,/^$/d' <<<"$output")" $'record, cat will work\nevents, load will work\ntop will work\noa record will work\nwhatever reads a file will work'
}

@test "xe is checked against its own table, and has its own setting" {
	healthy xe
	rm -r root/sys/module/i915 root/proc/sys/dev/i915 root/sys/kernel/btf/i915
	put sys/module/xe/initstate ''
	put proc/sys/dev/xe/observation_paranoid 1
	cp "$BATS_FILE_TMPDIR"/{xe,ttm} root/sys/kernel/btf
	cp "$BATS_FILE_TMPDIR"/gpu-sched root/sys/kernel/btf/gpu_sched
	says 0 'driver xe' 'observation_paranoid 1' $'record, cat will work\n' $'oa record will work\n'
	"$top/build/selftests/btf-edit" "$BATS_FILE_TMPDIR"/{vmlinux,xe} -xe_sched_job_push >root/sys/kernel/btf/xe
	says 0 'record, cat will work, without' "This kernel's xe differs"
}

@test "an ordinary user is told of sudo and of each setting" {
	healthy
	put proc/self/status 'Name:	x' 'Uid:	1000	1000	1000	1000' 'CapEff:	0000000000000000'
	says 1 'record, cat will not work' "top will work, without the GPU's own counters" 'oa record will not work' \
		'sysctl kernel.perf_event_paranoid=0' 'sysctl dev.i915.perf_stream_paranoid=0' '3, which keeps out this user'
	put proc/self/status 'Name:	x' 'Uid:	1000	1000	1000	1000' 'CapEff:	0000004000000000'
	says 1 '3, which keeps out this user' 'oa record will work'
	put proc/sys/kernel/perf_event_paranoid 2
	says 1 '2, which allows this user'
	put proc/self/status 'Name:	x' 'Uid:	1000	1000	1000	1000' 'CapEff:	0000000000000000'
	put proc/sys/kernel/perf_event_paranoid 0
	put proc/sys/dev/i915/perf_stream_paranoid 0
	says 1 "top will work, without other users' processes" 'oa record will work'
}

@test "with no module and no headers, tracefs stands in" {
	healthy
	rm -r root/sys/module/i915_trace
	says 1 'record, cat will work, without object_change_domain' 'apt install linux-headers-6.1.0-test' 'make install-module'
	rm -r root/sys/bus/event_source/devices/kprobe
	says 1 'record, cat will work, without busy and run times'
	put proc/mounts 'proc /proc proc rw 0 0'
	says 1 'record, cat will not work' 'mount -t debugfs' 'mount -t tracefs'
}

@test "lockdown closes the module, and then tracefs" {
	healthy
	put sys/kernel/security/lockdown 'none [integrity] confidentiality'
	says 1 'record, cat will work, without object_change_domain, object_get_fence, flush, prompt_completion (from tracefs)' \
		'events, load will not work' 'no need to turn Secure Boot off'
	put sys/kernel/security/lockdown 'none integrity [confidentiality]'
	says 1 'record, cat will not work' 'top will work' 'top still gives' 'lockdown=integrity'
}

@test "without BTF there are no engines" {
	healthy
	rm root/sys/kernel/btf/i915
	says 0 'without engines' CONFIG_DEBUG_INFO_BTF_MODULES
}

@test "a function with another signature, or none, costs its event alone" {
	changed __i915_request_reset=gen8_emit_flush_rcs -submit_notify
	says 0 'record, cat will work, without ready, reset' 'Update i915-trace' 'ready submit_notify is not in this kernel' \
		'reset __i915_request_reset is "s32 (struct i915_request *, u32)" in this kernel, not "void (struct i915_request *, bool)"'
}

@test "a member of another type costs what needs it, even if its size is the same" {
	changed i915_vma.obj=vm
	says 0 'without object_bind, object_change_domain, object_get_fence, object_unbind' \
		'i915_vma.obj is "struct i915_address_space *" in this kernel'
	changed intel_engine_cs.uabi_class=class
	says 0 'will work, without engines, and so busy and run times' 'uabi_class is "u8" in this kernel, not "u16"'
}

@test "a request that no longer begins with its fence costs the events that are given one" {
	changed i915_request.fence=submit
	says 0 'without engines, and so busy and run times, object_change_domain, submit, flush, retire, wait_begin, wait_end, ready, handover, preempt, reset' \
		'[not beginning with dma_fence]'
}

@test "BTF that cannot be read is not taken for sound" {
	healthy
	truncate -s 1000 root/sys/kernel/btf/i915
	says 0 '-- BTF present, but it cannot be read' 'without engines'
}

@test "a GPU with no driver and no GPU each get their own advice" {
	healthy
	rm -r root/sys/class
	says 1 'no Intel GPU' 'make demo'
	put sys/bus/pci/devices/0000:00:02.0/vendor 0x8086
	put sys/bus/pci/devices/0000:00:02.0/class 0x030000
	says 1 'The driver has not taken it'
	rm -r root/sys/module/i915
	put sys/kernel/btf/vmlinux ''
	says 1 'modprobe i915' 'BTF unknown until i915 is loaded'
}
