# SPDX-License-Identifier: MIT
# shellcheck shell=bash disable=SC2154
# Places on the page's timeline, and small captures to show there.

# Two contexts of one process, the second waiting behind the first.
two_requests() {
	requests >in <<-END
		0 submit 0 1 2 7
		0 ready 0 1 2 7
		0 handover 0 1 2 7
		100 submit 0 2 2 7
		200 ready 0 2 2 7
		200 handover 0 2 2 7
		300 wait_begin 0 2 2 7
		500 complete 0 1 2 7
		900 complete 0 2 2 7
		1000 wait_end 0 2 2 7
	END
}

# at LABEL MICROSECONDS [LANE]: an expression for the pane, and the middle of a lane of it at that time.
at() {
	echo "page.panes.flatMap(pane => pane.lines.filter(line => line.entry.label === '$1' && line.entry.lanes).map(line => [pane,
		($2 * 1000 - page.state.from) / (page.state.to - page.state.from) * pane.width, pane.topOf(line, ${3:-0} + 0.5)]))[0]"
}

# The same place in the window, as X Y.
place() {
	evaluate "(([pane, x, y]) => [pane.canvas.getBoundingClientRect().x + x, pane.canvas.getBoundingClientRect().y + y].map(Math.round))($(at "$@"))" | jq '.[]'
}

# The different colours in a short run of pixels there.
colours() {
	evaluate "(([pane, x, y]) => [...new Set(new Uint32Array(pane.pen.getImageData(x, y, 12, 1).data.buffer))].sort())($(at "$@"))"
}

rows() {
	evaluate 'page.panes.flatMap(pane => pane.lines.flatMap(line => line.entry.lanes ? line.entry.label : []))' | jq -r 'join(", ")'
}

view() {
	evaluate '[page.state.from, page.state.to].map(Math.round)'
}

# choose MENU TEXT
choose() {
	click "$1 option[value='$(evaluate "[...document.querySelector('$1').options].find(option => option.text === '$2').value" | jq -r .)']"
}
