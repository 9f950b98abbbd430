// SPDX-License-Identifier: GPL-2.0
/* An example policy: decides which way pages should move. It moves none. */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>
#include <linux/workqueue.h>

#include <memcounters/client.h>

#define WINDOW_NS	(100 * NSEC_PER_MSEC)
#define MB		1000000ULL

static int node = NUMA_NO_NODE;
module_param(node, int, 0444);
MODULE_PARM_DESC(node, "The slow node (default: the slow memory of all sockets)");

static unsigned int busy_mbps = 4000;
module_param(busy_mbps, uint, 0644);
MODULE_PARM_DESC(busy_mbps, "Promote above this traffic, and demote below a quarter of it");

static unsigned int slow_ns = 500;
module_param(slow_ns, uint, 0644);
MODULE_PARM_DESC(slow_ns, "Promote above this latency, whatever the traffic");

enum decision { HOLD, PROMOTE, DEMOTE };

static struct memcounters_place place;

static bool measure(enum memcounters_quantity quantity, struct memcounters_result *result)
{
	return !memcounters_read(quantity, place, WINDOW_NS, result) &&
	       !(result->flags & MEMCOUNTERS_RESULT_STALE);
}

static enum decision decide(void)
{
	struct memcounters_result reads, writes, latency;
	u64 busy = READ_ONCE(busy_mbps) * MB;

	if (!measure(MEMCOUNTERS_PMM_READ, &reads) || !measure(MEMCOUNTERS_PMM_WRITE, &writes))
		return HOLD;
	if (reads.rate + writes.rate > busy)
		return PROMOTE;
	/* There is no latency if it is not counted, or if nothing was read. */
	if (measure(MEMCOUNTERS_PMM_LATENCY, &latency) &&
	    latency.rate > (u64)READ_ONCE(slow_ns) * MEMCOUNTERS_RATIO_SCALE)
		return PROMOTE;
	/* A partial rate is a lower bound: it cannot show that the tier is quiet. */
	if (max(reads.status, writes.status) == MEMCOUNTERS_STATUS_PARTIAL)
		return HOLD;
	return reads.rate + writes.rate < busy / 4 ? DEMOTE : HOLD;
}

static void step(struct work_struct *work)
{
	static const char * const names[] = { "hold", "promote", "demote" };
	static enum decision last = HOLD;
	enum decision decision = decide();

	if (decision != last)
		pr_info("%s\n", names[decision]);
	last = decision;
	schedule_delayed_work(to_delayed_work(work), nsecs_to_jiffies(WINDOW_NS));
}

static DECLARE_DELAYED_WORK(step_work, step);
static struct memcounters_client client;

static int __init tier_policy_init(void)
{
	struct memcounters_result result;
	int err;

	place = node == NUMA_NO_NODE ? MEMCOUNTERS_SYSTEM : MEMCOUNTERS_NODE(node);
	err = memcounters_read(MEMCOUNTERS_PMM_READ, place, 0, &result);
	if (err && err != -ENODATA) {
		pr_err("node=%d: cannot read pmm.read there: %pe\n", node, ERR_PTR(err));
		return err;
	}
	err = memcounters_register(&client);
	if (err)
		return err;
	schedule_delayed_work(&step_work, 0);
	return 0;
}

static void __exit tier_policy_exit(void)
{
	cancel_delayed_work_sync(&step_work);
	memcounters_unregister(&client);
}

module_init(tier_policy_init);
module_exit(tier_policy_exit);

MODULE_DESCRIPTION("An example memory tiering policy that reads memcounters");
MODULE_LICENSE("GPL");
