/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MC_LAYOUT_H
#define MC_LAYOUT_H

#include <linux/notifier.h>

#include "sampler.h"

/* For readers, in any context. Samplers are only added, and stay until unload. */
struct mc_sampler *mc_layout_sampler(unsigned int id);
u32 mc_layout_generation(void);
u64 mc_layout_period(void);
u32 mc_layout_nr_slots(void);

#define mc_for_each_sampler(sampler, i) \
	for ((i) = 0; ((sampler) = mc_layout_sampler(i)); (i)++)

void mc_layout_watch(struct notifier_block *block);
void mc_layout_unwatch(struct notifier_block *block);

/* For the rebuild, under its lock. */
struct mc_sampler *mc_layout_add_sampler(int socket, int die);
int mc_layout_update_ring(struct mc_sampler *sampler);
void mc_layout_set_period(u64 period_ns);
void mc_layout_destroy(void);

#endif /* MC_LAYOUT_H */
