# SPDX-License-Identifier: GPL-2.0
# Kbuild describes the module; this file is for people.

KDIR ?= /lib/modules/$(shell uname -r)/build

.PHONY: all module userspace demo test test-debug lint clean

all: module userspace

module:
	@test -e "$(KDIR)/Makefile" || { \
		echo "No kernel headers in $(KDIR): install linux-headers-$$(uname -r), or set KDIR." >&2; \
		exit 1; }
	$(MAKE) -C "$(KDIR)" M="$(CURDIR)" modules

userspace:
	$(MAKE) -f userspace/Makefile

demo:
	@selftests/vm/demo $(MACHINE)

test:
	@selftests/vm/run-tests $(T)

test-debug:
	@selftests/vm/run-debug $(T)

lint:
	@selftests/vm/lint

clean:
	rm -rf build
	if test -e "$(KDIR)/Makefile"; then $(MAKE) -C "$(KDIR)" M="$(CURDIR)" clean; fi
