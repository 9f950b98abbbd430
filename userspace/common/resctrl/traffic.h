/* SPDX-License-Identifier: GPL-2.0 */
/* A group's counts, and the traffic between two readings of them. */
#ifndef RESCTRL_TRAFFIC_H
#define RESCTRL_TRAFFIC_H

#include <sys/types.h>

#include "resctrl/mount.h"

/* One reading of a group on one cache. There was none if @time_ns is 0. */
struct cache_count {
	uint64_t time_ns;
	enum resctrl_reason reason;
	/* Two readings can be subtracted only if these are the same. */
	ino_t inode;
	const char *filters;
	/* It was taken after its interval began, so no other interval has the bytes before it. */
	bool is_late;
	/* In bytes. @local is NaN if the machine does not count it. */
	long double total, local;
};

/* A reading for each of &resctrl.caches. Starts as zeros. */
struct counts {
	struct cache_count *all;
	size_t count;
};

/* Traffic in an interval. The numbers are NaN if it is unavailable, and the local ones can be. */
struct traffic {
	int socket;
	enum memcounters_status status;
	enum resctrl_reason reason;
	double amount, rate, local_amount, local_rate;
};

/* Traffic by socket, in order of socket. Starts as zeros. */
struct traffics {
	struct traffic *all;
	size_t count;
};

#define for_each_traffic(traffic, list)                                                       \
	for (size_t index_ = 0; index_ < (list)->count && ((traffic) = &(list)->all[index_]); \
	     index_++)

struct cache_count *count_at(struct counts *counts, size_t cache);
void read_count(const struct resctrl *resctrl, const char *group, size_t cache,
		struct counts *counts);
void read_counts(const struct resctrl *resctrl, const char *group, struct counts *counts);
void add_change(struct traffics *sum, const struct resctrl *resctrl, const struct counts *before,
		const struct counts *after, uint64_t interval_ns);

struct traffic no_traffic(int socket, enum resctrl_reason reason);
void lower_status(struct traffic *traffic, enum resctrl_reason reason);
void add_traffic(struct traffics *sum, const struct traffic *part);
struct traffic *traffic_on(const struct traffics *list, int socket);
struct traffic system_traffic(const struct traffics *list);
void clear_traffics(struct traffics *list);

#endif /* RESCTRL_TRAFFIC_H */
