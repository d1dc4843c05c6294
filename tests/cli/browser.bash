# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# One headless Chromium for a file of tests, driven over WebDriver.

# webdriver PATH BODY: prints the reply's value, and fails if that is an error.
webdriver() {
	curl -sS --noproxy '*' --data-binary "$2" "$BROWSER_URL$1" | jq -c '.value | if type == "object" and .error then error(.message) else . end'
}

setup_file() {
	local log=$BATS_FILE_TMPDIR/driver.log port session
	local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
		--disable-component-update --disable-sync "--window-size=1300,900" "--user-data-dir=$BATS_FILE_TMPDIR/profile")

	[ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
	chromedriver --port=0 >"$log" 2>&1 3>&- &
	export BROWSER_DRIVER=$! BROWSER_URL
	until port=$(grep -oP 'started successfully on port \K\d+' "$log"); do
		kill -0 $BROWSER_DRIVER
		sleep 0.1
	done
	BROWSER_URL=http://127.0.0.1:$port/session
	session=$(webdriver '' "$(printf '%s\n' "${flags[@]}" | jq -Rn '{capabilities: {alwaysMatch:
		{"goog:chromeOptions": {args: [inputs]}, "goog:loggingPrefs": {browser: "SEVERE"}}}}')")
	BROWSER_URL+=/$(jq -r .sessionId <<<"$session")
}

teardown_file() {
	curl -sS --noproxy '*' -X DELETE "$BROWSER_URL" >/dev/null
	kill "$BROWSER_DRIVER"
}

# A page must log no error.
teardown() {
	equal "$(webdriver /se/log '{"type": "browser"}')" '[]'
}

# visit FILE[#WORDS]
visit() {
	webdriver /url '{"url": "about:blank"}' >/dev/null
	webdriver /url "$(jq -n --arg url "file://$PWD/$1" '{$url}')" >/dev/null
}

# Opens the page of a capture.
open_page() {
	i915-trace report "$@" --format html -o page.html
	visit page.html
}

# Prints the value of an expression, once the page has drawn.
evaluate() {
	webdriver /execute/sync "$(jq -n --arg code "$1" '{args: [], script: "return Promise.resolve(window.page?.ready)
		.then(() => new Promise(requestAnimationFrame)).then(() => (\($code)))"}')"
}

# text_of SELECTOR: on one line.
text_of() {
	evaluate "document.querySelector('$1').innerText.replace(/\s+/g, ' ').trim()" | jq -r .
}

# act HELD_KEY SOURCE: does the actions of one source, given as jq, with that key down if it is not empty.
act() {
	webdriver /actions "$(jq -n --arg value "$1" "$2"' | .actions = [{type: "pause"}] + .actions | {actions: [.,
		{type: "key", id: "held", actions: [select($value != "") | {type: "keyDown", $value}]}]}')" >/dev/null
	curl -sS --noproxy '*' -X DELETE "$BROWSER_URL/actions" >/dev/null
}

# WebDriver's names for keys.
export ENTER=$'\xee\x80\x87' TAB=$'\xee\x80\x84' SHIFT=$'\xee\x80\x88' CONTROL=$'\xee\x80\x89' ESCAPE=$'\xee\x80\x8c'
export RIGHT=$'\xee\x80\x94' DOWN=$'\xee\x80\x95'

# [HELD=KEY] pointer X Y [TO_X]: a click, or a drag.
pointer() {
	act "${HELD:-}" "{type: \"pointer\", id: \"mouse\", actions: [{type: \"pointerMove\", x: $1, y: $2},
		{type: \"pointerDown\", button: 0}, {type: \"pointerMove\", x: ${3:-$1}, y: $2}, {type: \"pointerUp\", button: 0}]}"
}

# hover X Y
hover() {
	act '' "{type: \"pointer\", id: \"mouse\", actions: [{type: \"pointerMove\", x: $1, y: $2}]}"
}

# [HELD=KEY] wheel X Y DELTA
wheel() {
	act "${HELD:-}" "{type: \"wheel\", id: \"wheel\", actions: [{type: \"scroll\", x: $1, y: $2, deltaX: 0, deltaY: $3}]}"
}

# press KEYS: one after another.
press() {
	act '' "{type: \"key\", id: \"keys\", actions: [$(jq -n --arg keys "$1" '$keys') | split(\"\")[] | {type: (\"keyDown\", \"keyUp\"), value: .}]}"
}

# emulate WIDTH [SCHEME]
emulate() {
	webdriver /goog/cdp/execute "$(jq -n "{cmd: \"Emulation.setDeviceMetricsOverride\", params: {width: $1, height: 900, deviceScaleFactor: 1, mobile: false}}")" >/dev/null
	webdriver /goog/cdp/execute "$(jq -n --arg value "${2:-light}" '{cmd: "Emulation.setEmulatedMedia", params: {features: [{name: "prefers-color-scheme", $value}]}}')" >/dev/null
}

# click SELECTOR
click() {
	webdriver "/element/$(webdriver /element "$(jq -n --arg value "$1" '{using: "css selector", $value}')" | jq -r '.[]')/click" '{}' >/dev/null
}
