# SPDX-License-Identifier: GPL-2.0
# The programs that run in guests. Run from the top of the tree, with HARNESS set
# to the folder that holds the kernel's kselftest_harness.h.

include userspace/Makefile

.PHONY: selftests
selftests: $(patsubst %.c,$(OUT)/%,$(wildcard selftests/*_test.c))
selftests: $(OUT)/slow_tier.bpf.o $(OUT)/null_result.bpf.o

FLAGS += -Imodule/include

# The harness's macros set off these warnings.
SELFTEST_FLAGS = -isystem $(HARNESS) -Wno-sign-compare -Wno-unused-parameter -Wno-shadow \
	-Wno-missing-prototypes
$(OUT)/obj/selftests/%.o: FLAGS += $(JSON_CFLAGS) $(SELFTEST_FLAGS)

$(OUT)/selftests/%: $(OUT)/obj/selftests/%.o $(call objects,selftests/support/*.c) $(LIBRARY)
	$(call link,$(JSON_LIBS) -lm)

$(OUT)/selftests/tracing_test: LDLIBS = -lbpf

vpath %.bpf.c module/clients/example selftests/client
$(OUT)/%.bpf.o: %.bpf.c $(wildcard module/include/*/*.h)
	@mkdir -p $(@D)
	clang -target bpf -O2 -g -Wall -Wextra $(WERROR) -Imodule/include \
		-isystem /usr/include/$(shell $(CC) -print-multiarch) -c -o $@ $<
