# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2207
# Completion for i915-trace. Its commands and their options come from its own --help.

_i915_trace_values() {
	case $1:$2 in
	cat:-f | cat:--format) echo text classic json csv ;;
	report:-f | report:--format) echo text json html classic ;;
	export:-f | export:--format) echo perfetto frames stream oa error-state kernel-log ;;
	diff:-f | diff:--format) echo text json junit html ;;
	diff:--accept) echo cut loss status reset gone fewer ;;
	oa:-f | oa:--format) echo text json csv ;;
	memory:-f | memory:--format) echo text json csv ;;
	memory:--by) echo process name cgroup buffer ;;
	*:--by) echo process thread name cgroup ;;
	top:-f | top:--format) echo text json csv prometheus ;;
	*:--device | cat:-d | doctor:-d | events:-d | memory:-d | oa:-d | record:-d | top:-d) compgen -G '/dev/dri/card*' ;;
	*:--engine) echo rcs bcs vcs vecs ccs rcs0 bcs0 vcs0 vcs1 vecs0 ccs0 ;;
	esac
}

_i915_trace() {
	local word=${COMP_WORDS[COMP_CWORD]} command=("${COMP_WORDS[1]}") choices

	[[ ${command[0]} != oa ]] || command+=("${COMP_WORDS[2]}")
	if [[ " ${COMP_WORDS[*]:1:COMP_CWORD-1} " == *' -- '* ]]; then
		[[ $3 != -- ]] || choices=$(compgen -c -- "$word")
	elif ((COMP_CWORD == 1)); then
		choices=$("$1" --help | sed -n 's/^  \([a-z]*\) .*/\1/p')
	elif ((COMP_CWORD == ${#command[@]})); then
		choices='list record report'
	elif [[ $word == -* ]]; then
		choices="--help $("$1" "${command[@]}" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]+')"
	else
		choices=$(_i915_trace_values "${command[0]}" "$3")
	fi
	COMPREPLY=($(compgen -W "${choices:-}" -- "$word" | sort -u))
}

complete -o default -F _i915_trace i915-trace
