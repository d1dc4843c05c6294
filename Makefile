# SPDX-License-Identifier: MIT
#
#   make tools    the command and the library, as build/i915-trace and build/libi915span.so
#   make install  those, their manuals and the module's source for DKMS; takes PREFIX and DESTDIR
#   make module   the module for the running kernel, or KDIR's; then make install-module
#   make install-selftests  a folder that runs without this tree, at INSTALL_PATH
#   make demo     a live trace on the simulated GPU
#   make deb      Debian packages, in build/deb
#   make test, lint, bench, fuzz, test-breakages, test-debug, test-packages
#
# On Debian, all but "make module" install the packages that they need, through sudo.
# Nothing here loads a module into this kernel.

VERSION := 0.2

CFLAGS ?= -O2 -g
KERNEL ?= 6.12
OUT := build
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
KDIR ?= /lib/modules/$(shell uname -r)/build

PACKAGES := expat libarchive libbpf libdrm libkmod libmicrohttpd libprotobuf-c libtracecmd libtraceevent libtracefs libzstd ncursesw yajl
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
OUR_CPPFLAGS = -std=gnu11 -D_GNU_SOURCE -DVERSION='"$(VERSION)"' -Iinclude -Itools/lib -isystem build/gen \
	$(patsubst -I%,-isystem %,$(shell pkg-config --silence-errors --cflags-only-I $(PACKAGES)))
libs = $(shell pkg-config --libs $(1))
objects = $(patsubst %.c,$(OUT)/obj/%.o,$(wildcard $(1)))
COMPILE = $(CC) $(OUR_CPPFLAGS) $(CPPFLAGS) $(WARNINGS) $(CFLAGS) -MMD -MP -c -o $@ $<
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^
CHECK_LIBRARIES = CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' scripts/check-libraries $(PACKAGES)
SUBMAKE = $(MAKE) --no-print-directory -s -j$(shell nproc)

