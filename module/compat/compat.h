/* SPDX-License-Identifier: GPL-2.0 */
/* Differences between kernels. The build includes this first in every file. */
#ifndef MC_COMPAT_H
#define MC_COMPAT_H

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/version.h>

#include "probed.h"

#if LINUX_VERSION_CODE < KERNEL_VERSION(5, 10, 0)
#error memcounters needs Linux 5.10 or later
#elif !defined(CONFIG_PERF_EVENTS)
#error memcounters needs a kernel with CONFIG_PERF_EVENTS
#endif

#ifndef MC_HAVE_VM_FLAGS_CLEAR
#define vm_flags_set(vma, flags) ((vma)->vm_flags |= (flags))
#define vm_flags_clear(vma, flags) ((vma)->vm_flags &= ~(flags))
#endif

#ifndef MC_HAVE_HRTIMER_SETUP
#define hrtimer_setup(timer, callback, clock, mode) \
	(hrtimer_init(timer, clock, mode), (void)((timer)->function = (callback)))
#endif

#ifdef MC_HAVE_OPEN_ROOT_PATH
#define mc_open_under(root, name, flags) file_open_root(root, name, flags, 0)
#else
#define mc_open_under(root, name, flags) file_open_root((root)->dentry, (root)->mnt, name, flags, 0)
#endif

#ifdef MC_HAVE_CONST_LIST_SORT
#define mc_sorted_node const struct list_head
#else
#define mc_sorted_node struct list_head
#endif

/* It points to const in later kernels. */
#define mc_bus_pointer typeof_member(struct device, bus)

/* What a directory's actor returns. */
#ifdef MC_HAVE_BOOL_FILLDIR
#define mc_filldir_result	bool
#define MC_FILLDIR_GO_ON	true
#else
#define mc_filldir_result	int
#define MC_FILLDIR_GO_ON	0
#endif

#if defined(MC_HAVE_CPU_IS_ISOLATED)
#define mc_cpu_is_isolated(cpu) (cpu_is_isolated(cpu) || !housekeeping_cpu(cpu, HK_TYPE_TICK))
#elif defined(MC_HAVE_HK_TYPE)
#define mc_cpu_is_isolated(cpu) \
	(!housekeeping_cpu(cpu, HK_TYPE_DOMAIN) || !housekeeping_cpu(cpu, HK_TYPE_TICK))
#else
#define mc_cpu_is_isolated(cpu) \
	(!housekeeping_cpu(cpu, HK_FLAG_DOMAIN) || !housekeeping_cpu(cpu, HK_FLAG_TICK))
#endif

#ifdef MC_HAVE_PMU_SCOPE
#define mc_event_spans_die(event)					\
	((event)->event_caps & PERF_EV_CAP_READ_SCOPE &&		\
	 (event)->pmu->scope != PERF_PMU_SCOPE_CORE &&			\
	 (event)->pmu->scope != PERF_PMU_SCOPE_CLUSTER)
#else
#define mc_event_spans_die(event) ((void)(event), false)
#endif

/*
 * From 6.2 on, all PMUs share a CPU's perf context. Until 6.12, which also brought
 * PMU scopes, enabling one event therefore restarts those of every PMU.
 */
#if defined(MC_HAVE_SHARED_PERF_CONTEXT) && !defined(MC_HAVE_PMU_SCOPE)
#define MC_ENABLE_RESTARTS_ALL true
#else
#define MC_ENABLE_RESTARTS_ALL false
#endif

/* From 6.9 on, a set of kfuncs must be marked as one. */
#ifndef MC_HAVE_BTF_KFUNCS
#define BTF_KFUNCS_START(name) BTF_SET8_START(name)
#define BTF_KFUNCS_END(name) BTF_SET8_END(name)
#endif

/* 6.1 lacks the means to keep kfuncs from unprivileged programs. */
#if defined(MC_HAVE_KFUNC_FILTER) && defined(CONFIG_DEBUG_INFO_BTF_MODULES)
#define MC_CAN_HAVE_KFUNCS
#endif

#endif /* MC_COMPAT_H */
