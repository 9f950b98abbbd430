/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MC_SAMPLER_H
#define MC_SAMPLER_H

#include <linux/list.h>
#include <linux/notifier.h>

#include "ring/ring.h"
#include "ring/wakeup.h"
#include "sampler/affinity.h"
#include "sampler/budget.h"
#include "sampler/holds.h"
#include "sampler/pass_time.h"
#include "sampler/tick_grid.h"
#include "sampler/turns.h"
#include "sampler/watchdog.h"

/**
 * struct mc_sampler - the thread that reads one die's counters
 * @id: its index among the samplers, and the id of its ring
 * @socket: the die's physical package id
 * @die: the die's id
 * @affinity: where the thread runs
 * @thread: the thread, which lives as long as the sampler
 * @parked: whether the thread is parked; only the rebuild uses this
 * @unparked_ns: when it was last unparked
 * @nr_open: counters that are open; with none, the thread stays parked
 * @counted_elsewhere: the quantities that another die's sampler counts for this die
 * @left_out: the flags for its series that tell which dies have no sampler
 * @lacks_pmm: the die has been found to have no persistent memory; only the rebuild uses this
 * @reserved: memory that the rebuild has set aside for the next ring
 * @counters: its &struct mc_counter
 * @series: its &struct mc_series, in the order of their ids
 * @turns: where the counters are in their turns
 * @grid: its copy of the grid, which can be a little later than others'
 * @ring: where it publishes; never NULL
 * @budget: limits the thread's share of its CPU
 * @throttled: the budget has put off the next sample
 * @resumed: there has been no sweep since the thread was unparked, so newly
 *	opened counters have no baseline
 * @rest_until_ns: no sweep may start before this time
 * @swept_ns: the time of the last sweep, or 0
 * @sweep_time: how long reading the counters takes
 * @repeated: a pass has been made again since the last sweep was counted
 * @series_changed: the ring's copy of some status or reason is out of date
 * @sequence: the number of the last sample
 * @tick: the tick of that sample
 * @served_tick: the last tick that cannot count as missed
 * @published_ns: the time of that sample
 * @stride: the ticks from one sample to the next. It is 0 if that has changed since
 *	the last sample, and the ticks in between then do not count as missed.
 * @measured_ns: @published_ns, or 0 while the ring has only a baseline
 * @sample_wanted: a holder has shortened the interval since the last sample
 * @fresh_wanted: somebody waits for a sweep
 * @fresh_ns: when the last sweep made on request began
 * @wakeups: readers that wait for a sample or a sweep
 * @cost: as in &struct memcounters_ring_info
 *
 * From @counters to @stride, fields belong to the thread while it runs and to
 * the rebuild while it is parked, so they need no lock.
 */
struct mc_sampler {
	u32 id;
	int socket;
	int die;
	struct mc_affinity affinity;
	struct task_struct *thread;
	bool parked;
	u64 unparked_ns;
	unsigned int nr_open;
	DECLARE_BITMAP(counted_elsewhere, MC_NR_QUANTITIES);
	u32 left_out;
	bool lacks_pmm;
	struct mc_ring_memory reserved;

	struct list_head counters;
	struct list_head series;
	struct mc_turns turns;
	struct mc_grid grid;
	struct mc_ring __rcu *ring;
	struct mc_budget budget;
	bool throttled;
	bool resumed;
	u64 rest_until_ns;
	u64 swept_ns;
	struct mc_pass_time sweep_time;
	bool repeated;
	bool series_changed;
	u64 sequence;
	u64 tick;
	u64 served_tick;
	u64 published_ns;
	u32 stride;

	u64 measured_ns;
	atomic_t sample_wanted;
	atomic_t fresh_wanted;
	u64 fresh_ns;
	struct mc_wakeups wakeups;
	struct {
		u64 missed_ticks;
		u64 throttled_ticks;
		u64 sweeps;
		u64 repeated_sweeps;
		u64 busy_ns;
		u64 max_busy_ns;
	} cost;
};

/* The ring, for the thread or for the rebuild: nobody else replaces it. */
static inline struct mc_ring *mc_sampler_own_ring(const struct mc_sampler *sampler)
{
	return rcu_dereference_raw(sampler->ring);
}

/* What the listeners are told, together with the &struct mc_sampler. */
enum mc_sampler_event {
	MC_SAMPLER_PUBLISHED,
	MC_SAMPLER_HALTED,
	MC_SAMPLER_LATE,
};

int mc_sampler_init(void (*moved)(void));
void mc_sampler_exit(void);

/* Readers use these through demand.h, which also wakes the samplers. */
void mc_samplers_add_listener(struct notifier_block *block);
int mc_samplers_remove_listener(struct notifier_block *block);

void mc_samplers_start_watchdog(struct mc_watchdog *watchdog);

struct mc_sampler *mc_sampler_create(u32 id, int socket, int die, struct mc_grid grid);
void mc_sampler_destroy(struct mc_sampler *sampler);
void mc_sampler_report_if_late(struct mc_sampler *sampler);
void mc_sampler_park(struct mc_sampler *sampler);
void mc_sampler_resume(struct mc_sampler *sampler);
void mc_sampler_halt(struct mc_sampler *sampler, enum memcounters_reason reason);

#endif /* MC_SAMPLER_H */
