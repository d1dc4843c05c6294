# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Shared by the scripts in this folder.

top=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
cache=${I915_TRACE_CACHE:-${XDG_CACHE_HOME:-${HOME:-$top/build}/.cache}/i915-trace}
export top cache

# Debian leaves these off an ordinary user's path.
PATH=$PATH:/usr/sbin:/sbin

say() {
	echo "${0##*/}: $*" >&2
}

die() {
	say "$@"
	exit 1
}

as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	elif command -v sudo >/dev/null; then
		sudo "$@"
	else
		die "this needs root, and sudo is not installed. As root, run: $*"
	fi
}

update_package_lists() {
	as_root apt-get update -qq >&2
}

# A guest keeps to the CPU that it starts on, so two must not start on the same. xargs sets $SLOT.
on_own_cpu() {
	local cpus

	read -ra cpus < <(perl -ne 'print join(" ", map { /(\d+)-(\d+)/ ? $1 .. $2 : $_ } split /,/, $1), "\n"
		if /^Cpus_allowed_list:\s*(\S+)/' /proc/self/status)
	taskset --cpu-list "${cpus[SLOT % ${#cpus[@]}]}" "$@"
}
