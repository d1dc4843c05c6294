#!/usr/bin/env bats
# SPDX-License-Identifier: MIT
# shellcheck disable=SC2154
# "make install". "make test-packages" goes on to DKMS, which is too slow for here.

load ../common

installed() {
	MAKEFLAGS='' make -s -C "$top" install DESTDIR="$PWD/stage" PREFIX=/opt/it
	prefix=$PWD/stage/opt/it
}

@test "everything goes under DESTDIR and PREFIX, and names only PREFIX" {
	installed
	equal "$(echo stage/* stage/*/*)" 'stage/opt stage/opt/it'
	"$prefix/bin/i915-trace" --version
	grep -qx 'install i915_trace /opt/it/bin/i915-trace load .*' "$prefix/lib/modprobe.d/i915_trace.conf"
	run -1 grep -rIlE "@[A-Z]+@|$PWD" stage
	equal "$(sed -n 's/^PACKAGE_VERSION="\(.*\)"/i915-trace \1/p' "$prefix"/src/i915-trace-*/dkms.conf)" "$(i915-trace --version)"
	contains "$(head -n 1 "$top/scripts/package/debian/changelog")" "($(i915-trace --version | cut -d' ' -f2))"
}

@test "each service's command line is one that the command accepts" {
	installed
	for unit in "$prefix"/lib/systemd/system/i915-trace-{flight,metrics}.service; do
		options=$(sed -n 's/^Environment="OPTIONS=\(.*\)"/\1/p' "$unit")
		OPTIONS=$options LOGS_DIRECTORY=$PWD I915_TRACE_ROOT=$PWD \
			fails 1 'no GPU here is driven by i915 or xe' sh -c "$(sed -n 's|^ExecStart=/opt/it/bin/||p' "$unit")"
	done
}

# A copy of the source, and a PATH with all that this one has but Debian's own tools.
elsewhere() {
	mkdir path source
	ln -s /usr/bin/* path
	rm -f path/{dpkg,apt,sudo}*
	cp -r "$top"/{Makefile,Documentation,drivers,include,scripts,tests,tools} source
}

@test "without dpkg, the build starts if the libraries are there, and names those that are not" {
	elsewhere
	PATH=$PWD/path MAKEFLAGS='' make -s -C source build/obj/tools/lib/output/perfetto.o

	mkdir pc
	ln -s /usr/lib/*/pkgconfig/*.pc /usr/share/pkgconfig/*.pc pc 2>/dev/null || true
	rm pc/{yajl,libtracecmd}.pc path/protoc-gen-c
	PATH=$PWD/path MAKEFLAGS='' PKG_CONFIG_LIBDIR=$PWD/pc \
		fails 2 'with their headers: protoc-gen-c libtracecmd yajl' make -s -C source tools
}

@test "the copy that packages are built from has all that the Makefile needs" {
	mkdir copy
	# shellcheck disable=SC2046
	(cd "$top" && cp -r $(MAKEFLAGS='' make -n deb | sed -n 's/^cp -r \(.*\) \\$/\1/p') "$OLDPWD/copy")
	MAKEFLAGS='' make -n -C copy install >/dev/null
}

@test "the library exports what its header declares, with a version, and nothing else" {
	installed
	equal "$(nm -D --defined-only "$prefix/lib/libi915span.so" | awk '$2 != "A" { print $3 }' | sed 's/@@I915SPAN_[12]$/@@/' | sort)" \
		"$(grep -v '\\$' "$prefix/include/i915_span.h" | grep -E '^[a-z]' | grep -oP 'i915_span_\w+(?=\()' | sed 's/$/@@/' | sort)"
	equal "$(nm -D --defined-only "$prefix/lib/libi915span.so" | grep -o 'i915_span.*_2$')" i915_span_device_open_xe@@I915SPAN_2
}

@test "a program builds with pkg-config, in C99" {
	installed
	printf '#include <drm/i915_trace.h>\n#include <i915_span.h>\nint main(void) { i915_span_flush(); return I915_TRACE_VERSION; }' >program.c
	# shellcheck disable=SC2046
	cc -std=c99 -Wall -Werror program.c $(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --define-variable="libdir=$prefix/lib" \
		--define-variable="includedir=$prefix/include" --cflags --libs i915span)
	LD_LIBRARY_PATH=$prefix/lib ./a.out
}

@test "the manual pages are clean, and have every command" {
	installed
	run --separate-stderr env MANWIDTH=100 man --warnings -l "$prefix/share/man/man1/i915-trace.1" "$prefix/share/man/man3/i915_span.3"
	equal "$status$stderr" 0
	contains "$output" '--request-over TIME'
	contains "$output" 'usage: i915-trace oa report'
	contains "$output" I915_GPU_TRACEPOINT
}

completes() {
	# shellcheck source=scripts/package/completion.bash
	. "$top/scripts/package/completion.bash"
	COMP_WORDS=(i915-trace "$@") COMP_CWORD=$#
	_i915_trace i915-trace "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
	echo "${COMPREPLY[*]}"
}

@test "bash completes commands, options and formats" {
	equal "$(completes re)" 'record report'
	equal "$(completes oa l)" list
	equal "$(completes record --w)" --wait-over
	equal "$(completes oa report --r)" --raw
	equal "$(completes export --format p)" perfetto
	equal "$(completes report '')" ''
}
