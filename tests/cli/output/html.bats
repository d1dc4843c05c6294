#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2154,SC2046,SC2016
# Working in the page, in Chromium.

load ../common
load ../browser
load ../page

@test "the page has the summary, a histogram and a row for each thing, and loads nothing" {
	open_page "$data/recording-v1.rec"
	contains "$(text_of '#about')" 'SIMULATED GPU'
	contains "$(text_of '#tiles')" '12 requests'
	contains "$(text_of '#summary')" 'render_pass'
	contains "$(text_of figcaption)" 'rcs0: 12 requests'
	contains "$(rows | sed 's/ (pid [0-9]*)//g')" 'rcs0 running, rcs0 requests, waits of game, spans of game'
	equal "$(evaluate 'performance.getEntriesByType("resource").length')" 0
}

@test "one click from the first screen shows the worst hitch, its chain and who is at fault" {
	scene 100 30:gpu=30000 45:rival=55000
	open_page in
	click .finding
	contains "$(text_of '#details')" "$(i915-trace report in --format json | jq -r '.hitches[0].explanation')"
	contains "$(text_of '#details')" 'at fault: (pid 103)'
	equal "$(evaluate '[...new Set(page.chain.items.map(item => item.track.kind))].sort()')" '["frame","request","run","screen"]'
	equal "$(evaluate 'document.querySelectorAll("#arrows g path").length')" 3
	equal "$(view | jq '.[0] < 45 * 16e6 and .[1] > 48 * 16e6 and .[1] - .[0] < 200e6')" true
}

@test "a slow wait's link selects and describes it, and what is not in its chain dims" {
	requests >in <<-END
		0 submit 0 1 2 7
		0 handover 0 1 2 7
		0 submit 2 3 2 8
		0 handover 2 3 2 8
		100 wait_begin 0 1 2 7
		50000 complete 0 1 2 7
		50000 complete 2 3 2 8
		50100 wait_end 0 1 2 7
	END
	open_page in
	pointer $(place 'vcs0 running' 9000)
	contains "$(text_of '#details')" 'request 3:2 on vcs0'
	bright=$(colours 'vcs0 running' 30000)
	click '#summary td .link'
	contains "$(text_of '#details')" 'waited 50.0 ms for request 1:2'
	[ "$(colours 'vcs0 running' 30000)" != "$bright" ]
	click '#details .link'
	contains "$(text_of '#details')" 'Awaited by: a wait of (pid 7)'
}

@test "a hover sums up, and a click gives a request's figures or a wait's explanation" {
	two_requests
	open_page in
	hover $(place 'rcs0 running' 300)
	contains "$(text_of '#hover')" 'request 1:2 on rcs0'
	pointer $(place 'rcs0 requests' 700 1)
	contains "$(text_of '#details')" 'request 2:2 on rcs0, from (pid 7) at 0.000100 s queue ~400 us dependencies 100 us run ~400 us latency 800 us'
	pointer $(place 'waits of (pid 7)' 700)
	contains "$(text_of '#details')" 'waited 700 us for request 2:2'
}

@test "the wheel scrolls the page; with Ctrl it zooms round the pointer, and Shift and a drag pan" {
	two_requests
	open_page in
	read -r x y < <(place 'rcs0 running' 400 | xargs)
	HELD=$CONTROL wheel "$x" "$y" -400
	equal "$(view | jq '.[1] - .[0] < 5e5 and .[0] > 0')" true
	(($(place 'rcs0 running' 400 | head -n 1) - x <= 4 && $(place 'rcs0 running' 400 | head -n 1) - x >= -4))
	x=$(place 'rcs0 running' 400 | head -n 1)
	HELD=$SHIFT pointer "$x" "$y" $((x - 100))
	equal "$(place 'rcs0 running' 400 | head -n 1)" $((x - 100))
	click '#zoom-all'
	wheel "$x" "$y" 100
	has_scrolled() { (($(evaluate 'Math.round(scrollY)') > 0)); }
	eventually has_scrolled
	equal "$(view)" '[0,1000000]'
}

@test "the keyboard alone selects anything and zooms, while a menu has the focus too" {
	two_requests
	open_page in
	press "/$TAB$TAB$TAB$TAB"
	equal "$(evaluate document.activeElement.id)" '"engine"'
	press +
	equal "$(view)" '[250000,750000]'
	press -
	equal "$(view)" '[0,1000000]'
	press ..
	contains "$(text_of '#details')" 'request 2:2'
	press "$TAB$TAB$TAB$TAB$DOWN$DOWN$DOWN"
	contains "$(text_of '#details')" 'waited 700 us'
	press '[m'
	contains "$(text_of '#range')" '800 us, from 0.000100 s'
	press "$ESCAPE?"
	equal "$(evaluate '[page.state.selected, page.state.range]')" '[null,null]'
	contains "$(text_of '#help[open]')" 'Zoom to the selection'
}

