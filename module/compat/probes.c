// SPDX-License-Identifier: GPL-2.0
/* Each block compiles only against a kernel that has the feature it names. */

#ifdef PROBE_VM_FLAGS_CLEAR
#include <linux/mm.h>

void (*probe)(struct vm_area_struct *vma, vm_flags_t flags) = vm_flags_clear;
#endif

#ifdef PROBE_HRTIMER_SETUP
#include <linux/hrtimer.h>

typeof(hrtimer_setup) *probe = hrtimer_setup;
#endif

#ifdef PROBE_KFUNC_FILTER
#include <linux/btf.h>

const struct btf_kfunc_id_set probe = { .filter = NULL };
#endif

#ifdef PROBE_BTF_KFUNCS
#include <linux/btf.h>
#include <linux/btf_ids.h>

BTF_KFUNCS_START(probe_ids)
BTF_KFUNCS_END(probe_ids)

const struct btf_id_set8 *probe = &probe_ids;
#endif

#ifdef PROBE_CPU_IS_ISOLATED
#include <linux/sched/isolation.h>

bool (*probe)(int cpu) = cpu_is_isolated;
#endif

#ifdef PROBE_HK_TYPE
#include <linux/sched/isolation.h>

enum hk_type probe = HK_TYPE_DOMAIN;
#endif

#ifdef PROBE_PMU_SCOPE
#include <linux/perf_event.h>

struct pmu probe = { .scope = PERF_PMU_SCOPE_DIE };
int probe_capability = PERF_EV_CAP_READ_SCOPE;
#endif

#ifdef PROBE_SHARED_PERF_CONTEXT
#include <linux/perf_event.h>

struct perf_event_pmu_context probe;
#endif

#ifdef PROBE_OPEN_ROOT_PATH
#include <linux/fs.h>

struct file *(*probe)(const struct path *root, const char *name, int flags, umode_t mode) =
	file_open_root;
#endif

#ifdef PROBE_BOOL_FILLDIR
#include <linux/fs.h>

static_assert(sizeof(((filldir_t)NULL)(NULL, NULL, 0, 0, 0, 0)) == sizeof(bool));
#endif

#ifdef PROBE_CONST_LIST_SORT
#include <linux/list_sort.h>

list_cmp_func_t probe;
#endif
