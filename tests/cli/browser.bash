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

# Opens the page of a capture, which must log no error.
open_page() {
	i915-trace report "$@" --format html -o page.html
	webdriver /url "$(jq -n --arg url "file://$PWD/page.html" '{$url}')" >/dev/null
	equal "$(webdriver /se/log '{"type": "browser"}')" '[]'
}

# Prints the value of an expression, once the page has drawn.
evaluate() {
	webdriver /execute/async '{"script": "requestAnimationFrame(arguments[0])", "args": []}' >/dev/null
	webdriver /execute/sync "$(jq -n --arg code "$1" '{script: "return (\($code))", args: []}')"
}

# pointer X Y [TO_X]: a click, or a drag.
pointer() {
	webdriver /actions "$(jq -n "{actions: [{type: \"pointer\", id: \"mouse\", actions: [{type: \"pointerMove\", x: $1, y: $2},
		{type: \"pointerDown\", button: 0}, {type: \"pointerMove\", x: ${3:-$1}, y: $2}, {type: \"pointerUp\", button: 0}]}]}")" >/dev/null
}

# wheel X Y DELTA
wheel() {
	webdriver /actions "$(jq -n "{actions: [{type: \"wheel\", id: \"wheel\", actions: [{type: \"scroll\", x: $1, y: $2, deltaX: 0, deltaY: $3}]}]}")" >/dev/null
}

# click SELECTOR
click() {
	webdriver "/element/$(webdriver /element "$(jq -n --arg value "$1" '{using: "css selector", $value}')" | jq -r '.[]')/click" '{}' >/dev/null
}
