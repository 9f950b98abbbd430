// SPDX-License-Identifier: GPL-2.0
/*
 * The core PMU that QEMU lacks. It has four counters, which advance at fixed rates
 * while they are scheduled. It cannot sample.
 */

#include <linux/math64.h>
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/sched/clock.h>

#define NR_COUNTERS 4
#define LOADS(cache)	PERF_COUNT_HW_CACHE_##cache
#define MISSES(cache)	(LOADS(cache) | PERF_COUNT_HW_CACHE_RESULT_MISS << 16)

/* Any other event is one that this CPU lacks. */
static const struct {
	u32 type;
	u64 config;
	unsigned int per_us;
} events[] = {
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, 2000 },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, 3000 },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES, 80 },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES, 20 },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS, 500 },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES, 10 },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_BUS_CYCLES, 100 },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND, 700 },
	{ PERF_TYPE_HW_CACHE, LOADS(L1D), 900 },
	{ PERF_TYPE_HW_CACHE, MISSES(L1D), 45 },
	{ PERF_TYPE_HW_CACHE, MISSES(L1I), 13 },
	{ PERF_TYPE_HW_CACHE, LOADS(LL), 60 },
	{ PERF_TYPE_HW_CACHE, MISSES(LL), 17 },
	{ PERF_TYPE_HW_CACHE, MISSES(DTLB), 7 },
	{ PERF_TYPE_HW_CACHE, MISSES(ITLB), 3 },
	{ PERF_TYPE_RAW, 0x3f24, 33 },
};

static DEFINE_PER_CPU(unsigned int, nr_active);

static int event_init(struct perf_event *event)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(events); i++) {
		if (events[i].type != event->attr.type || events[i].config != event->attr.config)
			continue;
		event->hw.config = events[i].per_us;
		return is_sampling_event(event) ? -EOPNOTSUPP : 0;
	}
	return -ENOENT;
}

static u64 counts_now(const struct perf_event *event)
{
	return div_u64(local_clock() * event->hw.config, NSEC_PER_USEC);
}

static void event_read(struct perf_event *event)
{
	u64 now = counts_now(event);

	local64_add(now - local64_xchg(&event->hw.prev_count, now), &event->count);
}

static void event_start(struct perf_event *event, int flags)
{
	local64_set(&event->hw.prev_count, counts_now(event));
}

static void event_stop(struct perf_event *event, int flags)
{
	event_read(event);
}

static int event_add(struct perf_event *event, int flags)
{
	if (this_cpu_read(nr_active) == NR_COUNTERS)
		return -EAGAIN;
	this_cpu_inc(nr_active);
	event_start(event, flags);
	return 0;
}

static void event_del(struct perf_event *event, int flags)
{
	event_stop(event, flags);
	this_cpu_dec(nr_active);
}

static struct pmu pmu = {
	.module = THIS_MODULE,
	.task_ctx_nr = perf_hw_context,
	.event_init = event_init,
	.add = event_add,
	.del = event_del,
	.start = event_start,
	.stop = event_stop,
	.read = event_read,
};

/* perf gives the generic events to the PMU that has the raw type. */
static int __init core_pmu_init(void)
{
	return perf_pmu_register(&pmu, "cpu", PERF_TYPE_RAW);
}

static void __exit core_pmu_exit(void)
{
	perf_pmu_unregister(&pmu);
}

module_init(core_pmu_init);
module_exit(core_pmu_exit);

MODULE_DESCRIPTION("An imitated core PMU, for testing memcounters run");
MODULE_LICENSE("GPL");
