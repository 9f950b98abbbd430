/* SPDX-License-Identifier: GPL-2.0 */
#ifndef TIER_NODES_H
#define TIER_NODES_H

#include <stddef.h>
#include <stdint.h>

/* Physical addresses, up to but not including the end. */
struct range {
	uint64_t start;
	uint64_t end;
};

/* These exit with a message if they fail. */
struct range *node_memory(const char *option, int node, size_t *count);
int node_socket(int node);

#endif /* TIER_NODES_H */
