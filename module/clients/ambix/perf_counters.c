// SPDX-License-Identifier: GPL-2.0
/* A replacement for Ambix's perf_counters.c, over memcounters' client API. */

#include <linux/jiffies.h>
#include <linux/math64.h>
#include <linux/mutex.h>
#include <linux/printk.h>
#include <linux/sizes.h>
#include <linux/spinlock.h>

#include <memcounters/client.h>

#include "perf_counters.h"

#define LINE_BYTES 64
#define EVENT(code, name) { { code, LINE_BYTES, SZ_1M, name, "MiB" } }

/* The getters and perf_counters_read_change() each have a position of their own. */
enum { FOR_RATE, FOR_CHANGE, NR_CURSORS };

/* Indexed by quantity. */
static struct event {
	struct counter_t info;
	struct memcounters_cursor *cursors[NR_CURSORS];
} events[] = {
	[MEMCOUNTERS_DDR_READ] = EVENT(0x0304, "ddr.read"),
	[MEMCOUNTERS_DDR_WRITE] = EVENT(0x0c04, "ddr.write"),
	[MEMCOUNTERS_PMM_READ] = EVENT(0xe3, "pmm.read"),
	[MEMCOUNTERS_PMM_WRITE] = EVENT(0xe7, "pmm.write"),
};

size_t EVENTs_size;

static struct memcounters_client hold;
/* Orders the calls that change state. */
static DEFINE_MUTEX(state_lock);
/* Protects the cursors while they are enabled; both locks are needed to change that. */
static DEFINE_SPINLOCK(cursor_lock);
static bool enabled;

static void set_enabled(bool now_enabled)
{
	spin_lock(&cursor_lock);
	enabled = now_enabled;
	spin_unlock(&cursor_lock);
}

static void disable(void)
{
	if (!enabled)
		return;
	set_enabled(false);
	memcounters_unregister(&hold);
}

static void destroy_cursors(void)
{
	unsigned int quantity, i;

	EVENTs_size = 0;
	for (quantity = 0; quantity < ARRAY_SIZE(events); quantity++) {
		for (i = 0; i < NR_CURSORS; i++) {
			memcounters_cursor_destroy(events[quantity].cursors[i]);
			events[quantity].cursors[i] = NULL;
		}
	}
}

/* A gap that will pass, such as a stop, is no reason to fail a load. */
static bool is_counted(unsigned int quantity)
{
	struct memcounters_result result;
	int err = memcounters_read(quantity, MEMCOUNTERS_SYSTEM, 0, &result);

	if (err != -ENODATA)
		return !err;
	return result.reason != MEMCOUNTERS_REASON_UNSUPPORTED &&
	       result.reason != MEMCOUNTERS_REASON_NO_PMU &&
	       result.reason != MEMCOUNTERS_REASON_NO_EVENT &&
	       result.reason != MEMCOUNTERS_REASON_REFUSED;
}

static int create_cursors(void)
{
	struct memcounters_cursor **cursors;
	unsigned int quantity, i;

	for (quantity = 0; quantity < ARRAY_SIZE(events); quantity++) {
		if (!is_counted(quantity)) {
			pr_err("perf_counters: %s is not counted; see 'memcounters status'\n",
			       events[quantity].info.name);
			return -ENODEV;
		}
		cursors = events[quantity].cursors;
		for (i = 0; i < NR_CURSORS; i++) {
			cursors[i] = memcounters_cursor_create(quantity, MEMCOUNTERS_SYSTEM);
			if (!cursors[i])
				return -ENOMEM;
		}
	}
	EVENTs_size = ARRAY_SIZE(events);
	return 0;
}

int perf_counters_init(void)
{
	int err;

	mutex_lock(&state_lock);
	err = EVENTs_size ? 0 : create_cursors();
	if (err)
		destroy_cursors();
	mutex_unlock(&state_lock);
	return err;
}

void perf_counters_cleanup(void)
{
	mutex_lock(&state_lock);
	disable();
	destroy_cursors();
	mutex_unlock(&state_lock);
}

void perf_counters_enable(void)
{
	struct memcounters_result unused;
	unsigned int quantity, i;

	mutex_lock(&state_lock);
	if (EVENTs_size && !enabled && !memcounters_register(&hold)) {
		for (quantity = 0; quantity < ARRAY_SIZE(events); quantity++) {
			for (i = 0; i < NR_CURSORS; i++)
				memcounters_cursor_read(events[quantity].cursors[i], &unused);
		}
		set_enabled(true);
	}
	mutex_unlock(&state_lock);
}

void perf_counters_disable(void)
{
	mutex_lock(&state_lock);
	disable();
	mutex_unlock(&state_lock);
}

/* Returns -ENODEV if disabled, or what the cursor does. */
static int advance(unsigned int quantity, unsigned int cursor, struct memcounters_result *result)
{
	int err = -ENODEV;

	spin_lock(&cursor_lock);
	if (enabled)
		err = memcounters_cursor_read(events[quantity].cursors[cursor], result);
	spin_unlock(&cursor_lock);
	return err;
}

static unsigned long long mib_per_second(unsigned int quantity)
{
	struct memcounters_result result;
	int err = advance(quantity, FOR_RATE, &result);

	/* Asked twice in one period, answer for that period rather than with too little. */
	if (err != -ENODEV && result.reason == MEMCOUNTERS_REASON_NO_SAMPLE)
		err = memcounters_read(quantity, MEMCOUNTERS_SYSTEM, 0, &result);
	if (err || result.flags & MEMCOUNTERS_RESULT_STALE) {
		pr_warn_ratelimited("perf_counters: %s is unavailable, and reads as 0\n",
				    events[quantity].info.name);
		return 0;
	}
	if (result.status == MEMCOUNTERS_STATUS_PARTIAL)
		pr_warn_ratelimited("perf_counters: %s has a gap, and reads too low\n",
				    events[quantity].info.name);
	return DIV_ROUND_CLOSEST_ULL(result.rate, SZ_1M);
}

unsigned long long perf_counters_ddr_reads(void)
{
	return mib_per_second(MEMCOUNTERS_DDR_READ);
}

unsigned long long perf_counters_ddr_writes(void)
{
	return mib_per_second(MEMCOUNTERS_DDR_WRITE);
}

unsigned long long perf_counters_pmm_reads(void)
{
	return mib_per_second(MEMCOUNTERS_PMM_READ);
}

unsigned long long perf_counters_pmm_writes(void)
{
	return mib_per_second(MEMCOUNTERS_PMM_WRITE);
}

bool perf_counters_read_change(size_t idx, u64 *value, u64 *elapsed)
{
	struct memcounters_result result;
	bool measured = idx < ARRAY_SIZE(events) && !advance(idx, FOR_CHANGE, &result);

	*value = measured ? result.amount / LINE_BYTES : 0;
	*elapsed = measured ? DIV_ROUND_CLOSEST_ULL(result.span_ns, TICK_NSEC) : 0;
	return measured;
}

struct counter_t *perf_counters_info(size_t idx)
{
	return idx < EVENTs_size ? &events[idx].info : NULL;
}

u64 jiffies_to_sec(const u64 jf)
{
	return DIV_ROUND_CLOSEST_ULL(jf, HZ) ?: 1;
}
