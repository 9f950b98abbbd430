/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MC_DEMAND_H
#define MC_DEMAND_H

#include <linux/types.h>

struct mc_sampler;

void mc_demand_hold(void);
void mc_demand_release(void);
unsigned int mc_demand_holders(void);
bool mc_demand_idle(void);
int mc_demand_recent_samples(void);
int mc_demand_sweep(u64 since_ns);
bool mc_demand_swept(const struct mc_sampler *sampler, u64 since_ns);

#endif /* MC_DEMAND_H */
