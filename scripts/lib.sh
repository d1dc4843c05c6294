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
