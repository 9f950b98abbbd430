/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TIER_DAMON_H
#define TIER_DAMON_H

#include "nodes.h"

/*
 * These exit with a message if they fail. What damon_start() sets up is removed
 * when the program ends, and promotes nothing unless it is fed every @interval_ns.
 */
void damon_start(const struct range *ranges, size_t nr_ranges, int target_node, double max_rate,
		 uint64_t interval_ns);
void damon_feed(unsigned long value);
uint64_t damon_promoted_bytes(void);

#endif /* TIER_DAMON_H */
