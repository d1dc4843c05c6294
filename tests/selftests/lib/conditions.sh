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

# holds FILTER [FILE]: jq's filter gives true, and nothing else. "jq -e" would pass an empty input.
holds() {
	local result

	result=$(jq -c "$@") || return
	[ "$result" = true ] || { echo "'$1' gives '$result'" && return 1; }
}
