/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MC_WAKEUP_H
#define MC_WAKEUP_H

#include <linux/list.h>
#include <linux/spinlock.h>

/**
 * struct mc_waiter - a request to be told, once, when a sample exists
 * @node: in &mc_wakeups.waiters while armed, else empty
 * @sequence: the sample
 * @wake: called under a spinlock; also, early, when the sampler halts
 */
struct mc_waiter {
	struct list_head node;
	u64 sequence;
	void (*wake)(struct mc_waiter *waiter);
};

/**
 * struct mc_wakeups - those who wait for one sampler
 * @lock: protects the rest, and the waiters' sequences
 * @waiters: the armed waiters
 * @first: no waiter wants a sample before this one
 */
struct mc_wakeups {
	spinlock_t lock;	/* never taken in an interrupt */
	struct list_head waiters;
	u64 first;
};

void mc_wakeups_init(struct mc_wakeups *wakeups);
void mc_wakeups_arm(struct mc_wakeups *wakeups, struct mc_waiter *waiter, u64 sequence);
void mc_wakeups_cancel(struct mc_wakeups *wakeups, struct mc_waiter *waiter);
void mc_wakeups_fire(struct mc_wakeups *wakeups, u64 sequence);

#endif /* MC_WAKEUP_H */
