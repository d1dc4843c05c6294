# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# A made-up machine under $I915_TRACE_ROOT. Its PMU events are really the host's
# cpu-clock, which counts a billion a second, so an event's scale sets its reading.

# put PATH LINE...
put() {
	export I915_TRACE_ROOT=$PWD/root
	mkdir -p "$(dirname "root/$1")"
	printf '%s\n' "${@:2}" >"root/$1.new" && mv "root/$1.new" "root/$1"
}

# card NUMBER ADDRESS [DRIVER]
card() {
	put "sys/class/drm/card$1/device/uevent" "DRIVER=${3:-i915}" PCI_ID=8086:56A5 "PCI_SLOT_NAME=$2"
	mkdir -p root/proc
}

# pmu NAME EVENT[=SCALE]...: with no scale, an event stays at 0.
pmu() {
	local folder=sys/bus/event_source/devices/$1 event

	[ "$(id -u)" = 0 ] || skip "counting on a whole CPU needs root"
	put "$folder/type" 1
	put "$folder/format/event" config:0-7
	for event in "${@:2}"; do
		put "$folder/events/${event%=*}" "event=$([[ $event == *=* ]] && echo 0 || echo 9)"
		[[ $event != *=* ]] || put "$folder/events/${event%=*}.scale" "${event#*=}"
	done
}

# engines NAME...: the events of each, idle.
engines() {
	printf '%s\n' "$@" | sed 's/.*/&-busy &-sema &-wait/'
}

# client PID NAME FD ID LINE...: on the GPU at $pdev, by default the integrated one.
client() {
	put "proc/$1/comm" "$2"
	put "proc/$1/fdinfo/$3" 'pos:	0' "drm-client-id:	$4" "drm-pdev:	${pdev:-0000:00:02.0}" "${@:5}"
	mkdir -p "root/proc/$1/fd"
	ln -sfn /dev/dri/renderD128 "root/proc/$1/fd/$3"
}

# dma_buf PID NAME FD INODE MIB REFERENCES [EXPORTER]
dma_buf() {
	put "proc/$1/comm" "$2"
	put "proc/$1/fdinfo/$3" 'pos:	0' "ino:	$4" "size:	$(($5 << 20))" "count:	$6" "exp_name:	${7:-i915}"
	mkdir -p "root/proc/$1/fd"
	ln -sfn /dmabuf: "root/proc/$1/fd/$3"
}

# top_is FILTER EXPECTED [OPTION]...: on one sample of each GPU.
top_is() {
	equal "$(i915-trace top -s 200 -n 1 --format json "${@:3}" 2>errors | jq -c "$1")" "$2"
}

# Runs a command as top's own, which puts it between two samples.
across() {
	i915-trace top -s 60000 --format json -- "$@" 2>errors
}
