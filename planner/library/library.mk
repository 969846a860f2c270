# libfleetpath: the daemon's own planner objects behind planner/fleetpath.h.
# The number rises with each release in which that header changes a type or drops a function.
SONAME := libfleetpath.so.0
LIBDIR ?= $(PREFIX)/lib

# Hidden symbols are never interposed, so this is the code that an executable would get anyway.
$(PLANNER) $(FRONT): OWN_FLAGS := -fPIC -fvisibility=hidden
$(PLANNER) $(FRONT): planner/library/library.mk

# One object, whose inner names cannot clash with a program's even in a static link. It drops the input for link-time
# optimisation, which only this compiler could read.
$(BUILD)/obj/fleetpath.o: $(PLANNER) $(FRONT)
	$(LD) -r $^ -o $@
	objcopy --localize-hidden --remove-section='.gnu.lto_*' --remove-section='.gnu.debuglto_*' $@

$(BUILD)/libfleetpath.a: $(BUILD)/obj/fleetpath.o
	$(AR) rcs $@ $<

$(BUILD)/$(SONAME): $(BUILD)/obj/fleetpath.o
	$(COMPILE) -fno-lto $(LDFLAGS) -shared -Wl,-soname,$(SONAME),--no-undefined $< -lm -o $@

.PHONY: library install-library
library: $(BUILD)/libfleetpath.a $(BUILD)/$(SONAME)
all: $(if $(filter release,$(VARIANT)),library)
install: install-library
install-library: library
	install -D -m 644 -t $(DESTDIR)$(PREFIX)/include planner/fleetpath.h
	install -D -m 644 -t $(DESTDIR)$(LIBDIR) $(BUILD)/libfleetpath.a $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $(DESTDIR)$(LIBDIR)/libfleetpath.so
	sed 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@VERSION@|$(VERSION)|' planner/library/fleetpath.pc.in | \
	    install -D -m 644 /dev/stdin $(DESTDIR)$(LIBDIR)/pkgconfig/fleetpath.pc

$(BUILD)/unit: $(FRONT)

tidy: build/tidy/docs/examples/reroute.ok
build/tidy/docs/examples/reroute.ok: LANGUAGE += -Iplanner