@test "the view and the selection are in the address, for a link, a reload and Back" {
	two_requests
	open_page in
	pointer $(place 'rcs0 running' 300)
	pointer $(place 'waits of (pid 7)' 700)
	press w
	has_view() { [[ $(evaluate location.hash) == *view=250000_750000* ]]; }
	eventually has_view
	webdriver /refresh '{}'
	equal "$(view)" '[250000,750000]'
	contains "$(text_of '#details')" 'waited 700 us'
	webdriver /back '{}'
	equal "$(view)" '[0,1000000]'
	contains "$(text_of '#details')" 'request 1:2'
	visit 'page.html#view=9_1&selected=wait_99&range=x&colour=y&who=z'
	equal "$(evaluate '[page.state.from, page.state.selected, page.state.range]')" '[0,null,null]'
}

@test "a filter, a search, a table's row and a histogram's bar lead to the timeline" {
	scene 20 5:rival=9000 15:rival=7000
	open_page in
	choose '#who' '(pid 103)'
	equal "$(rows)" 'screen crtc0, rcs0 running, rcs0 requests'
	click '#requests summary'
	equal "$(evaluate 'document.querySelectorAll("#requests tbody tr").length')" 2
	click '#requests th:last-child .link'
	click '#requests tbody tr'
	contains "$(text_of '#details')" 'latency 9.00 ms'
	click '#histograms rect'
	contains "$(text_of '#details')" 'latency 7.00 ms'

	choose '#who' '(pid 101)'
	click '#frames summary'
	click '#frames tbody tr:nth-child(6)'
	equal "$(evaluate '[page.state.selected.track.kind, page.state.who]' | jq -c '[.[0], .[1] != ""]')" '["frame",true]'

	choose '#who' 'All processes'
	click '#timeline .group'
	press "/pid 103$ENTER$ENTER"
	equal "$(text_of '#matches')" '2 of 2'
	contains "$(text_of '#details')" 'latency 7.00 ms'
	press "${ESCAPE}b"
	contains "$(text_of '#details')" 'latency 9.00 ms'
}

@test "rows fold and pin, and hidden lanes can be shown and clicked" {
	for ctx in {1..30}; do echo "$ctx submit 0 $ctx 2 7"; done >lines
	for ctx in {1..30}; do echo "$((1000 + ctx)) complete 0 $ctx 2 7"; done >>lines
	requests <lines >in
	open_page in
	equal "$(text_of '[id^=expand-request]')" +26
	click '[id^=expand-request]'
	pointer $(place 'rcs0 requests' 500 19)
	contains "$(text_of '#details')" 'request 20:2'
	(($(place 'rcs0 requests' 500 1 | tail -n 1) - $(place 'rcs0 requests' 500 | tail -n 1) >= 12))
	click '[id^=pin-request]'
	click '[id^=fold-engine]'
	equal "$(rows)" 'rcs0 requests'
	visit 'page.html#expanded=request-1&selected=request_29'
	evaluate 'document.querySelector("#rows").style.maxHeight = "100px", dispatchEvent(new Event("resize")), dispatchEvent(new Event("popstate"))'
	(($(evaluate 'Math.round(page.panes[1].root.scrollTop)') > 200))
}

@test "the menu of counters says which are on" {
	open_page "$data/recording-v1.rec"
	click '#counters summary'
	ticked() { evaluate '[...document.querySelectorAll("#counters :checked")].map(box => box.parentNode.innerText.trim())' | jq -r 'join(", ")'; }
	before=$(ticked)
	[[ -n $before && $(rows) == *", $before" ]]
	click '#counters input:not(:checked)'
	[[ $(ticked) != "$before" && $(rows) == *", $(ticked)" ]]
}

@test "a reset's line and a loss's look different, and each gives its details" {
	requests >in <<-END
		0 submit 0 1 2 7
		0 handover 0 1 2 7
		300 reset 0 1 2 7
		700 loss 5
		1000 complete 0 1 2 7
	END
	open_page in
	pointer $(place 'rcs0 requests' 300)
	contains "$(text_of '#details')" reset
	[[ $(text_of '#details') != *latency* ]]
	pointer $(place 'rcs0 requests' 700)
	contains "$(text_of '#details')" 'Lost here: 5 events'
	equal "$(evaluate 'new Set([...document.querySelectorAll("#legend canvas")].slice(-2).map(sample => sample.toDataURL())).size')" 2
	equal "$(evaluate '[...document.querySelectorAll(".finding b")].map(kind => kind.innerText)')" '["Reset","Incomplete"]'
}

