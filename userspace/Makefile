# SPDX-License-Identifier: GPL-2.0
# The library, the programs and their unit tests. Run from the top of the tree.

VERSION := $(shell cat VERSION)
SONAME := libmemcounters.so.0
OUT ?= build

CFLAGS ?= -O2 -g
FLAGS = -std=gnu11 -Wall -Wextra -Wshadow -Wmissing-prototypes $(WERROR) \
	-D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DVERSION='"$(VERSION)"' \
	-Iuapi -Iuserspace/lib -Iuserspace/common
JSON_CFLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags json-c))
JSON_LIBS = $(shell pkg-config --libs json-c)

objects = $(patsubst %.c,$(OUT)/obj/%.o,$(wildcard $(1)))
LIBRARY := $(OUT)/lib/libmemcounters.a
LIBRARY_OBJECTS := $(call objects,userspace/lib/*.c)
COMMON_OBJECTS := $(call objects,userspace/common/*.c)
TIER_OBJECTS := $(call objects,userspace/tier/*.c)
CLI_OBJECTS := $(call objects,userspace/cli/*.c)
EXAMPLES := $(patsubst userspace/%.c,$(OUT)/%,$(wildcard userspace/examples/*.c))
UNIT_TESTS := $(patsubst userspace/tests/%.c,$(OUT)/unit/%,$(wildcard userspace/tests/*_test.c))

.PHONY: programs unit-tests print-flags json-c
.SECONDARY:

programs: $(OUT)/bin/memcounters $(OUT)/bin/memcounters-tier
programs: $(OUT)/lib/libmemcounters.so $(EXAMPLES)
unit-tests: $(UNIT_TESTS)

print-flags:
	$(info $(FLAGS) $(JSON_CFLAGS))

json-c:
	@pkg-config --exists json-c || { \
		echo "json-c is missing: install pkgconf and libjson-c-dev." >&2; exit 1; }

$(CLI_OBJECTS): | json-c
$(LIBRARY_OBJECTS): FLAGS += -fPIC -fvisibility=hidden
$(OUT)/obj/userspace/cli/%.o $(OUT)/obj/userspace/tests/%.o: FLAGS += $(JSON_CFLAGS)

$(OUT)/obj/%.o: %.c VERSION userspace/Makefile
	@mkdir -p $(@D)
	$(CC) $(FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

define link
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(1) $(LDLIBS)
endef

$(LIBRARY): $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(RM) $@
	$(AR) rcs $@ $^

SHARED := -shared -Wl,-soname,$(SONAME)
$(OUT)/lib/$(SONAME): $(LIBRARY_OBJECTS)
	$(call link,$(SHARED))

$(OUT)/lib/libmemcounters.so: $(OUT)/lib/$(SONAME)
	ln -sf $(SONAME) $@

$(OUT)/bin/memcounters: $(CLI_OBJECTS) $(COMMON_OBJECTS) $(LIBRARY)
	$(call link,$(JSON_LIBS) -lm)

$(OUT)/bin/memcounters-tier: $(TIER_OBJECTS) $(COMMON_OBJECTS) $(LIBRARY)
	$(call link,-lm)

$(OUT)/examples/%: $(OUT)/obj/userspace/examples/%.o $(LIBRARY)
	$(call link)

$(OUT)/unit/%: $(OUT)/obj/userspace/tests/%.o $(filter-out %/main.o,$(CLI_OBJECTS) $(TIER_OBJECTS)) \
		$(COMMON_OBJECTS) $(LIBRARY)
	$(call link,$(JSON_LIBS) -lm -lcmocka)

-include $(wildcard $(OUT)/obj/*/*.d $(OUT)/obj/*/*/*.d)
