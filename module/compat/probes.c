// SPDX-License-Identifier: GPL-2.0
/* Each block compiles only against a kernel that has the feature it names. */

#ifdef PROBE_VM_FLAGS_CLEAR
#include <linux/mm.h>

void (*probe)(struct vm_area_struct *vma, vm_flags_t flags) = vm_flags_clear;
#endif
