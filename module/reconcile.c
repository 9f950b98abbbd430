// SPDX-License-Identifier: GPL-2.0
/* Brings one die's series and counters into line with a plan. */

#include <linux/slab.h>
#include <linux/topology.h>

#include "bounds.h"
#include "layout.h"
#include "params.h"
#include "reconcile.h"
#include "series.h"

static u32 last_series_id;

bool mc_cpu_on_die(const struct mc_sampler *sampler, unsigned int cpu)
{
	return topology_physical_package_id(cpu) == sampler->socket &&
	       topology_die_id(cpu) == sampler->die;
}

static int first_cpu_on_die(const struct mc_sampler *sampler, const struct cpumask *cpus)
{
	unsigned int cpu;

	for_each_cpu_and(cpu, cpus, cpu_online_mask) {
		if (mc_cpu_on_die(sampler, cpu))
			return cpu;
	}
	return MEMCOUNTERS_NOWHERE;
}

/* With sub-NUMA clustering a die has several, and no channel's node is known. */
static int only_node(const struct mc_sampler *sampler)
{
	int node = MEMCOUNTERS_NOWHERE;
	unsigned int cpu;

	for_each_online_cpu(cpu) {
		if (!mc_cpu_on_die(sampler, cpu))
			continue;
		if (node != MEMCOUNTERS_NOWHERE && node != cpu_to_node(cpu))
			return MEMCOUNTERS_NOWHERE;
		node = cpu_to_node(cpu);
	}
	return node;
}

static void describe(struct mc_series *series, const struct mc_sampler *sampler, int channel)
{
	const struct mc_quantity *quantity = series->quantity;
	bool platform = quantity->flags & MC_QUANTITY_PLATFORM;
	struct memcounters_series *public = &series->public;

	public->id = ++last_series_id;
	public->ring = sampler->id;
	public->kind = quantity->kind;
	public->unit = quantity->unit;
	public->status = MEMCOUNTERS_STATUS_UNAVAILABLE;
	public->socket = platform ? MEMCOUNTERS_NOWHERE : sampler->socket;
	public->die = platform ? MEMCOUNTERS_NOWHERE : sampler->die;
	public->channel = channel;
	public->node = quantity->flags & MC_QUANTITY_LOCAL_NODE ? only_node(sampler) :
								  MEMCOUNTERS_NOWHERE;
	strscpy(public->name, quantity->name, sizeof(public->name));
	strscpy(public->description, quantity->description, sizeof(public->description));
}

/* Finds or adds a series: the die's, or with @source that of one channel. */
static struct mc_series *get_series(struct mc_sampler *sampler, const struct mc_plan *plan,
				    enum memcounters_quantity id, const struct mc_source *source)
{
	int channel = source ? source->channel : MEMCOUNTERS_NOWHERE;
	const struct mc_recipe *recipe = plan->entries[id].recipe;
	unsigned int nr_series = 0;
	struct mc_series *series;

	list_for_each_entry(series, &sampler->series, node) {
		if (series->quantity == &mc_quantities[id] && series->public.channel == channel)
			return series;
		nr_series++;
	}
	if (nr_series == MC_MAX_SERIES_PER_DIE) {
		pr_err_once("cannot count more than %d series on a die; choose some with series=\n",
			    MC_MAX_SERIES_PER_DIE);
		return ERR_PTR(-E2BIG);
	}

	series = kzalloc(sizeof(*series), GFP_KERNEL);
	if (!series)
		return ERR_PTR(-ENOMEM);
	series->quantity = &mc_quantities[id];
	series->absence = MEMCOUNTERS_REASON_NO_SAMPLE;
	/* As mc_ring_inherit() will have it: missing since the clock began. */
	series->value.missing_ns = sampler->swept_ns;
	describe(series, sampler, channel);
	if (recipe) {
		strscpy(series->public.source, source ? source->pmu->name : recipe->family->name,
			sizeof(series->public.source));
		strscpy(series->public.driver, recipe->family->driver,
			sizeof(series->public.driver));
	}
	list_add_tail(&series->node, &sampler->series);
	return series;
}

