// SPDX-License-Identifier: GPL-2.0

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/words.h"
#include "resctrl/traffic.h"

/* No cache moves this many bytes a second, so such a step comes from a counter that was reset. */
#define IMPOSSIBLE_RATE 1e13

/* Returns the reading for a cache, after making room for it. */
struct cache_count *count_at(struct counts *counts, size_t cache)
{
	while (counts->count <= cache)
		APPEND(counts->all, counts->count)->reason = RESCTRL_GONE;
	return &counts->all[cache];
}

/* Sets @bytes to NaN unless it returns RESCTRL_OK. */
static enum resctrl_reason read_event(const char *group, int cache, const char *event,
				      long double *bytes, ino_t *inode)
{
	char *path = xasprintf("%s/mon_data/mon_L3_%02d/mbm_%s_bytes", group, cache, event);
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	char text[32] = "";
	const bool was_read = fd >= 0 && read(fd, text, sizeof(text) - 1) > 0;
	const bool gone = !was_read && (errno == ENOENT || errno == ENODEV);
	struct stat file;
	uint64_t number;

	*inode = was_read && !fstat(fd, &file) ? file.st_ino : 0;
	*bytes = NAN;
	if (fd >= 0)
		close(fd);
	free(path);
	if (parse_unsigned(text, &number)) {
		*bytes = number;
		return RESCTRL_OK;
	}
	if (!strcmp(text, "Unavailable\n"))
		return RESCTRL_NO_COUNTER;
	if (!strcmp(text, "Unassigned\n"))
		return RESCTRL_UNASSIGNED;
	return gone ? RESCTRL_GONE : RESCTRL_READ_ERROR;
}

/* Reads the group at the path @group on one cache. */
void read_count(const struct resctrl *resctrl, const char *group, size_t cache,
		struct counts *counts)
{
	struct cache_count *count = count_at(counts, cache);
	const int id = resctrl->caches[cache].id;
	ino_t unused;

	*count = (struct cache_count){ .reason = RESCTRL_GONE, .local = NAN };
	if (!resctrl->caches[cache].online)
		return;
	count->reason = read_event(group, id, "total", &count->total, &count->inode);
	count->time_ns = now_ns();
	count->filters = resctrl->filters;
	if (!resctrl->local_filtered)
		read_event(group, id, "local", &count->local, &unused);
}

void read_counts(const struct resctrl *resctrl, const char *group, struct counts *counts)
{
	for (size_t i = 0; i < resctrl->nr_caches; i++)
		read_count(resctrl, group, i, counts);
}

struct traffic no_traffic(int socket, enum resctrl_reason reason)
{
	return (struct traffic){
		socket, MEMCOUNTERS_STATUS_UNAVAILABLE, reason, NAN, NAN, NAN, NAN
	};
}

/* Gives @traffic the status that goes with @reason, unless it has one that is as bad. */
void lower_status(struct traffic *traffic, enum resctrl_reason reason)
{
	if (resctrl_status(reason) <= traffic->status)
		return;
	if (resctrl_status(reason) == MEMCOUNTERS_STATUS_UNAVAILABLE)
		*traffic = no_traffic(traffic->socket, reason);
	traffic->status = resctrl_status(reason);
	traffic->reason = reason;
}

static struct traffic change_of(const struct cache_count *before, const struct cache_count *after,
				int socket, uint64_t interval_ns)
{
	const double window_ns = (double)(after->time_ns - before->time_ns);
	struct traffic change = {
		.socket = socket,
		.amount = (double)(after->total - before->total),
		.local_amount = (double)(after->local - before->local),
	};

	if (before->reason || after->reason)
		return no_traffic(socket, MAX(before->reason, after->reason));
	change.rate = change.amount * NS_PER_SECOND / window_ns;
	if (before->inode != after->inode || before->filters != after->filters || change.rate < 0 ||
	    !(change.rate < IMPOSSIBLE_RATE))
		return no_traffic(socket, RESCTRL_RESTARTED);
	if (change.local_amount < 0 ||
	    change.local_amount * NS_PER_SECOND / window_ns > IMPOSSIBLE_RATE)
		change.local_amount = NAN;
	change.local_rate = change.local_amount * NS_PER_SECOND / window_ns;

	if (!interval_ns)
		return change;
	if (fabs(window_ns - (double)interval_ns) > (double)slack_of(interval_ns))
		lower_status(&change, RESCTRL_SCALED);
	if (before->is_late || change.reason == RESCTRL_SCALED) {
		change.amount *= (double)interval_ns / window_ns;
		change.local_amount *= (double)interval_ns / window_ns;
	}
	return change;
}

/*
 * Adds to @sum what a group counted between two readings. If they are not about @interval_ns
 * apart, or the first is late, the amounts are scaled to that. An @interval_ns of 0 takes them as
 * they are.
 */
void add_change(struct traffics *sum, const struct resctrl *resctrl, const struct counts *before,
		const struct counts *after, uint64_t interval_ns)
{
	static const struct cache_count unread = { .reason = RESCTRL_GONE };

	for (size_t i = 0; i < resctrl->nr_caches; i++) {
		const struct cache_count *from = i < before->count ? &before->all[i] : &unread;
		const struct cache_count *to = i < after->count ? &after->all[i] : &unread;
		struct traffic change = change_of(from, to, resctrl->caches[i].socket, interval_ns);

		if (resctrl->total_filtered)
			lower_status(&change, RESCTRL_FILTERED);
		/* A cache that was offline throughout has no traffic to miss. */
		if (from->time_ns || to->time_ns || resctrl->caches[i].online)
			add_traffic(sum, &change);
	}
}

/* A sum is unavailable if all of its parts are, and partial if some are. */
static void merge(struct traffic *sum, const struct traffic *part)
{
	const struct traffic *worse = part->status > sum->status ? part : sum;
	struct traffic result = {
		.socket = sum->socket,
		.status = MIN(worse->status, MEMCOUNTERS_STATUS_PARTIAL),
		.reason = worse->reason,
	};
	const struct traffic *both[] = { sum, part };

	if (isnan(sum->rate) && isnan(part->rate))
		return;
	for (size_t i = 0; i < 2; i++) {
		if (isnan(both[i]->rate))
			continue;
		result.amount += both[i]->amount;
		result.rate += both[i]->rate;
		result.local_amount += both[i]->local_amount;
		result.local_rate += both[i]->local_rate;
	}
	*sum = result;
}

/* Returns NULL if @list has nothing for @socket. */
struct traffic *traffic_on(const struct traffics *list, int socket)
{
	struct traffic *traffic;

	for_each_traffic(traffic, list) {
		if (traffic->socket == socket)
			return traffic;
	}
	return NULL;
}

/* Adds @part to its socket's entry in @sum. */
void add_traffic(struct traffics *sum, const struct traffic *part)
{
	struct traffic *place = traffic_on(sum, part->socket);

	if (place) {
		merge(place, part);
		return;
	}
	for (place = APPEND(sum->all, sum->count);
	     place > sum->all && place[-1].socket > part->socket; place--)
		*place = place[-1];
	*place = *part;
}

struct traffic system_traffic(const struct traffics *list)
{
	struct traffic sum = list->count ? list->all[0] : no_traffic(0, RESCTRL_GONE);

	for (size_t i = 1; i < list->count; i++)
		merge(&sum, &list->all[i]);
	sum.socket = MEMCOUNTERS_NOWHERE;
	return sum;
}

void clear_traffics(struct traffics *list)
{
	free(list->all);
	*list = (struct traffics){ 0 };
}
