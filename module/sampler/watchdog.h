/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MC_WATCHDOG_H
#define MC_WATCHDOG_H

#include <linux/hrtimer.h>
#include <linux/workqueue.h>

/**
 * struct mc_watchdog - a check that repeats even while a real-time task hogs a CPU
 * @check: the check, which may sleep; set by the owner
 * @interval_ns: the time before each check; set by the owner
 * @queue: an unbound workqueue, so that @work runs on a CPU that is free
 * @timer: queues @work
 * @work: calls @check, and starts @timer again
 * @stopping: @work must not start @timer again
 */
struct mc_watchdog {
	void (*check)(void);
	u64 interval_ns;
	struct workqueue_struct *queue;
	struct hrtimer timer;
	struct work_struct work;
	bool stopping;
};

void mc_watchdog_start(struct mc_watchdog *watchdog, struct workqueue_struct *queue);
void mc_watchdog_stop(struct mc_watchdog *watchdog);

#endif /* MC_WATCHDOG_H */