static int want_source(struct mc_sampler *sampler, const struct mc_plan *plan,
		       enum memcounters_quantity id, const struct mc_source *source, int cpu)
{
	struct mc_series *whole, *series;
	struct mc_counter *counter;
	unsigned int i;

	whole = get_series(sampler, plan, id, NULL);
	series = IS_ERR(whole) ? whole : get_series(sampler, plan, id, source);
	if (IS_ERR(series))
		return PTR_ERR(series);
	if (series != whole && !series->whole) {
		series->whole = whole;
		whole->nr_parts++;
	}

	series->nr_counters = 0;
	for (i = 0; i < source->nr_events; i++) {
		counter = mc_counter_get(&sampler->counters, source->pmu, &source->configs[i],
					 &plan->entries[id].recipe->events[i]);
		if (!counter)
			return -ENOMEM;
		counter->wanted = source->pmu;
		counter->wanted_cpu = cpu;
		series->counters[i] = counter;
	}
	series->nr_counters = source->nr_events;
	series->scale = source->scale;
	return 0;
}

static int want_quantity(struct mc_sampler *sampler, const struct mc_plan *plan,
			 enum memcounters_quantity id)
{
	const struct mc_plan_entry *entry = &plan->entries[id];
	const struct mc_source *source;
	struct mc_series *series;
	int cpu, err;

	if (mc_quantities[id].flags & MC_QUANTITY_PLATFORM && sampler->id)
		return 0;

	if (entry->required) {
		series = get_series(sampler, plan, id, NULL);
		if (IS_ERR(series))
			return PTR_ERR(series);
		series->absence = entry->reason;
	}
	list_for_each_entry(source, &entry->sources, node) {
		cpu = first_cpu_on_die(sampler, &source->pmu->cpus);
		err = cpu < 0 ? 0 : want_source(sampler, plan, id, source, cpu);
		if (err)
			return err;
	}
	return 0;
}

static int settle_counter(struct mc_counter *counter, enum memcounters_reason pause)
{
	int err = 0;

	if (pause)
		mc_counter_close(counter, pause);
	else if (!counter->wanted)
		mc_counter_close(counter, MEMCOUNTERS_REASON_NO_PMU);
	else if (!counter->perf)
		err = mc_counter_open(counter, mc_params.pinned);

	/* Any other refusal is the series' status, and would only be repeated. */
	return err == -ENOMEM ? err : 0;
}

/* CPUs that come online can show that a die has more than one node. */
static void check_nodes(struct mc_sampler *sampler)
{
	int node = only_node(sampler);
	struct mc_series *series;

	list_for_each_entry(series, &sampler->series, node) {
		if (series->public.node != node)
			series->public.node = MEMCOUNTERS_NOWHERE;
	}
}

/**
 * mc_reconcile() - add the series and open the counters that a die should have
 * @sampler: the die's sampler
 * @plan: what should be counted
 * @pause: why no counter may be open, or %MEMCOUNTERS_REASON_NONE
 *
 * Context: Under the CPU hotplug lock and the rebuild's lock.
 * Return: 0, or a negative errno; what could be done has then been done.
 */
int mc_reconcile(struct mc_sampler *sampler, const struct mc_plan *plan,
		 enum memcounters_reason pause)
{
	struct mc_counter *counter;
	unsigned int id;
	int err = 0;

	mc_sampler_park(sampler);
	if (first_cpu_on_die(sampler, cpu_online_mask) < 0)
		pause = MEMCOUNTERS_REASON_OFFLINE;
	else
		check_nodes(sampler);

	for (id = 0; id < MC_NR_QUANTITIES; id++)
		err = want_quantity(sampler, plan, id) ?: err;
	list_for_each_entry(counter, &sampler->counters, node) {
		err = settle_counter(counter, pause) ?: err;
		counter->wanted = NULL;
	}

	err = mc_layout_update_ring(sampler) ?: err;
	mc_sampler_resume(sampler);
	return err;
}
