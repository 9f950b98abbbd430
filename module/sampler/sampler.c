// SPDX-License-Identifier: GPL-2.0
/* The sampler's thread: sleep until a deadline, sweep the counters, publish. */

#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/kthread.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "base/alloc.h"
#include "sampler/sampler.h"
#include "sampler/series.h"

#define MIN_FRESH_INTERVAL_NS	NSEC_PER_MSEC
#define MIN_UNPARKED_NS		NSEC_PER_MSEC
#define MAX_PASSES		3
/* A sleep after each sweep makes the scheduler update the CPU time that the budget uses. */
#define MIN_SLEEP_NS		(50 * NSEC_PER_USEC)

static ATOMIC_NOTIFIER_HEAD(listeners);
/* For short work on the samplers' behalf, on whichever CPU is free. */
static struct workqueue_struct *workqueue;
static void (*on_moved)(void) __ro_after_init;

/* A sampler calls @moved when it needs mc_sampler_resume() to choose its CPU again. */
int __init mc_sampler_init(void (*moved)(void))
{
	on_moved = moved;
	workqueue = alloc_workqueue(KBUILD_MODNAME "-wake", WQ_UNBOUND | WQ_HIGHPRI, 0);
	return workqueue ? 0 : -ENOMEM;
}

void mc_sampler_exit(void)
{
	destroy_workqueue(workqueue);
}

/* Has @block called, under RCU, with each &enum mc_sampler_event of every sampler. */
void mc_samplers_add_listener(struct notifier_block *block)
{
	atomic_notifier_chain_register(&listeners, block);
}

/* Sleeps until no call of @block is running. Returns -ENOENT if it was not added. */
int mc_samplers_remove_listener(struct notifier_block *block)
{
	return atomic_notifier_chain_unregister(&listeners, block);
}

/* Starts @watchdog on the samplers' workqueue. */
void mc_samplers_start_watchdog(struct mc_watchdog *watchdog)
{
	mc_watchdog_start(watchdog, workqueue);
}

/* A starved sampler cannot tell its listeners, so another thread calls this now and then. */
void mc_sampler_report_if_late(struct mc_sampler *sampler)
{
	u64 measured_ns = READ_ONCE(sampler->measured_ns);

	if (measured_ns && ktime_get_ns() > measured_ns + MC_MAX_LAG_NS)
		atomic_notifier_call_chain(&listeners, MC_SAMPLER_LATE, sampler);
}

/*
 * Reads counters with @pass, and returns the time that the readings stand for. A pause
 * halfway would move traffic from one sample into the next, as a spike, so a pass that
 * took much longer than usual is made again.
 */
static __always_inline u64 read_counters(struct mc_sampler *sampler,
					 void (*pass)(struct list_head *counters), u64 start_ns,
					 struct mc_pass_time *time)
{
	u64 limit_ns = mc_pass_limit(time), end_ns;
	unsigned int passes = 1;

	pass(&sampler->counters);
	end_ns = ktime_get_ns();
	mc_pass_note_first(time, end_ns - start_ns);
	while (unlikely(end_ns - start_ns > limit_ns) && passes++ < MAX_PASSES) {
		sampler->repeated = true;
		start_ns = end_ns;
		pass(&sampler->counters);
		end_ns = ktime_get_ns();
	}

	time->last_ns = end_ns - start_ns;
	/* A coarse clock must not give two sweeps the same time. */
	return max(start_ns + time->last_ns / 2, sampler->swept_ns + 1);
}

/* Brings the running values up to date. */
static void sweep(struct mc_sampler *sampler, u64 start_ns)
{
	u64 time_ns = read_counters(sampler, mc_counters_read, start_ns, &sampler->sweep_time);
	u64 span_ns = sampler->swept_ns ? time_ns - sampler->swept_ns : 0;

	sampler->swept_ns = time_ns;
	mc_counters_update_deltas(&sampler->counters, span_ns);
	sampler->series_changed |= mc_series_accumulate(&sampler->series, span_ns);
	WRITE_ONCE(sampler->cost.sweeps, sampler->cost.sweeps + 1);
	if (unlikely(sampler->repeated)) {
		WRITE_ONCE(sampler->cost.repeated_sweeps, sampler->cost.repeated_sweeps + 1);
		sampler->repeated = false;
	}
}

/* Stops at the ring's last series: the list has more if a new ring could not be allocated. */
#define for_each_published_series(sampler, ring, each, i)				\
	for (i = 0, each = list_first_entry(&(sampler)->series, struct mc_series, node);\
	     i < (ring)->nr_series; i++, each = list_next_entry(each, node))

