# SPDX-License-Identifier: GPL-2.0
# The programs that also run on a real server. Run from the top of the tree.

include userspace/Makefile

.PHONY: bench-programs
bench-programs: $(OUT)/bench/bench $(OUT)/bench/validate

$(OUT)/bench/bench: $(call objects,$(addprefix selftests/bench/,bench.c others.c probes.c))
$(OUT)/bench/validate: $(call objects,selftests/bench/validate.c)
$(OUT)/bench/bench $(OUT)/bench/validate: $(OUT)/obj/common.a $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^) -lm
