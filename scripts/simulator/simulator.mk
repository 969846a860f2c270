# The traffic simulator. Only its way to a running daemon needs libcurl, and the unit tests link the rest.
SIMULATOR := $(call objects,scripts/simulator)
SIMULATION := $(filter-out %/main.o %/remote_channel.o,$(SIMULATOR))

all: $(BUILD)/fleetpath-sim
$(BUILD)/fleetpath-sim: $(PROTOCOL) $(SIMULATOR)
	$(COMPILE) -fno-lto $(LDFLAGS) $^ $(LIBRARIES) $$(pkg-config --libs libcurl) -o $@

.PHONY: install-simulator
install: install-simulator
install-simulator: $(BUILD)/fleetpath-sim $(BUILD)/fleetpath-sim.1
	install -D -m 755 $< $(DESTDIR)$(PREFIX)/bin/fleetpath-sim
	install -D -m 644 -t $(DESTDIR)$(PREFIX)/share/man/man1 $<.1

$(BUILD)/unit: $(SIMULATION)

TIDIED_SIMULATOR := $(patsubst %.c,build/tidy/%.ok,$(call sources,scripts/simulator))
tidy: $(TIDIED_SIMULATOR)
$(TIDIED) $(TIDIED_SIMULATOR): $(wildcard scripts/simulator/*.h)
