// SPDX-License-Identifier: GPL-2.0

#include <err.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "census.h"
#include "resctrl/groups.h"

static void exit_on_obstacle(enum resctrl_reason obstacle)
{
	if (obstacle)
		errx(EXIT_FAILURE, "%s", resctrl_explain(obstacle));
}

/* Prints the cause and exits if resctrl cannot be used. */
void open_census(struct census *census)
{
	exit_on_obstacle(find_resctrl(&census->resctrl));
	exit_on_obstacle(may_make_groups(&census->resctrl));
	census->changes = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	if (census->changes < 0)
		err(EXIT_FAILURE, "cannot watch resctrl; see fs.inotify.max_user_instances");
}

/* Returns the group that exists at @path, or NULL. */
struct group *find_group(const struct census *census, const char *path)
{
	struct group *group;

	for_each_group(group, census) {
		if (!group->is_gone && !strcmp(group->path, path))
			return group;
	}
	return NULL;
}

static ino_t inode_of(const char *path)
{
	struct stat folder;

	return stat(path, &folder) ? 0 : folder.st_ino;
}

static struct group *add_group(struct census *census, const char *path, struct group *control)
{
	struct group *group = check_alloc(calloc(1, sizeof(*group)));

	group->path = xasprintf("%s", path);
	group->inode = inode_of(path);
	group->control = control;
	group->is_new = true;
	*APPEND(census->all, census->count) = group;
	return group;
}

enum resctrl_reason add_own_group(struct census *census, struct group *control,
				  struct group **group)
{
	static unsigned long long serial;
	enum resctrl_reason reason;
	char label[24], *path;

	snprintf(label, sizeof(label), "%llu", ++serial);
	reason = make_monitor(control->path, "who", label, &path);
	if (reason)
		return reason;
	*group = add_group(census, path, control);
	(*group)->is_own = true;
	free(path);
	return RESCTRL_OK;
}

/* A control group's counts include its monitor groups', and fall when one is removed. */
static void subtract_counts(struct counts *sums, const struct counts *counts)
{
	for (size_t i = 0; i < counts->count; i++) {
		if (counts->all[i].reason)
			continue;
		count_at(sums, i)->total -= counts->all[i].total;
		count_at(sums, i)->local -= counts->all[i].local;
	}
}

void remove_own_group(struct group *group)
{
	remove_monitor(group->path);
	subtract_counts(&group->control->now, &group->now);
	group->is_gone = true;
}

/* In this interval, the group's traffic is measured from now on. */
void begin_tenancy(const struct census *census, struct group *group)
{
	read_counts(&census->resctrl, group->path, &group->since);
	for (size_t cache = 0; cache < group->since.count; cache++)
		group->since.all[cache].is_late = true;
}

/* From the next boundary on, the group's traffic is measured from boundary to boundary. */
void forget_tenancy(struct group *group)
{
	free(group->since.all);
	group->since = (struct counts){ 0 };
}

static void begin_interval(struct census *census)
{
	struct group *group;
	size_t nr_kept = 0;

	for_each_group(group, census) {
		free(group->before.all);
		group->before = group->now;
		group->now = (struct counts){ 0 };
		/* One of ours that was made after the last boundary has not been read yet. */
		group->is_new = !group->before.count;
		group->was_written = false;
		if (!group->is_gone) {
			census->all[nr_kept++] = group;
			continue;
		}
		if (group->watch)
			inotify_rm_watch(census->changes, group->watch);
		free(group->before.all);
		free(group->since.all);
		clear_threads(&group->threads);
		clear_traffics(&group->history.totals);
		free(group->path);
		free(group);
	}
	census->count = nr_kept;
	census->before_ns = census->now_ns;
}

static void mark_gone_groups(const struct census *census)
{
	struct group *group;

	for_each_group(group, census) {
		group->is_gone = !group->inode || inode_of(group->path) != group->inode ||
				 (group->control && group->control->is_gone);
		if (group->is_gone && group->control)
			subtract_counts(&group->control->before, &group->before);
		if (group->is_gone && group->is_own)
			remove_monitor(group->path);
	}
}

/* A renamed group keeps its counts, so unlike a new one it does not start from zero. */
static bool was_renamed(const struct census *census, const struct group *group)
{
	const struct group *other;

	for_each_group(other, census) {
		if (other->is_gone && other->inode == group->inode)
			return true;
	}
	return false;
}

static void add_new_groups(struct census *census)
{
	struct names paths = list_groups(&census->resctrl);
	struct group *control = NULL;

	for (size_t i = 0; i < paths.count; i++) {
		const bool monitor = is_monitor(&census->resctrl, paths.all[i]);
		struct group *group = find_group(census, paths.all[i]);
		char *monitors;

		if (!group) {
			group = add_group(census, paths.all[i], monitor ? control : NULL);
			group->is_new = !was_renamed(census, group);
			if (monitor && is_made_by(group->path, "who"))
				group->watch =
					inotify_add_watch(census->changes, group->path, IN_MODIFY);
		}
		if (monitor)
			continue;
		control = group;
		monitors = xasprintf("%s" MONITORS, control->path);
		inotify_add_watch(census->changes, monitors, IN_DELETE);
		free(monitors);
	}
	census->has_cpu_group = counts_whole_cpus(&paths);
	free_names(&paths);
}

