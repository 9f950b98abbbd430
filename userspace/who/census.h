/* SPDX-License-Identifier: GPL-2.0 */
/* All of resctrl's groups, ours and others', with their counts at the last two boundaries. */
#ifndef WHO_CENSUS_H
#define WHO_CENSUS_H

#include "base/sysfs.h"
#include "history.h"
#include "resctrl/threads.h"

struct subject;

struct group {
	char *path;
	ino_t inode;
	/* A monitor group's control group. It is NULL for a control group itself. */
	struct group *control;
	bool is_own;
	/* It was made, or removed, during the last interval. */
	bool is_new, is_gone;
	/* Another 'who' passes its groups on, so writes to them are watched. This saw one. */
	int watch;
	bool was_written;
	struct counts before, now;

	/* A monitor group's threads, sorted. */
	struct threads threads;
	/* The subject that all those threads belong to, if there is one. */
	struct subject *tenant;
	/* That held for the whole interval, so the group's traffic is the tenant's. */
	bool counts_for_tenant;
	/* Its reading when it began to count for its tenant, if that was after the boundary. */
	struct counts since;
	bool has_new_tenant;
	struct history history;
};

/* Starts as zeros. */
struct census {
	struct resctrl resctrl;
	struct group **all;
	size_t count;
	uint64_t before_ns, now_ns;
	/* Another program's group has CPUs; see counts_whole_cpus(). */
	bool has_cpu_group;
	/* An inotify descriptor, and the others' monitor groups that it saw removed. */
	int changes;
	struct names removed;
};

#define for_each_group(group, census)                                                          \
	for (size_t index_ = 0; index_ < (census)->count && ((group) = (census)->all[index_]); \
	     index_++)

void open_census(struct census *census);
void take_census(struct census *census);
struct group *find_group(const struct census *census, const char *path);
enum resctrl_reason add_own_group(struct census *census, struct group *control,
				  struct group **group);
void remove_own_group(struct group *group);
void begin_tenancy(const struct census *census, struct group *group);
void forget_tenancy(struct group *group);

void add_group_traffic(struct traffics *sum, const struct census *census,
		       const struct group *group);
struct traffic sum_up_census(const struct census *census, struct traffics *ungrouped);

#endif /* WHO_CENSUS_H */