@test "colour follows the process or the context, and a phase can be switched off" {
	two_requests
	open_page in
	equal "$(jq -n "$(colours 'rcs0 running' 420) - $(colours 'rcs0 running' 820) | length")" 0
	choose '#colour' 'Colour by context'
	[ "$(colours 'rcs0 running' 420)" != "$(colours 'rcs0 running' 820)" ]

	[ "$(colours 'rcs0 requests' 350 1)" != '[0]' ]
	click '#phases summary'
	click '#phases-queued'
	equal "$(colours 'rcs0 requests' 350 1)" '[0]'
	[ "$(colours 'rcs0 requests' 750 1)" != '[0]' ]
}

@test "each of 14 processes has its own colour, which the key names" {
	for ctx in {1..14}; do
		printf '%s\n' "${ctx}00 add 0:0 $ctx 2" "${ctx}00 in 0:0 $ctx 2" "${ctx}90 out 0:0 $ctx 2"
	done | ftrace >in
	open_page in
	key=$(evaluate '[...document.querySelectorAll("#legend span")].filter(span => /tid/.test(span.innerText)).map(span =>
		[span.innerText, new Uint32Array(span.firstChild.getContext("2d").getImageData(5, 5, 1, 1).data.buffer)[0]])')
	equal "$(jq 'map(.[1]) | unique | length' <<<"$key")" 14
	for ctx in 1 11 14; do
		equal "$(colours 'rcs0 running' $((ctx * 100 - 95)) -0.4 | jq '.[]' | grep -c "^$(jq ".[] | select(.[0] == \"app$ctx (tid $((100 + ctx)))\")[1]" <<<"$key")$")" 1
	done
}

@test "inferred time is hatched, measured time is not, and a name stands on plain paper" {
	two_requests
	open_page in
	(($(colours 'rcs0 running' 350 | jq length) > 1))
	equal "$(evaluate "(([pane, x, y]) => [...new Set(pane.pen.getImageData(x + 4, y - 6, 30, 1).data)])($(at 'rcs0 running' 0))")" '[255]'
	printf '%s\n' '0 add 0:0 1 2' '0 in 0:0 1 2' '1000 out 0:0 1 2' | ftrace >in
	open_page in
	equal "$(colours 'rcs0 running' 550 | jq length)" 1
}

@test "a narrow window keeps names on one line, and dark mode is dark" {
	emulate 400 dark
	open_page "$data/recording-v1.rec"
	tallest=$(evaluate 'Math.max(...[...document.querySelectorAll("#summary tr")].filter(row => !row.querySelector(".sentence")).map(row => row.offsetHeight))')
	looks=$(evaluate '[document.documentElement.scrollWidth <= innerWidth, page.panes[1].width > 200, getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 50]')
	emulate 1300
	((tallest > 10 && tallest < 50))
	equal "$looks" '[true,true,true]'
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
	equal "$(evaluate 'document.images.length')" 0
	i915-trace diff in in --format html >diff.html || true
	visit diff.html
	contains "$(text_of body)" "$name"
	equal "$(evaluate 'document.images.length')" 0

	printf '%016d +0: intel_%s_stall: x : <!--<script>%s\n' 1000000000 begin '' 1000001000 end "$name" >in
	open_page in
	press .
	contains "$(text_of '#details')" "<!--<script>$name"
	equal "$(evaluate 'document.images.length')" 0
}

@test "100,000 requests take under 2 MB, and no more drawing than there are pixels" {
	awk 'BEGIN { for (i = 1; i <= 100000; i++) { own = i % 2 * 2 " " i % 4 + 1 " " i
		print 100 * i, "submit", own; print 100 * i + 5, "handover", own; print 100 * i + 80, "complete", own } }' | requests >in
	open_page in
	(($(stat -c %s page.html) < 2000000))
	contains "$(text_of '#tiles')" '100,000 requests'
	boxes=$(evaluate '((pen, boxes) => { pen.fillRect = () => boxes++; page.paint(); delete pen.fillRect; return boxes; })(page.panes[1].pen, 0)')
	((boxes > 0 && boxes < 5000))
	[ "$(colours 'rcs0 running' 5000000)" != '[0]' ]
	press "/1:100000$ENTER"
	contains "$(text_of '#details')" 'request 1:100000 on rcs0'
}

@test "a comparison has what changed first" {
	for time in 1000 3000; do
		for i in {1..10}; do
			printf '%s\n' "${i}0000 submit 0 1 $i" "${i}0000 handover 0 1 $i" "${i}0500 complete 0 1 $i" \
				"${i}5000 submit 2 2 $i" "${i}5000 handover 2 2 $i" "$((i * 10000 + 5000 + time)) complete 2 2 $i"
		done | requests >$time
	done
	run -1 i915-trace diff 1000 3000 --format html -o diff.html
	visit diff.html
	equal "$(text_of h2)" Failed
	contains "$(text_of '#about')" 'Old is 1000. New is 3000.'
	contains "$(text_of table)" vcs0
	[[ $(text_of table) != *rcs0* ]]
	contains "$(text_of 'div:last-of-type')" rcs0
}
