// SPDX-License-Identifier: GPL-2.0
/* Each block compiles only against a kernel that has the feature it names. */

#ifdef PROBE_VM_FLAGS_CLEAR
#include <linux/mm.h>

void (*probe)(struct vm_area_struct *vma, vm_flags_t flags) = vm_flags_clear;
#endif

#ifdef PROBE_CONST_BUS_TYPE
#include <linux/device.h>

int (*probe)(const struct bus_type *bus, struct notifier_block *block) = bus_register_notifier;
#endif