static void publish_series_states(struct mc_sampler *sampler)
{
	struct mc_ring *ring = mc_sampler_own_ring(sampler);
	struct mc_series *series;
	u32 i;

	for_each_published_series(sampler, ring, series, i) {
		WRITE_ONCE(ring->series[i].error, series->public.error);
		WRITE_ONCE(ring->series[i].reason, series->public.reason);
		WRITE_ONCE(ring->series[i].status, series->public.status);
		WRITE_ONCE(ring->series[i].node, series->public.node);
	}
	sampler->series_changed = false;
}

static void fill_slot(struct mc_sampler *sampler, struct memcounters_slot *slot, u64 tick)
{
	const struct mc_ring *ring = mc_sampler_own_ring(sampler);
	struct mc_series *series;
	u32 i;

	slot->sweep_ns = min_t(u64, sampler->sweep_time.last_ns, U32_MAX);
	slot->tick = tick;
	slot->time_ns = sampler->swept_ns;
	for_each_published_series(sampler, ring, series, i) {
		slot->values[i] = series->value;
		if (series->divisor)
			mc_slot_set_divisor(slot, &ring->series[i], series->divisor);
	}
}

static void set_running(struct mc_ring *ring, bool running)
{
	/* A reader that sees the flag must see the sample too; pairs with mc_ring_running(). */
	smp_store_release(&ring->header->flags, running ? MEMCOUNTERS_RING_RUNNING : 0);
}

/* Clears a flag that readers set. The plain read spares the usual case an atomic operation. */
static bool test_and_clear(atomic_t *flag)
{
	return atomic_read(flag) && atomic_xchg(flag, 0);
}

static void publish_interval(struct mc_sampler *sampler, u32 interval_ns)
{
	/* A reader that sees a shorter interval must see the sample that keeps to it too. */
	smp_store_release(&mc_sampler_own_ring(sampler)->header->interval_ns, interval_ns);
}

static void count_missed_ticks(struct mc_sampler *sampler, u64 missed)
{
	WRITE_ONCE(sampler->cost.missed_ticks, sampler->cost.missed_ticks + missed);
	if (!sampler->throttled || !missed)
		return;
	if (!sampler->cost.throttled_ticks)
		pr_warn("socket %d die %d: the sampler skips ticks to keep to its share of CPU; a sweep of %u counters takes %llu us, so use a longer period or fewer series\n",
			sampler->socket, sampler->die, sampler->nr_open,
			div_u64(sampler->sweep_time.last_ns, NSEC_PER_USEC));
	WRITE_ONCE(sampler->cost.throttled_ticks, sampler->cost.throttled_ticks + missed);
}

static void publish_sample(struct mc_sampler *sampler, u32 stride)
{
	struct mc_ring *ring = mc_sampler_own_ring(sampler);
	const struct mc_grid *grid = &sampler->grid;
	u64 tick = mc_grid_tick(grid, sampler->swept_ns);
	struct memcounters_slot *slot = mc_ring_begin(ring, sampler->sequence + 1);

	fill_slot(sampler, slot, tick);
	mc_ring_commit(ring, slot);
	if (!mc_ring_running(ring))
		set_running(ring, true);
	else	/* Pairs with demand.c, whose callers go on to read the sample. */
		smp_store_release(&sampler->measured_ns, sampler->swept_ns);

	if (sampler->stride) {
		count_missed_ticks(sampler, mc_grid_missed(sampler->served_tick, tick, stride));
		sampler->served_tick = tick;
	} else {
		publish_interval(sampler, stride * grid->period_ns);
		/* The first sample at a new rate is off the grid, and serves the nearest tick. */
		sampler->served_tick = mc_grid_tick(grid, sampler->swept_ns + grid->period_ns / 2);
	}
	sampler->throttled = false;
	test_and_clear(&sampler->sample_wanted);
	sampler->stride = stride;
	sampler->tick = tick;
	WRITE_ONCE(sampler->sequence, sampler->sequence + 1);
	sampler->published_ns = sampler->swept_ns;
	atomic_notifier_call_chain(&listeners, MC_SAMPLER_PUBLISHED, sampler);
}

static void publish_fresh(struct mc_sampler *sampler, u64 start_ns)
{
	struct memcounters_slot *slot = mc_sampler_own_ring(sampler)->fresh;

	mc_slot_begin(slot);
	slot->sequence = sampler->sequence;
	fill_slot(sampler, slot, sampler->tick);
	mc_slot_commit(slot);
	/* Pairs with demand.c, whose callers go on to read the slot. */
	smp_store_release(&sampler->fresh_ns, start_ns);
}

