// SPDX-License-Identifier: GPL-2.0
/*
 * Repeats a check on behalf of a sampler that may be starved. Delayed work would not do: with
 * PREEMPT_RT its timer expires in a thread on one CPU, which can be starved with the sampler.
 */

#include "sampler/watchdog.h"

static enum hrtimer_restart queue_check(struct hrtimer *timer)
{
	struct mc_watchdog *watchdog = container_of(timer, struct mc_watchdog, timer);

	queue_work(watchdog->queue, &watchdog->work);
	return HRTIMER_NORESTART;
}

static void start_timer(struct mc_watchdog *watchdog)
{
	hrtimer_start(&watchdog->timer, ns_to_ktime(watchdog->interval_ns), HRTIMER_MODE_REL_HARD);
}

static void run_check(struct work_struct *work)
{
	struct mc_watchdog *watchdog = container_of(work, struct mc_watchdog, work);

	watchdog->check();
	/* Started from here, the timer leaves a CPU that is hogged or isolated. */
	if (!READ_ONCE(watchdog->stopping))
		start_timer(watchdog);
}

/* @watchdog must be new or stopped. */
void mc_watchdog_start(struct mc_watchdog *watchdog, struct workqueue_struct *queue)
{
	watchdog->queue = queue;
	watchdog->stopping = false;
	INIT_WORK(&watchdog->work, run_check);
	hrtimer_setup(&watchdog->timer, queue_check, CLOCK_MONOTONIC, HRTIMER_MODE_REL_HARD);
	start_timer(watchdog);
}

/* Sleeps until no check is running, and none will. */
void mc_watchdog_stop(struct mc_watchdog *watchdog)
{
	WRITE_ONCE(watchdog->stopping, true);
	/* A check that has not seen the flag can start the timer once more. */
	cancel_work_sync(&watchdog->work);
	hrtimer_cancel(&watchdog->timer);
	/* The timer may have expired in between. */
	cancel_work_sync(&watchdog->work);
}
