# make [VARIANT=release|asan|tsan|fuzz] [all|library|install|deb|unit|bench|fuzzers|tidy|clean]
VARIANT ?= release
PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*FLEETPATH_VERSION "\(.*\)"/\1/p' config/settings.h)
BUILD := $(if $(filter release,$(VARIANT)),build,build/$(VARIANT))

PACKAGES := libmicrohttpd libuv jansson inih sqlite3 liblz4 zlib nettle libpng yaml-0.1 expat
WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wcast-qual \
            -Wformat=2 -Wvla -Wundef
SANITIZE := -O1 -g1 -fno-omit-frame-pointer -fno-sanitize-recover=all
FLAGS_release := -O3 -g -flto=auto -ffat-lto-objects -D_FORTIFY_SOURCE=2 -fstack-protector-strong -Wl,-z,relro,-z,now
FLAGS_asan := $(SANITIZE) -fsanitize=address,undefined
FLAGS_tsan := $(SANITIZE) -fsanitize=thread
FLAGS_fuzz := $(SANITIZE) -fsanitize=address,undefined,fuzzer-no-link
ifeq ($(VARIANT),fuzz)
CC := clang
endif

LANGUAGE := -std=c17 -D_GNU_SOURCE -I. $(shell pkg-config --cflags $(PACKAGES) 2>/dev/null)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(if $(WERROR),-Werror) $(FLAGS_$(VARIANT)) $(CPPFLAGS) $(CFLAGS)
LIBRARIES = $(shell pkg-config --libs $(PACKAGES)) -lm -pthread

sources = $(sort $(shell find $(1) -name '*.c'))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources,$(1)))
FRONT := $(call objects,planner/library)
PLANNER := $(filter-out $(FRONT),$(call objects,planner))
PROTOCOL := $(PLANNER) $(call objects,api config)
SERVER := $(filter-out %/main.o,$(call objects,server))

.PHONY: all install deb unit bench fuzzers tidy clean
.SECONDARY:
.DELETE_ON_ERROR:
all: $(BUILD)/fleetpathd

$(BUILD)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(COMPILE) $(OWN_FLAGS) -MMD -MP -c $< -o $@
$(BUILD)/obj/api/service.o: api/openapi.yaml
# Link-time optimisation would part the embedded files from the code that uses them.
$(BUILD)/obj/api/service.o $(BUILD)/obj/api/console_files.o: OWN_FLAGS := -fno-lto
$(BUILD)/obj/api/console_files.o: $(shell find api/console)
$(BUILD)/obj/api/console_files.o build/tidy/api/console_files.ok: \
    LANGUAGE += -DCONSOLE_FILES='"$(shell find api/console -type f ! -name '.*' -printf ',\\"%P\\"\n' | sort)"'

$(BUILD)/fleetpathd: $(PROTOCOL) $(SERVER) $(BUILD)/obj/server/main.o
	$(COMPILE) $(LDFLAGS) $^ $(LIBRARIES) -o $@

# A manual page is the program's --help, and the sections of docs/man that this lacks.
$(BUILD)/%.1: $(BUILD)/% docs/man/%.h2m
	help2man --no-info --include docs/man/$*.h2m --output $@ $<

install: $(BUILD)/fleetpathd $(BUILD)/fleetpathd.1
	install -D -m 755 $< $(DESTDIR)$(PREFIX)/bin/fleetpathd
	install -D -m 644 -t $(DESTDIR)$(PREFIX)/share/man/man1 $<.1
	install -D -m 644 -t $(DESTDIR)$(PREFIX)/share/doc/fleetpathd README.md CHANGELOG.md api/openapi.yaml
	install -D -m 644 -t $(DESTDIR)$(PREFIX)/share/doc/fleetpathd/docs docs/*.md docs/*.png
	install -D -m 644 -t $(DESTDIR)$(PREFIX)/share/doc/fleetpathd/docs/examples docs/examples/*
	install -D -m 644 -t $(DESTDIR)$(PREFIX)/share/doc/fleetpathd/examples config/examples/*

# Packs the objects that are already there. Without -X, dh_clean would delete backup files all over the checkout.
deb: all
	rm -rf build/deb
	mkdir build/deb
	dh_clean -X./
	MAKEFLAGS= DEB_RULES_REQUIRES_ROOT=no debian/rules binary DEB_DESTDIR=build/deb
	dh_clean -X./

clean:
	rm -rf build

include planner/library/library.mk
-include tests/tests.mk
-include scripts/simulator/simulator.mk
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
