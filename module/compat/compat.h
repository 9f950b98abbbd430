/* SPDX-License-Identifier: GPL-2.0 */
/* Differences between kernels. The build includes this first in every file. */
#ifndef MC_COMPAT_H
#define MC_COMPAT_H

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include "probed.h"

#ifndef MC_HAVE_VM_FLAGS_CLEAR
#define vm_flags_clear(vma, flags) ((vma)->vm_flags &= ~(flags))
#endif

/* 6.1 lacks the means to keep kfuncs from unprivileged programs. */
#if defined(MC_HAVE_KFUNC_FILTER) && defined(CONFIG_DEBUG_INFO_BTF_MODULES)
#define MC_CAN_HAVE_KFUNCS
#endif

#endif /* MC_COMPAT_H */
