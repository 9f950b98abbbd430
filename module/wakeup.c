// SPDX-License-Identifier: GPL-2.0
/* Wake-ups by sample number. A sample that nobody waits for costs one compare. */

#include <linux/limits.h>
#include <linux/minmax.h>

#include "wakeup.h"

void mc_wakeups_init(struct mc_wakeups *wakeups)
{
	spin_lock_init(&wakeups->lock);
	INIT_LIST_HEAD(&wakeups->waiters);
	wakeups->first = U64_MAX;
}

/* Arms or moves a waiter. Look at the ring afterwards: the sample may be there. */
void mc_wakeups_arm(struct mc_wakeups *wakeups, struct mc_waiter *waiter, u64 sequence)
{
	spin_lock(&wakeups->lock);
	waiter->sequence = sequence;
	list_move_tail(&waiter->node, &wakeups->waiters);
	WRITE_ONCE(wakeups->first, min(wakeups->first, sequence));
	spin_unlock(&wakeups->lock);
	/* Either the caller sees the sample, or mc_wakeups_fire() sees the waiter. */
	smp_mb();
}

/* On return the waiter's function is not running, and will not be called. */
void mc_wakeups_cancel(struct mc_wakeups *wakeups, struct mc_waiter *waiter)
{
	spin_lock(&wakeups->lock);
	list_del_init(&waiter->node);
	spin_unlock(&wakeups->lock);
}

/* Wakes those who wait for sample @sequence or an earlier one. */
void mc_wakeups_fire(struct mc_wakeups *wakeups, u64 sequence)
{
	struct mc_waiter *waiter, *next;
	u64 first = U64_MAX;

	/* Pairs with mc_wakeups_arm(). */
	smp_mb();
	if (sequence < READ_ONCE(wakeups->first))
		return;

	spin_lock(&wakeups->lock);
	list_for_each_entry_safe(waiter, next, &wakeups->waiters, node) {
		if (waiter->sequence > sequence) {
			first = min(first, waiter->sequence);
			continue;
		}
		list_del_init(&waiter->node);
		waiter->wake(waiter);
	}
	WRITE_ONCE(wakeups->first, first);
	spin_unlock(&wakeups->lock);
}
