#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2154,SC2046
# The page, in Chromium.

load ../common
load ../browser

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

# in_canvas LABEL MICROSECONDS [LANE]: an expression for the middle of a lane at that time.
in_canvas() {
	echo "(row => [xOf($2 * 1000), row.top + (${3:-0} + 0.5) * row.laneHeight])(view.rows.find(row => row.label === '$1'))"
}

place() {
	evaluate "(([x, y], box) => [box.x + x, box.y + y].map(Math.round))($(in_canvas "$@"), view.canvas.getBoundingClientRect())" | jq '.[]'
}

# The different colours in a short run of pixels there.
colours() {
	evaluate "[...new Set(new Uint32Array(pen.getImageData(...$(in_canvas "$@"), 12, 1).data.buffer))].sort()"
}

text_of() {
	evaluate "document.querySelector('$1').innerText" | jq -r . | xargs -d '\n'
}

@test "the page has the summary, a histogram and a row for each thing, and loads nothing" {
	open_page "$data/recording-v1.rec"
	contains "$(text_of '#about')" 'SIMULATED GPU'
	contains "$(text_of '#tiles')" '12 requests'
	contains "$(text_of '#summary')" 'render_pass'
	contains "$(text_of figcaption)" 'rcs0: 12 requests'
	equal "$(evaluate 'view.rows.map(row => row.label.replace(/ \(pid.*/, "")).slice(0, 5)')" '["rcs0","rcs0 requests","spans of game","waits of game","gt0.actual_mhz"]'
	equal "$(evaluate 'performance.getEntriesByType("resource").length')" 0
}

@test "a click gives a request's phases, or a wait's explanation" {
	two_requests
	open_page in
	pointer $(place 'rcs0 requests' 700 1)
	equal "$(text_of '#details')" 'request 2:2 on rcs0, from (pid 7) at 0.000100 sdependencies 100 µsqueued ~300 µsrunning ~400 µslatency 800 µs'
	pointer $(place 'waits of (pid 7)' 700)
	contains "$(text_of '#details')" 'waited 700 us for request 2:2'
}

@test "the wheel zooms round the pointer, and a drag pans" {
	two_requests
	open_page in
	read -r x y < <(place rcs0 400 | xargs)
	wheel "$x" "$y" -400
	equal "$(evaluate '[view.to - view.from < 5e5, view.from > 0]')" '[true,true]'
	(($(place rcs0 400 | head -n 1) - x <= 4 && $(place rcs0 400 | head -n 1) - x >= -4))
	x=$(place rcs0 400 | head -n 1)
	pointer "$x" "$y" $((x - 100))
	equal "$(place rcs0 400 | head -n 1)" $((x - 100))
	click '#zoom-all'
	equal "$(evaluate '[view.from, view.to]')" '[0,1000000]'
}

@test "colour follows the process or the context, and a phase can be switched off" {
	two_requests
	open_page in
	equal "$(colours rcs0 400 | jq length)" "$(colours rcs0 800 | jq length)"
	[ "$(jq -n "$(colours rcs0 400) - $(colours rcs0 800) | length")" = 0 ]
	click '#colour option:last-child'
	[ "$(colours rcs0 400)" != "$(colours rcs0 800)" ]

	[ "$(colours 'rcs0 requests' 350 1)" != '[0]' ]
	click 'input[name=queued]'
	equal "$(colours 'rcs0 requests' 350 1)" '[0]'
	[ "$(colours 'rcs0 requests' 750 1)" != '[0]' ]
}

@test "inferred time is hatched, and measured time is not" {
	two_requests
	open_page in
	(($(colours rcs0 350 | jq length) > 1))
	printf '%s\n' '0 add 0:0 1 2' '0 in 0:0 1 2' '1000 out 0:0 1 2' | ftrace >in
	open_page in
	equal "$(colours rcs0 550 | jq length)" 1
}

@test "names stay text" {
	local name='</script><img src=x>'

	stream >in <<-END
		name 5 $name
		1000 7 1<<32|2 64 5
		9000 9 1<<32|2 64 5
	END
	open_page in
	contains "$(text_of '#summary')" "$name (pid 5)"
	printf '%016d +0: intel_%s_stall: x : <!--<script>%s\n' 1000000000 begin '' 1000001000 end "$name" >in
	open_page in
	pointer $(place spans 0.5)
	contains "$(text_of '#details')" "<!--<script>$name"
	equal "$(evaluate 'document.images.length')" 0
}

@test "100,000 requests take no more drawing than there are pixels" {
	awk 'BEGIN { for (i = 1; i <= 100000; i++) { own = i % 2 * 2 " " i % 4 + 1 " " i
		print 100 * i, "submit", own; print 100 * i + 5, "handover", own; print 100 * i + 80, "complete", own } }' | requests >in
	open_page in
	contains "$(text_of '#tiles')" '100,000 requests'
	boxes=$(evaluate '(boxes => { pen.fillRect = () => boxes++; paint(); delete pen.fillRect; return boxes; })(0)')
	((boxes > 1000 && boxes < 20000))
	evaluate 'setRange(9999.5e6, 10000.5e6)' >/dev/null
	pointer $(place rcs0 10000040)
	contains "$(text_of '#details')" 'request 1:100000 on rcs0'
}

@test "what was under way at --from is drawn" {
	two_requests
	open_page in --from 600us
	equal "$(evaluate '[model.items.request.length, model.items.wait.length, view.from]')" '[1,1,600000]'
}

@test "every shared capture makes a page with no errors" {
	need_shared
	for file in "$shared"/data/hardware/tracecmd-* "$shared"/data/simulated/{linux-6.12-*.{dat,perf-script.txt},mesa-*}; do
		open_page "$file"
		(($(evaluate view.rows.length) > 0))
	done
}