static void take_sample(struct mc_sampler *sampler, u64 due_ns, u32 stride)
{
	/* Taken before the clock is read, so that the sweep starts after the request. */
	bool fresh = test_and_clear(&sampler->fresh_wanted);
	struct mc_turns *turns = &sampler->turns;
	u64 start_ns = ktime_get_ns();
	u64 busy_ns;

	sweep(sampler, start_ns);
	sampler->resumed = false;
	if (sampler->series_changed)
		publish_series_states(sampler);
	if (start_ns >= due_ns)
		publish_sample(sampler, stride);
	if (fresh)
		publish_fresh(sampler, start_ns);
	mc_wakeups_swept(&sampler->wakeups, sampler->sequence);
	if (turns->needed && mc_turns_take(turns, &sampler->counters, start_ns))
		read_counters(sampler, mc_counters_begin_turn, ktime_get_ns(), &turns->baseline);

	busy_ns = ktime_get_ns() - start_ns;
	sampler->rest_until_ns = start_ns + busy_ns + MIN_SLEEP_NS;
	WRITE_ONCE(sampler->cost.busy_ns, sampler->cost.busy_ns + busy_ns);
	if (busy_ns > sampler->cost.max_busy_ns)
		WRITE_ONCE(sampler->cost.max_busy_ns, busy_ns);
}

static u32 current_stride(const struct mc_sampler *sampler)
{
	if (atomic_read(&sampler->sample_wanted))
		return 1;
	return mc_grid_stride(&sampler->grid, mc_holds_interval());
}

/* Readers hear of a longer interval before the sleep, and of a shorter with its first sample. */
static void change_stride(struct mc_sampler *sampler, u32 stride)
{
	u32 interval_ns = stride * sampler->grid.period_ns;

	sampler->stride = 0;
	if (interval_ns > mc_sampler_own_ring(sampler)->header->interval_ns)
		publish_interval(sampler, interval_ns);
}

/* The tick at which the next sample is due: the next one that the budget allows. */
static u64 next_sample(struct mc_sampler *sampler, u32 stride, u64 now_ns)
{
	u64 allowed_ns = mc_budget_next_sample(&sampler->budget), due_ns;
	const struct mc_grid *grid = &sampler->grid;

	if (!mc_ring_running(mc_sampler_own_ring(sampler)))
		return 0;
	due_ns = mc_grid_due(grid, sampler->published_ns, stride);
	if (unlikely(allowed_ns > max(due_ns, now_ns)))
		sampler->throttled = true;
	if (likely(!sampler->throttled))
		return due_ns;
	return max(due_ns, mc_grid_after(grid, allowed_ns, stride));
}

/* When to sweep next: for the sample at @due_ns, or earlier for a baseline or a request. */
static u64 next_sweep(const struct mc_sampler *sampler, u64 due_ns)
{
	const struct mc_budget *budget = &sampler->budget;
	u64 sweep_ns = max(sampler->resumed ? 0 : due_ns, mc_budget_next_sample(budget));
	u64 request_ns;

	if (atomic_read(&sampler->fresh_wanted)) {
		request_ns = max(sampler->fresh_ns + MIN_FRESH_INTERVAL_NS,
				 mc_budget_next_request(budget));
		sweep_ns = min(sweep_ns, request_ns);
	}
	return max(sweep_ns, sampler->rest_until_ns);
}

/* Sweeps if that is due, and otherwise sleeps until it is or until something changes. */
static void sweep_or_sleep(struct mc_sampler *sampler)
{
	u64 now_ns = ktime_get_ns(), due_ns, sweep_ns;
	ktime_t deadline;
	u32 stride;

	mc_budget_charge(&sampler->budget, READ_ONCE(current->se.sum_exec_runtime),
			 sampler->sweep_time.last_ns, now_ns);

	/* From here on, a change of demand cuts the sleep short. */
	set_current_state(TASK_IDLE);
	stride = current_stride(sampler);
	if (stride != sampler->stride)
		change_stride(sampler, stride);
	due_ns = next_sample(sampler, stride, now_ns);
	sweep_ns = next_sweep(sampler, due_ns);

	deadline = ns_to_ktime(sweep_ns);
	if (now_ns < sweep_ns && !kthread_should_park() && !kthread_should_stop())
		schedule_hrtimeout(&deadline, HRTIMER_MODE_ABS);
	__set_current_state(TASK_RUNNING);
	if (now_ns < sweep_ns)
		return;

	if (mc_affinity_test_and_clear_moved(&sampler->affinity))
		on_moved();
	if (mc_affinity_on_wrong_die(&sampler->affinity))
		sampler->rest_until_ns = now_ns + sampler->grid.period_ns;
	else
		take_sample(sampler, due_ns, stride);
}

static int sampler_thread(void *data)
{
	struct mc_sampler *sampler = data;

	while (!kthread_should_stop()) {
		sweep_or_sleep(sampler);
		if (kthread_should_park()) {
			/*
			 * The counters may be closed next, so collect what they hold. This
			 * sweep does not wait for the budget. To keep the share bounded it
			 * must follow one that did.
			 */
			if (!sampler->resumed && !mc_affinity_on_wrong_die(&sampler->affinity))
				sweep(sampler, ktime_get_ns());
			kthread_parkme();
		}
		cond_resched();
	}
	return 0;
}

