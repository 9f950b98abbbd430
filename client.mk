# SPDX-License-Identifier: GPL-2.0
# For the Kbuild file of a module that uses memcounters:
#
#	include /usr/src/memcounters/client.mk
#
# The symbols are those of a build beside this file, or else of DKMS's for the kernel.

memcounters-top := $(dir $(lastword $(MAKEFILE_LIST)))
memcounters-symbols := $(firstword $(wildcard $(memcounters-top)Module.symvers \
	/var/lib/dkms/memcounters/kernel-$(KERNELRELEASE)-$(shell uname -m)/module/Module.symvers))

ccflags-y += -I$(memcounters-top)module/include
KBUILD_EXTRA_SYMBOLS += $(memcounters-symbols)

# Cleaning reads no configuration, and needs no symbols.
ifeq ($(CONFIG_MODULES)$(memcounters-symbols),y)
$(error memcounters is not built for Linux $(KERNELRELEASE): run 'sudo dkms autoinstall -k $(KERNELRELEASE)')
endif
