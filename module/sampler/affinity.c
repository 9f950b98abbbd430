// SPDX-License-Identifier: GPL-2.0
/* Chooses the CPU that a sampler's thread runs on. The rebuild calls this, under its lock. */

#include <linux/kthread.h>
#include <linux/sched/isolation.h>
#include <linux/topology.h>

#include "sampler/affinity.h"
#include "sampler/counter.h"
#include "sampler/watchdog.h"

#define PARK_TIMEOUT_NS (100 * NSEC_PER_MSEC)

static bool is_isolated(int cpu)
{
	bool isolated;

	/* Where cpusets can change the housekeeping mask, RCU protects it. */
	rcu_read_lock();
	isolated = mc_cpu_is_isolated(cpu);
	rcu_read_unlock();
	return isolated;
}

/* perf lets any CPU of a package read some counters, but each die has its own MSRs. */
static bool reads_without_ipi(const struct mc_counter *counter, int cpu)
{
	int home = mc_counter_cpu(counter);

	return cpu == home || (counter->perf.readable_on_die &&
			       topology_physical_package_id(cpu) ==
			       topology_physical_package_id(home) &&
			       topology_die_id(cpu) == topology_die_id(home));
}

/* Prefers the counter's own CPU, where reads are cheapest, unless that is isolated. */
static int choose_cpu(const struct mc_counter *counter)
{
	int home = mc_counter_cpu(counter), cpu;

	if (!is_isolated(home))
		return home;
	for_each_online_cpu(cpu) {
		if (!is_isolated(cpu) && reads_without_ipi(counter, cpu))
			return cpu;
	}
	return home;
}

static void note_disturbance(struct mc_affinity *affinity, const struct list_head *counters,
			     int cpu)
{
	static struct cpumask disturbed;
	const struct mc_counter *counter;

	cpumask_clear(&disturbed);
	list_for_each_entry(counter, counters, node) {
		int reader;

		if (!counter->perf.event)
			continue;
		reader = reads_without_ipi(counter, cpu) ? cpu : mc_counter_cpu(counter);
		if (is_isolated(reader))
			__cpumask_set_cpu(reader, &disturbed);
	}
	WRITE_ONCE(affinity->nr_disturbed, cpumask_weight(&disturbed));
	WRITE_ONCE(affinity->first_disturbed,
		   affinity->nr_disturbed ? (int)cpumask_first(&disturbed) : MEMCOUNTERS_NOWHERE);
}

/* Binds a parked thread to the CPU that suits its first open counter. */
void mc_affinity_bind(struct mc_affinity *affinity, struct task_struct *thread,
		      const struct list_head *counters)
{
	const struct mc_counter *counter;
	int cpu = MEMCOUNTERS_NOWHERE;

	affinity->bound = false;
	list_for_each_entry(counter, counters, node) {
		if (counter->perf.event) {
			cpu = choose_cpu(counter);
			/* Should this fail, the reads are slower but still right. */
			affinity->bound = !set_cpus_allowed_ptr(thread, cpumask_of(cpu));
			break;
		}
	}
	WRITE_ONCE(affinity->cpu, cpu);
	note_disturbance(affinity, counters, cpu);
}

/*
 * For the thread itself: whether something, such as a change of cpusets, has
 * undone mc_affinity_bind(). It is true only once for each binding.
 */
bool mc_affinity_test_and_clear_moved(struct mc_affinity *affinity)
{
	if (likely(!affinity->bound ||
		   (current->nr_cpus_allowed == 1 && raw_smp_processor_id() == affinity->cpu)))
		return false;
	/* mc_affinity_park() moves a starved thread on purpose. */
	if (kthread_should_park())
		return false;
	affinity->bound = false;
	return true;
}

/*
 * For the thread itself: whether it is on another die of its package. perf would
 * read some events right there, and get that die's MSRs in place of their own.
 */
bool mc_affinity_on_wrong_die(const struct mc_affinity *affinity)
{
	int cpu = raw_smp_processor_id(), home = affinity->cpu;

	return cpu != home && home != MEMCOUNTERS_NOWHERE &&
	       topology_physical_package_id(cpu) == topology_physical_package_id(home) &&
	       topology_die_id(cpu) != topology_die_id(home);
}

/* The thread that mc_affinity_park() waits for. */
static struct task_struct *parking_thread;

static void move_to_next_cpu(void)
{
	unsigned int cpu = cpumask_next(task_cpu(parking_thread), cpu_active_mask);

	if (cpu >= nr_cpu_ids)
		cpu = cpumask_first(cpu_active_mask);
	set_cpus_allowed_ptr(parking_thread, cpumask_of(cpu));
}

static struct mc_watchdog rescue = { .check = move_to_next_cpu, .interval_ns = PARK_TIMEOUT_NS };

/*
 * A thread must run in order to park, and a real-time task may be hogging its CPU.
 * The caller holds the hotplug lock and cannot wait for ever, so the thread is
 * moved from CPU to CPU until it does run.
 */
void mc_affinity_park(struct task_struct *thread, struct workqueue_struct *queue)
{
	parking_thread = thread;
	mc_watchdog_start(&rescue, queue);
	kthread_park(thread);
	mc_watchdog_stop(&rescue);
}
