# SPDX-License-Identifier: MIT
# Part of the Makefile: the selftests. They are gathered, as links, in the layout
# that kselftest installs, so that the source tree runs what other people's CI does.

KSELFTEST := build/kselftest
COLLECTION := i915_trace
INSTALL_PATH ?= build/kselftest_install

SELFTEST_PROGRAMS := $(patsubst tests/%.c,build/%,$(wildcard tests/selftests/*_test.c))
SELFTESTS := $(sort $(SELFTEST_PROGRAMS) $(wildcard tests/selftests/*_test.sh))
SELFTEST_TOOLS := build/i915-trace build/i915-workload build/$(SPAN_SONAME) \
	$(addprefix build/selftests/,btf-edit count-waits.so gl-client kernel-log span-example) \
	$(if $(READER_2009),build/reader-2009)

.PHONY: selftests install-selftests

build/selftests/%: $(OUT)/obj/tests/selftests/%.o $(call objects,tests/selftests/lib/*.c) $(WORKLOAD)
	@mkdir -p $(@D)
	$(LINK) $(SPAN_LIBS)

build/bench/%: $(OUT)/obj/tests/bench/%.o $(call objects,tests/selftests/lib/*.c) $(WORKLOAD)
	@mkdir -p $(@D)
	$(LINK) $(SPAN_LIBS)

build/bench/scene: $(call objects,tests/bench/scene.c) $(LIB)
	@mkdir -p $(@D)
	$(LINK) -Wl,--as-needed $(call libs,$(PACKAGES)) -lm -pthread

build/selftests/btf-edit: $(call objects,tests/selftests/helpers/btf_edit.c)
	@mkdir -p $(@D)
	$(LINK) $(call libs,libbpf)

build/selftests/count-waits.so: tests/selftests/helpers/count_waits.c
	@mkdir -p $(@D)
	$(CC) $(OUR_CPPFLAGS) $(WARNINGS) $(CFLAGS) -shared -fPIC -o $@ $<

build/selftests/gl-client: $(call objects,tests/selftests/helpers/gl_client.c)
	@mkdir -p $(@D)
	$(LINK) $(call libs,egl glesv2)

build/selftests/kernel-log: $(call objects,tests/selftests/*/kernel_log.c)
	@mkdir -p $(@D)
	$(LINK)

# The manual's example, as it stands there.
build/selftests/span-example: Documentation/spans.md build/libi915span.so
	@mkdir -p $(@D)
	sed -n '/^```c$$/,/^```$$/{//!p}' $< | $(CC) $(OUR_CPPFLAGS) $(WARNINGS) -Werror $(CFLAGS) -x c -o $@ - \
		-Lbuild -Wl,-rpath,'$$ORIGIN:$$ORIGIN/..' -li915span $(call libs,libdrm)

selftests: $(KSELFTEST)/kselftest-list.txt $(if $(READER_2009),build/reader-2009-file)

# The folders are among its sources, since they change when a file comes or goes.
$(KSELFTEST)/kselftest-list.txt: tests/selftests tests/selftests/lib | $(SELFTESTS) $(SELFTEST_TOOLS)
	@rm -rf $(KSELFTEST)
	@mkdir -p $(KSELFTEST)/$(COLLECTION)/bin $(KSELFTEST)/$(COLLECTION)/lib
	@ln -sr tests/selftests/run_kselftest.sh $(KSELFTEST)
	@ln -sr $(SELFTESTS) tests/selftests/config tests/selftests/settings \
		tools/lib/output/perfetto.proto $(KSELFTEST)/$(COLLECTION)
	@ln -sr tests/selftests/lib/*.sh $(KSELFTEST)/$(COLLECTION)/lib
	@ln -sr $(SELFTEST_TOOLS) $(KSELFTEST)/$(COLLECTION)/bin
	@printf '$(COLLECTION):%s\n' $(notdir $(SELFTESTS)) >$@

install-selftests: selftests
	mkdir -p '$(DESTDIR)$(INSTALL_PATH)'
	cp -rL $(KSELFTEST)/run_kselftest.sh $(KSELFTEST)/kselftest-list.txt $(KSELFTEST)/$(COLLECTION) \
		'$(DESTDIR)$(INSTALL_PATH)'
