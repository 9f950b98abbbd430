// SPDX-License-Identifier: GPL-2.0
/* Which die's sampler counts what, so that everything is counted once. */

#include <linux/topology.h>

#include "layout.h"
#include "place.h"

int mc_die_of(unsigned int cpu)
{
	return mc_catalog_has_dies() ? topology_die_id(cpu) : 0;
}

bool mc_cpu_on_die(const struct mc_sampler *sampler, unsigned int cpu)
{
	return topology_physical_package_id(cpu) == sampler->socket &&
	       mc_die_of(cpu) == sampler->die;
}

bool mc_die_online(const struct mc_sampler *sampler)
{
	unsigned int cpu;

	for_each_online_cpu(cpu) {
		if (mc_cpu_on_die(sampler, cpu))
			return true;
	}
	return false;
}

/* With sub-NUMA clustering a die has several, and no channel's node is known. */
int mc_only_node(const struct mc_sampler *sampler)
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

/* Whether the figure belongs to no socket. */
bool mc_is_placeless(const struct mc_plan_entry *entry)
{
	return entry->quantity->flags & MC_QUANTITY_PLATFORM ||
	       (entry->recipe && entry->recipe->family->placeless);
}

/* Whether a PMU has one CPU for a package that has several dies online. */
bool mc_is_package_wide(const struct mc_sampler *sampler, const struct mc_plan_entry *entry)
{
	const struct mc_source *source;
	unsigned int cpu, nr_cpus = 0;
	bool other_dies = false;

	if (list_empty(&entry->sources) || entry->recipe->family->boxes != MC_BOXES_ONE)
		return false;
	source = list_first_entry(&entry->sources, struct mc_source, node);

	for_each_online_cpu(cpu) {
		if (topology_physical_package_id(cpu) != sampler->socket)
			continue;
		nr_cpus += cpumask_test_cpu(cpu, &source->pmu->cpus);
		other_dies |= !mc_cpu_on_die(sampler, cpu);
	}
	return nr_cpus == 1 && other_dies && mc_die_online(sampler);
}

/* What spans several dies is left to the first sampler among them. */
bool mc_is_counted_elsewhere(const struct mc_sampler *sampler, const struct mc_plan_entry *entry)
{
	const struct mc_sampler *first;
	unsigned int i;

	if (mc_is_placeless(entry))
		return sampler->id;
	if (!mc_is_package_wide(sampler, entry))
		return false;

	mc_for_each_sampler(first, i) {
		if (first->socket == sampler->socket && mc_die_online(first))
			break;
	}
	return first != sampler;
}