/* Makes a parked sampler with no series and no ring yet. */
struct mc_sampler *mc_sampler_create(u32 id, int socket, int die, struct mc_grid grid)
{
	struct mc_sampler *sampler = kzalloc(sizeof(*sampler), MC_GFP);
	struct task_struct *thread;

	if (!sampler)
		return ERR_PTR(-ENOMEM);
	sampler->id = id;
	sampler->socket = socket;
	sampler->die = die;
	sampler->affinity.cpu = MEMCOUNTERS_NOWHERE;
	sampler->affinity.first_disturbed = MEMCOUNTERS_NOWHERE;
	sampler->grid = grid;
	INIT_LIST_HEAD(&sampler->counters);
	INIT_LIST_HEAD(&sampler->series);
	mc_wakeups_init(&sampler->wakeups, workqueue);

	thread = kthread_create(sampler_thread, sampler, KBUILD_MODNAME "/%u", id);
	if (IS_ERR(thread)) {
		kfree(sampler);
		return ERR_CAST(thread);
	}
	sampler->thread = thread;
	mc_sampler_park(sampler);
	/* Ahead of ordinary tasks, so that a busy machine gets its samples too. */
	sched_set_fifo_low(thread);
	return sampler;
}

/* Frees a sampler that is halted, and that nobody can reach any more. */
void mc_sampler_destroy(struct mc_sampler *sampler)
{
	struct mc_counter *counter, *next_counter;
	struct mc_series *series, *next_series;

	/* It must run to end, and the CPU where it last ran may be hogged. */
	set_cpus_allowed_ptr(sampler->thread, cpumask_of(raw_smp_processor_id()));
	kthread_stop(sampler->thread);
	mc_wakeups_destroy(&sampler->wakeups);
	list_for_each_entry_safe(counter, next_counter, &sampler->counters, node)
		mc_counter_destroy(counter);
	list_for_each_entry_safe(series, next_series, &sampler->series, node)
		kfree(series);
	if (mc_sampler_own_ring(sampler))
		mc_ring_put(mc_sampler_own_ring(sampler));
	kfree(sampler);
}

/* Stops the thread, so that the caller may change the sampler. The counters keep counting. */
void mc_sampler_park(struct mc_sampler *sampler)
{
	u64 running_ns = ktime_get_ns() - sampler->unparked_ns;

	if (sampler->parked)
		return;
	/* Parking uses the thread's CPU whatever its budget says, so limit how often it happens. */
	if (running_ns < MIN_UNPARKED_NS)
		fsleep(DIV_ROUND_UP_ULL(MIN_UNPARKED_NS - running_ns, NSEC_PER_USEC));
	mc_affinity_park(sampler->thread, workqueue);
	sampler->parked = true;
}

/* Tells readers that no sample is coming, and why. */
static void announce_halt(struct mc_sampler *sampler)
{
	mc_series_accumulate(&sampler->series, 0);
	publish_series_states(sampler);
	/* The last sweep is in no sample. Its traffic must not seem to come after the halt. */
	publish_fresh(sampler, sampler->fresh_ns);
	set_running(mc_sampler_own_ring(sampler), false);
	sampler->stride = 0;
	WRITE_ONCE(sampler->measured_ns, 0);
	mc_wakeups_halted(&sampler->wakeups);
	atomic_notifier_call_chain(&listeners, MC_SAMPLER_HALTED, sampler);
}

/* Ends mc_sampler_park(): runs the thread, if any counter is open. */
void mc_sampler_resume(struct mc_sampler *sampler)
{
	struct mc_counter *counter;
	unsigned int nr_open = 0;

	list_for_each_entry(counter, &sampler->counters, node)
		nr_open += !!counter->perf.event;
	WRITE_ONCE(sampler->nr_open, nr_open);
	mc_affinity_bind(&sampler->affinity, sampler->thread, &sampler->counters);
	if (!nr_open) {
		announce_halt(sampler);
		return;
	}

	sampler->series_changed = true;
	sampler->resumed = true;
	sampler->parked = false;
	sampler->unparked_ns = ktime_get_ns();
	kthread_unpark(sampler->thread);
}

/* Stops the sampler and releases its counters, until the next rebuild. */
void mc_sampler_halt(struct mc_sampler *sampler, enum memcounters_reason reason)
{
	struct mc_counter *counter;

	mc_sampler_park(sampler);
	list_for_each_entry(counter, &sampler->counters, node) {
		if (counter->perf.event || counter->at_zero)
			mc_counter_close(counter, reason);
	}
	mc_sampler_resume(sampler);
}
