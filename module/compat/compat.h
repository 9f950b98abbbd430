/* SPDX-License-Identifier: GPL-2.0 */
/* Differences between kernels. The build includes this first in every file. */
#ifndef MC_COMPAT_H
#define MC_COMPAT_H

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include "probed.h"

#ifndef MC_HAVE_VM_FLAGS_CLEAR
#define vm_flags_clear(vma, flags) ((vma)->vm_flags &= ~(flags))
#endif

#if defined(MC_HAVE_CPU_IS_ISOLATED)
#define mc_cpu_is_isolated(cpu) cpu_is_isolated(cpu)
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
	 (event)->pmu->scope != PERF_PMU_SCOPE_CORE && (event)->pmu->scope != PERF_PMU_SCOPE_CLUSTER)
#else
#define mc_event_spans_die(event) false
#endif

/* 6.1 lacks the means to keep kfuncs from unprivileged programs. */
#if defined(MC_HAVE_KFUNC_FILTER) && defined(CONFIG_DEBUG_INFO_BTF_MODULES)
#define MC_CAN_HAVE_KFUNCS
#endif

#endif /* MC_COMPAT_H */