static void note_change(struct census *census, const struct inotify_event *event)
{
	const char *own_prefix = intern_format("memcounters-who.%d.", getpid());
	struct group *group;

	if (event->mask & IN_DELETE && strncmp(event->name, own_prefix, strlen(own_prefix)) != 0)
		*APPEND(census->removed.all, census->removed.count) = xasprintf("%s", event->name);
	for_each_group(group, census)
		group->was_written |= event->wd == group->watch;
}

/* Finds what two boundaries cannot show, such as a group that was both made and removed. */
static void read_changes(struct census *census)
{
	char buffer[sizeof(struct inotify_event) + NAME_MAX + 1]
		__attribute__((aligned(__alignof__(struct inotify_event))));
	const struct inotify_event *event;
	ssize_t length;

	free_names(&census->removed);
	while ((length = read(census->changes, buffer, sizeof(buffer))) > 0) {
		for (char *next = buffer; next < buffer + length;
		     next += sizeof(*event) + event->len) {
			event = (const void *)next;
			note_change(census, event);
		}
	}
}

/* The kernel leaves a monitor group that it cannot read out of the sum, with no sign. */
static void check_against_control(struct group *group, size_t cache)
{
	const struct cache_count *before = count_at(&group->before, cache);
	const struct cache_count *now = count_at(&group->now, cache);
	struct cache_count *sum = count_at(&group->control->before, cache);

	if (!sum->reason && !count_at(&group->control->now, cache)->reason &&
	    (before->reason != now->reason || now->total < before->total))
		sum->reason = RESCTRL_INCOMPLETE;
}

/* A cache's groups are read one after another, so that they can be subtracted from its sum. */
static void read_cache(const struct census *census, size_t cache)
{
	struct group *group;

	for_each_group(group, census) {
		struct cache_count *before;

		if (group->is_gone)
			continue;
		read_count(&census->resctrl, group->path, cache, &group->now);
		before = count_at(&group->before, cache);
		if (group->is_new) {
			*before = group->now.all[cache];
			before->total = 0;
			before->local = 0;
			if (before->time_ns)
				before->time_ns -= census->now_ns - census->before_ns;
		}
		if (group->control)
			check_against_control(group, cache);
	}
}

/* Ends an interval: lists the groups and reads them. Exits if resctrl has been unmounted. */
void take_census(struct census *census)
{
	exit_on_obstacle(refresh_resctrl(&census->resctrl));
	begin_interval(census);
	mark_gone_groups(census);
	add_new_groups(census);
	read_changes(census);
	census->now_ns = now_ns();
	for (size_t cache = 0; cache < census->resctrl.nr_caches; cache++)
		read_cache(census, cache);
}

static bool is_overcommitted(const struct census *census)
{
	/* The groups that have gone were there for a part of the interval. */
	return census->resctrl.can_overcommit && census->count > census->resctrl.nr_ids;
}

static void add_since(struct traffics *sum, const struct census *census, const struct group *group,
		      const struct counts *start)
{
	struct traffic *traffic;

	add_change(sum, &census->resctrl, start, &group->now, census->now_ns - census->before_ns);
	for_each_traffic(traffic, sum) {
		if (is_overcommitted(census))
			lower_status(traffic, RESCTRL_TOO_MANY_GROUPS);
	}
}

/* Adds the group's traffic in the last interval, or in the part of it since it got its tenant. */
void add_group_traffic(struct traffics *sum, const struct census *census, const struct group *group)
{
	add_since(sum, census, group, group->since.count ? &group->since : &group->before);
}

/* Whether the numbers cover every cache, even if not every kind of traffic. */
static bool covers_every_cache(const struct traffic *traffic)
{
	return traffic->reason <= RESCTRL_FILTERED;
}

static void subtract(struct traffic *rest, const struct traffic *part)
{
	/* The two were read a moment apart, so a rest that is truly 0 can come out below that. */
	rest->amount = fmax(rest->amount - part->amount, 0);
	rest->rate = fmax(rest->rate - part->rate, 0);
	rest->local_amount -= part->local_amount;
	rest->local_rate -= part->local_rate;
	if (rest->local_amount < 0 || rest->local_rate < 0)
		rest->local_amount = rest->local_rate = 0;
}

/* Returns all that resctrl saw, and fills the empty @ungrouped with what no monitor group has. */
struct traffic sum_up_census(const struct census *census, struct traffics *ungrouped)
{
	struct traffics monitors = { 0 };
	bool complete = !census->removed.count;
	struct traffic seen, *rest;
	const struct group *group;

	for_each_group(group, census) {
		complete &= !group->is_gone;
		if (!group->is_gone)
			add_since(group->control ? &monitors : ungrouped, census, group,
				  &group->before);
	}
	seen = system_traffic(ungrouped);
	for_each_traffic(rest, ungrouped) {
		const struct traffic *part = traffic_on(&monitors, rest->socket);

		complete &= !part || covers_every_cache(part);
		if (!covers_every_cache(rest))
			*rest = no_traffic(rest->socket, rest->reason);
		else if (part && part->status != MEMCOUNTERS_STATUS_UNAVAILABLE)
			subtract(rest, part);
	}
	if (!complete && seen.status <= MEMCOUNTERS_STATUS_ESTIMATED)
		lower_status(&seen, RESCTRL_INCOMPLETE);
	clear_traffics(&monitors);
	return seen;
}
