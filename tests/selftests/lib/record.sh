# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2034,SC2154
# Both write the file "rec", and leave what the recorder says in "messages".

# Starts a recorder in the background, as $recorder, and waits until it is recording.
start() {
	: >messages
	i915-trace record -d "$card" -o rec "$@" 2>messages &
	recorder=$!
	eventually grep -qE '(recording|keeping the last .* of) card' messages
}

record() {
	i915-trace record -d "$card" -o rec "$@" 2>messages
}
