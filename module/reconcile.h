/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MC_RECONCILE_H
#define MC_RECONCILE_H

#include "plan.h"
#include "sampler.h"

bool mc_cpu_on_die(const struct mc_sampler *sampler, unsigned int cpu);
int mc_reconcile(struct mc_sampler *sampler, const struct mc_plan *plan,
		 enum memcounters_reason pause);

#endif /* MC_RECONCILE_H */