MODULE_DIR := drivers/gpu/drm/i915_trace
MODULE_SOURCES := $(filter-out $(MODULE_DIR)/tests/%,$(wildcard $(addprefix $(MODULE_DIR)/,Kbuild *.c */*.[ch])))
MODULE_TREE := build/module
UAPI := $(wildcard include/uapi/drm/*.h)
PAGE := tools/lib/output/page
PROTO := build/gen/perfetto.pb-c
LIB := $(call objects,tools/lib/*/*.c tools/lib/*/*/*.c) $(OUT)/obj/$(PROTO).o
SPAN_SOURCES := tools/span/*.c $(patsubst %,tools/lib/%.c,spans/gpu_clock base/text base/util \
	device/ioctls output/json output/perfetto output/writer)
SPAN := $(patsubst %.c,$(OUT)/obj/pic/%.o,$(wildcard $(SPAN_SOURCES)) $(PROTO).c)
SPAN_LIBS = -pthread $(call libs,libdrm libprotobuf-c yajl) -lm
SPAN_SONAME := libi915span.so.1
WORKLOAD := $(SPAN) $(filter-out %/main.o,$(call objects,tests/simgpu/workload/*.c))
UNIT_TESTS := $(patsubst tests/%.c,$(OUT)/%,$(wildcard tests/unit/*/*_test.c))
FUZZERS := $(patsubst tests/%.c,$(OUT)/%,$(wildcard tests/fuzz/*_fuzz.c))

.PHONY: tools setup-tools module bench-module install-module guest guests test-programs \
	host-programs fuzzers sanitized demo test test-breakages test-debug test-packages lint bench fuzz print-cppflags clean
.SECONDARY:
.DELETE_ON_ERROR:

tools: build/i915-trace build/libi915span.so

setup-tools:
	@$(CHECK_LIBRARIES) >/dev/null || ! command -v dpkg-query >/dev/null || scripts/setup tools
	@missing=$$($(CHECK_LIBRARIES)) || { echo "Building needs these, with their headers: $$missing" >&2; \
		echo "Documentation/install.md lists the packages for Debian, Fedora and Arch." >&2; exit 1; }

$(PROTO).c $(PROTO).h &: tools/lib/output/perfetto.proto | setup-tools
	@mkdir -p $(@D)
	protoc --c_out=$(@D) -I$(<D) $<

$(OUT)/obj/tools/lib/output/perfetto.o $(OUT)/obj/pic/tools/lib/output/perfetto.o: $(PROTO).h
$(OUT)/obj/tools/lib/output/page_files.o: build/gen/page.js $(wildcard $(PAGE)/*.html $(PAGE)/*.css)

build/gen/page.js: $(wildcard $(PAGE)/*.js) | setup-tools
	esbuild --log-level=warning --bundle --global-name=page --legal-comments=none --outfile=$@ $(PAGE)/main.js

$(OUT)/obj/%.o: %.c Makefile | setup-tools
	@mkdir -p $(@D)
	$(COMPILE)

$(OUT)/obj/pic/%.o: %.c Makefile | setup-tools
	@mkdir -p $(@D)
	$(COMPILE) -fPIC

$(OUT)/i915-trace: $(call objects,tools/i915-trace/*.c tools/i915-trace/*/*.c) $(LIB)
	$(LINK) -Wl,--as-needed $(call libs,$(PACKAGES)) -lm -pthread

# Its thread outlives any dlclose(), so it is never unloaded.
build/$(SPAN_SONAME): tools/span/exports.map $(SPAN)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(SPAN) -shared \
		-Wl,-soname,$(SPAN_SONAME),--version-script,$<,-z,nodelete,--as-needed $(SPAN_LIBS)

build/libi915span.so: build/$(SPAN_SONAME)
	ln -sf $(SPAN_SONAME) $@

build/simgpu: $(call objects,tests/simgpu/*.c tests/simgpu/guc/*.c tests/simgpu/display/*.c)
	$(LINK) -pthread

build/i915-workload: $(OUT)/obj/tests/simgpu/workload/main.o $(WORKLOAD)
	$(LINK) $(SPAN_LIBS)

$(OUT)/unit/%: $(OUT)/obj/tests/unit/%.o $(LIB)
	@mkdir -p $(@D)
	$(LINK) -Wl,--as-needed $(call libs,$(PACKAGES) cmocka) -lm -pthread

# Without libFuzzer, a target only replays the files that it is given.
FUZZ_MAIN := $(call objects,tests/fuzz/replay.c)

$(OUT)/fuzz/%: $(OUT)/obj/tests/fuzz/%.o $(call objects,tests/fuzz/harness.c) $(FUZZ_MAIN) $(LIB)
	@mkdir -p $(@D)
	$(LINK) -Wl,--as-needed $(call libs,$(PACKAGES)) -lm -pthread

# The reader of the 2009 proposal is a peer in tests, where its source is at hand.
READER_2009 := $(wildcard ../shared/seeds/000_*.txt)

build/reader-2009: $(READER_2009)
	@mkdir -p $(@D)
	sed -n '/^\/\* For reference/,$$p' $< | $(CC) -O2 -w -x c -o $@ -

# Changed only to read standard input, and to stop at its end.
build/reader-2009-file: $(READER_2009)
	@mkdir -p $(@D)
	sed -n '/^\/\* For reference/,$$p' $< | \
		sed 's/ret < 0/ret <= 0/; s/fd = open_trace.*/watch (0); return 0;/' | \
		$(CC) -O2 -w -x c -o $@ -

fuzzers: $(FUZZERS)
host-programs: $(OUT)/i915-trace $(UNIT_TESTS) fuzzers
test-programs: tools selftests build/bench/scene $(UNIT_TESTS)

# Kbuild writes beside its sources, so it is given a tree of links: kbuild FOLDER, HEADERS, TREE[, ARGS].
# Nothing reads our own BTF, and making it would need pahole.
define kbuild
	@mkdir -p $(3)/$(1) $(3)/include
	@find $(3)/$(1) -type l -delete
	@ln -sr include/uapi $(3)/include 2>/dev/null || test -d $(3)/include/uapi
	@cp -rsf '$(CURDIR)/$(1)/.' $(3)/$(1)
	+$(MAKE) -C $(2) M=$(abspath $(3)/$(1)) $(4) $(KBUILD_ARGS) CONFIG_DEBUG_INFO_BTF_MODULES= modules
endef

module:
	@test -e $(KDIR)/Makefile || { echo "No kernel headers in $(KDIR)." \
		"Install them, as Documentation/install.md says, or set KDIR." >&2; exit 1; }
	$(call kbuild,$(MODULE_DIR),$(KDIR),$(MODULE_TREE))

bench-module:
	$(call kbuild,tests/bench/module,$(KDIR),$(MODULE_TREE))

install-module:
	$(MAKE) -C $(KDIR) M=$(abspath $(MODULE_TREE)/$(MODULE_DIR)) modules_install
	depmod -a "$$(cut -d'"' -f2 $(KDIR)/include/generated/utsrelease.h)"

GUEST := build/guest/$(KERNEL)
GUEST_HEADERS := "$$(scripts/fetch $(KERNEL))/headers"
KUNIT_TESTS := $(wildcard $(MODULE_DIR)/tests/*_test.c)
WITH_KUNIT := CONFIG_DRM_I915_TRACE_KUNIT_TEST=m \
	$(patsubst $(MODULE_DIR)/%.c,'CFLAGS_%.o=-include $(CURDIR)/tests/kunit/stand_in.h',$(KUNIT_TESTS))

$(GUEST)/initrd: $(MODULE_SOURCES) $(UAPI) $(KUNIT_TESTS) \
		scripts/guest/build scripts/guest/firmware scripts/guest/init $(GUEST)/release \
		$(wildcard tests/simgpu/guest/* scripts/debug/*) tests/kunit/stand_in.h $(MODULE_DIR)/Kconfig
ifneq ($(filter debug%,$(KERNEL)),)
	scripts/debug/build $(KERNEL)
else
	$(call kbuild,$(MODULE_DIR),$(GUEST_HEADERS),$(GUEST)/module,$(WITH_KUNIT))
endif
	$(call kbuild,tests/simgpu/guest,$(GUEST_HEADERS),$(GUEST)/module)
	scripts/guest/build "$$(scripts/fetch $(KERNEL))" $(GUEST) $$(find $(GUEST)/module -name '*.ko')

# A newer kernel in the cache outdates everything that was built for the old one.
$(GUEST)/release: FORCE
	@kernel=$$(scripts/fetch $(KERNEL)) && { cmp -s "$$kernel/release" $@ || \
		{ rm -rf $(@D) && mkdir -p $(@D) && cp "$$kernel/release" $@; }; }

guest: $(GUEST)/initrd build/simgpu build/i915-trace build/i915-workload

guests: $(addprefix guest-,6.1 6.12 7.3)

guest-%: build/simgpu build/i915-trace build/i915-workload
	@+$(MAKE) --no-print-directory guest KERNEL=$*

demo:
	@scripts/vm --kernel $(KERNEL) --display -- scripts/guest/demo

test:
	@scripts/setup tools vm test fuzz
	@+$(SUBMAKE) test-programs sanitized guests
	@scripts/test

test-debug:
	@scripts/setup tools vm test
	@+$(SUBMAKE) selftests
	@tests/debug/run

test-breakages:
	@scripts/setup tools vm test
	@+$(SUBMAKE) selftests
	@tests/breakages/run

test-packages: deb
	@tests/packages/run

fuzz:
	@scripts/setup tools fuzz
	@+$(SUBMAKE) tools build/bench/scene
	@+$(SUBMAKE) fuzzers OUT=build/libfuzzer CC=clang FUZZ_MAIN= \
		CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' LDFLAGS=-fsanitize=fuzzer
	@tests/fuzz/run

lint:
	@scripts/setup tools vm lint
	@scripts/lint

bench:
	@scripts/setup tools vm test bench
	@+$(SUBMAKE) selftests
	@tests/bench/run

sanitized: $(PROTO).h build/gen/page.js
	@+$(MAKE) --no-print-directory host-programs OUT=build/sanitized CC=clang CFLAGS='$(SANITIZE)'

print-cppflags: $(PROTO).h build/gen/page.js
	@:$(info $(OUR_CPPFLAGS) $(WARNINGS))

clean:
	rm -rf build

include scripts/package/install.mk
include tests/selftests/selftests.mk

.PHONY: FORCE
-include $(shell find $(OUT)/obj -name '*.d' 2>/dev/null)
