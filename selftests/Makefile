# SPDX-License-Identifier: GPL-2.0
# The programs that run in guests. Run from the top of the tree, with HARNESS set
# to the folder that holds the kernel's kselftest_harness.h.

include userspace/Makefile

.PHONY: selftests
selftests: $(patsubst %.c,$(OUT)/%,$(wildcard selftests/*_test.c))

# The harness's macros set off these warnings.
SELFTEST_FLAGS = -isystem $(HARNESS) -Wno-sign-compare -Wno-unused-parameter -Wno-shadow \
	-Wno-missing-prototypes
$(OUT)/obj/selftests/%.o: FLAGS += $(JSON_CFLAGS) $(SELFTEST_FLAGS)

$(OUT)/selftests/%: $(OUT)/obj/selftests/%.o $(call objects,selftests/support/*.c) $(LIBRARY)
	$(call link,$(JSON_LIBS) -lm)
