// SPDX-License-Identifier: GPL-2.0
/* Matches the catalog's recipes with the PMUs that the kernel offers. */

#include <linux/err.h>
#include <linux/slab.h>

#include "plan.h"

static int resolve(struct mc_source *source, struct mc_pmu *pmu, const struct mc_recipe *recipe)
{
	const struct mc_event *events = recipe->events;
	unsigned int i;
	int err;

	err = mc_pmu_describe(pmu);
	for (i = 0; !err && i < MC_MAX_EVENTS && events[i].text; i++)
		err = mc_pmu_encode(pmu, events[i].text, &source->configs[i]);
	if (err)
		return err;

	source->pmu = pmu;
	source->nr_events = i;
	source->scale = recipe->scale;
	if (source->scale)
		return 0;
	return mc_pmu_scale(pmu, events[0].text, mc_quantities[recipe->quantity].unit,
			    &source->scale);
}

static int try_recipe(struct mc_plan *plan, const struct mc_recipe *recipe)
{
	struct mc_plan_entry *entry = &plan->entries[recipe->quantity];
	struct mc_source *source;
	struct mc_pmu *pmu;
	int box, err;

	entry->recipe = recipe;
	entry->reason = MEMCOUNTERS_REASON_NO_PMU;
	list_for_each_entry(pmu, &plan->pmus, node) {
		box = mc_catalog_box(recipe->family, pmu->name);
		if (box < 0)
			continue;

		source = kzalloc(sizeof(*source), GFP_KERNEL);
		if (!source)
			return -ENOMEM;
		err = resolve(source, pmu, recipe);
		if (err) {
			kfree(source);
			if (err == -ENOMEM)
				return err;
			entry->reason = MEMCOUNTERS_REASON_NO_EVENT;
			continue;
		}
		source->channel = recipe->family->per_channel ? box : MEMCOUNTERS_NOWHERE;
		list_add_tail(&source->node, &entry->sources);
	}
	return 0;
}

/* Stops at the first recipe that works, so that nothing is counted twice. */
static int plan_quantity(struct mc_plan *plan, enum memcounters_quantity id)
{
	const struct mc_platform *platform = mc_catalog_this_platform();
	struct mc_plan_entry *entry = &plan->entries[id];
	const struct mc_recipe *recipe = NULL;
	int err = 0;

	entry->reason = MEMCOUNTERS_REASON_UNSUPPORTED;
	while (!err && list_empty(&entry->sources) &&
	       (recipe = mc_catalog_next(platform, id, recipe)))
		err = try_recipe(plan, recipe);
	return err;
}

/**
 * mc_plan_make() - find out how the selected quantities can be counted
 * @selection: the quantities
 *
 * Context: Sleeps. The CPU hotplug lock must not be held.
 * Return: a plan for mc_plan_free(), or an error pointer.
 */
struct mc_plan *mc_plan_make(const struct mc_selection *selection)
{
	struct mc_plan *plan = kzalloc(sizeof(*plan), GFP_KERNEL);
	unsigned int id;
	int err;

	if (!plan)
		return ERR_PTR(-ENOMEM);
	INIT_LIST_HEAD(&plan->pmus);
	for (id = 0; id < MC_NR_QUANTITIES; id++)
		INIT_LIST_HEAD(&plan->entries[id].sources);

	err = mc_pmu_list(&plan->pmus);
	for_each_set_bit(id, &selection->wanted, MC_NR_QUANTITIES) {
		plan->entries[id].required = selection->named & BIT(id) ||
					     mc_quantities[id].flags & MC_QUANTITY_EXPECTED;
		err = err ?: plan_quantity(plan, id);
	}
	if (err) {
		mc_plan_free(plan);
		return ERR_PTR(err);
	}
	return plan;
}

void mc_plan_free(struct mc_plan *plan)
{
	struct mc_source *source, *next;
	unsigned int id;

	for (id = 0; id < MC_NR_QUANTITIES; id++) {
		list_for_each_entry_safe(source, next, &plan->entries[id].sources, node)
			kfree(source);
	}
	mc_pmu_free_list(&plan->pmus);
	kfree(plan);
}
