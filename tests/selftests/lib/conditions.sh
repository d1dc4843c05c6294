# SPDX-License-Identifier: MIT
# shellcheck shell=bash

# Runs a command until it succeeds.
eventually() {
	local deadline=$((SECONDS + 60))

	until "$@"; do
		((SECONDS < deadline)) || { echo "never true: $*" && return 1; }
		sleep 0.1
	done
}
