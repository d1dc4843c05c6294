# SPDX-License-Identifier: MIT
# Part of the Makefile: installing, and packaging.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MODPROBEDIR ?= $(PREFIX)/lib/modprobe.d
SYSTEMDDIR ?= $(PREFIX)/lib/systemd/system
DKMSDIR ?= $(PREFIX)/src/i915-trace-$(VERSION)

.PHONY: install deb

# put FOLDER, FILES and fill TEMPLATE, FILE
put = install -D -m 644 -t '$(DESTDIR)$(1)' $(2)
fill = install -D -m 644 $(1) '$(DESTDIR)$(2)' && sed -i 's|@VERSION@|$(VERSION)|; s|@BINDIR@|$(BINDIR)|; s|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|' \
	'$(DESTDIR)$(2)'

tools: build/man/i915-trace.1

build/man/i915-trace.1: Documentation/man/i915-trace.1.in build/i915-trace scripts/package/man-page
	@mkdir -p $(@D)
	scripts/package/man-page build/i915-trace $< >$@

install: tools
	install -D -t '$(DESTDIR)$(BINDIR)' build/i915-trace
	$(call put,$(LIBDIR),build/$(SPAN_SONAME))
	ln -sf $(SPAN_SONAME) '$(DESTDIR)$(LIBDIR)/libi915span.so'
	$(call put,$(INCLUDEDIR),include/i915_span.h)
	$(call put,$(INCLUDEDIR)/drm,include/uapi/drm/i915_trace.h)
	$(call fill,scripts/package/i915span.pc.in,$(LIBDIR)/pkgconfig/i915span.pc)
	$(call fill,build/man/i915-trace.1,$(DATADIR)/man/man1/i915-trace.1)
	$(call fill,Documentation/man/i915_span.3.in,$(DATADIR)/man/man3/i915_span.3)
	$(call put,$(DATADIR)/doc/i915-trace,$(wildcard Documentation/*.md))
	$(call fill,scripts/package/completion.bash,$(DATADIR)/bash-completion/completions/i915-trace)
	$(call fill,scripts/package/i915_trace.conf.in,$(MODPROBEDIR)/i915_trace.conf)
	$(call fill,scripts/package/i915-trace-flight.service.in,$(SYSTEMDDIR)/i915-trace-flight.service)
	$(call fill,scripts/package/i915-trace-metrics.service.in,$(SYSTEMDDIR)/i915-trace-metrics.service)
	for file in $(MODULE_SOURCES) $(UAPI); do install -D -m 644 $$file '$(DESTDIR)$(DKMSDIR)'/$$file || exit; done
	$(call fill,scripts/package/dkms.conf.in,$(DKMSDIR)/dkms.conf)

# Debian's tools want debian/ at the top, so they work on a copy.
deb:
	@scripts/setup tools package
	rm -rf build/deb
	mkdir -p build/deb/source
	cp -r Documentation Kconfig LICENSE Makefile README.md drivers include scripts tests tools \
		scripts/package/debian build/deb/source
	cd build/deb/source && env -u CFLAGS MAKEFLAGS= dpkg-buildpackage --build=binary --no-sign
