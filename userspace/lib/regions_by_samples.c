// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Regions whose boundaries do not wait. A boundary only notes its time. When the samples for
 * that time have come, each region gets a share of each, by the part of it for which it was open.
 */

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "regions.h"

/* A boundary can have to wait for one round of settling, so the rounds are kept short. */
#define MAX_ROUND_NS (NS_PER_SECOND / 100)
#define BETWEEN_ROUNDS_NS (NS_PER_SECOND / 50)
/* The result of a round that ran out of time. */
#define BEHIND 1
/* A die whose samples are any later is left out, so that the list of openings stays short. */
#define MAX_DELAY_NS NS_PER_SECOND
/* A longer window says too little about when its traffic came, unless a region nearly fills it. */
#define MAX_WINDOW_NS(period_ns) (2 * (period_ns) + NS_PER_SECOND / 50)
#define NEARLY_ALL 0.98
#define GOLDEN_RATIO_32 0x9e3779b9U

/* Returns for how long the region had been open at @time_ns. */
static uint64_t length_at(const struct mcl_region *region, uint64_t time_ns)
{
	const struct mcl_opening *opening = region->openings;
	size_t count = region->nr_openings;

	while (count > 1) {
		const size_t half = count / 2;

		if (opening[half].start_ns <= time_ns)
			opening += half;
		count -= half;
	}
	return opening->length_ns + MIN(MAX(time_ns, opening->start_ns), opening->end_ns) -
	       opening->start_ns;
}

static void take_share(struct memcounters_figure *figure, const struct mcl_region *region,
		       uint64_t period_ns)
{
	uint64_t open_ns = length_at(region, figure->time_ns) -
			   length_at(region, figure->time_ns - figure->span_ns);
	double share = open_ns ? (double)open_ns / (double)figure->span_ns : 0;
	/* This is spread evenly over the ticks. To round at a half would lose all of a rare event. */
	const double rounding = (double)(uint32_t)(figure->tick * GOLDEN_RATIO_32) / 0x1p32;

	if (figure->span_ns > MAX_WINDOW_NS(period_ns) && share < NEARLY_ALL) {
		open_ns = 0;
		share = 0;
	}
	figure->amount = (uint64_t)((double)figure->amount * share + rounding);
	figure->divisor_amount = (uint64_t)((double)figure->divisor_amount * share + rounding);
	figure->span_ns = open_ns;
	figure->lost = 0;
	if (!open_ns) {
		figure->samples = 0;
	} else if (figure->status == MEMCOUNTERS_STATUS_OK) {
		figure->status = MEMCOUNTERS_STATUS_ESTIMATED;
		figure->reason = MEMCOUNTERS_REASON_INTERPOLATED;
	}
}

static int add_share(struct memcounters_regions *regions, struct mcl_region *region,
		     struct memcounters_error *error)
{
	int result = mcl_snapshot_copy(regions->part, regions->change, error);

	for (size_t i = 0; !result && i < regions->part->count; i++)
		take_share(&regions->part->figures[i], region, regions->period_ns);
	return result ?: mcl_snapshot_add_shares(region->sum, regions->part, error);
}

/* Differences of totals make up for any samples that the stream has lost. */
static int share_out_tick(struct memcounters_regions *regions, struct memcounters_error *error)
{
	struct memcounters_snapshot *tick = regions->tick, *last = regions->reading;
	uint64_t end_ns = 0;
	int result;

	for (size_t i = 0; tick->list == last->list && i < tick->count; i++) {
		if (tick->figures[i].sequence < last->figures[i].sequence)
			tick->figures[i] = last->figures[i];
	}
	result = memcounters_snapshot_diff(regions->change, last, tick, error);
	for (size_t i = 0; i < tick->count; i++)
		end_ns = MAX(end_ns, tick->figures[i].time_ns);
	for (struct mcl_region *region = regions->listed; !result && region;
	     region = region->next_listed) {
		/*
		 * A region that opened after this tick gets nothing of it, and skipping those lets
		 * a late thread catch up. A new region takes one empty share, to have its figures.
		 */
		if (region->openings[0].start_ns < end_ns || !region->sum->count)
			result = add_share(regions, region, error);
	}
	regions->reading = tick;
	regions->tick = last;
	return result;
}

/*
 * Only the first tick may be waited for. Among many regions a tick can take longer to share out
 * than the next takes to come, so this cannot go on until none is left.
 */
static int share_out_ticks(struct memcounters_regions *regions, int timeout_ms,
			   struct memcounters_error *error)
{
	int result = memcounters_next_tick(regions->stream, regions->tick, timeout_ms, error);
	const uint64_t end_ns = mcl_monotonic_ns() + MAX_ROUND_NS;

	while (result > 0) {
		result = share_out_tick(regions, error);
		if (result)
			return result;
		if (mcl_monotonic_ns() >= end_ns)
			return BEHIND;
		result = memcounters_next_tick(regions->stream, regions->tick, 0, error);
	}
	return result;
}

/* Returns the time up to which every die that is being sampled has been shared out. */
static uint64_t settled_until(const struct memcounters_regions *regions, uint64_t now_ns)
{
	const uint64_t limit_ns = now_ns - MIN(now_ns, MAX_DELAY_NS + regions->period_ns);
	uint64_t until_ns = now_ns;

	for (size_t i = 0; i < regions->reading->count; i++) {
		if (!regions->reading->figures[i].halted)
			until_ns = MIN(until_ns, regions->reading->figures[i].time_ns);
	}
	return MAX(until_ns, limit_ns);
}

static void forget_openings(struct memcounters_regions *regions, uint64_t until_ns)
{
	for (struct mcl_region **link = &regions->listed, *region; (region = *link);) {
		size_t done = 0;

		while (done < region->nr_openings && region->openings[done].end_ns <= until_ns)
			done++;
		region->nr_openings -= done;
		memmove(region->openings, region->openings + done,
			region->nr_openings * sizeof(*region->openings));
		region->is_listed = region->nr_openings;
		if (region->is_listed)
			link = &region->next_listed;
		else
			*link = region->next_listed;
	}
}

/* One round: shares out the ticks that have come. Returns 0, BEHIND or a negative errno. */
static int settle(struct memcounters_regions *regions, int timeout_ms,
		  struct memcounters_error *error)
{
	struct memcounters *stream = regions->stream;
	struct memcounters_info info;
	int result;

	/* A new period does not make the handle list again. */
	if (ioctl(stream->fd, MEMCOUNTERS_IOC_GET_INFO, &info))
		return mcl_fail_errno(error, "read the period");
	regions->period_ns = info.period_ns;
	if (regions->listed) {
		result = share_out_ticks(regions, timeout_ms, error);
	} else {
		/* No region wants the samples so far. */
		result = memcounters_seek(stream, MEMCOUNTERS_SEEK_END, error) ?:
				 memcounters_snapshot_take(stream, regions->reading, 0, 0, error);
	}
	forget_openings(regions, settled_until(regions, mcl_now_ns(stream)));
	return result == -EINTR ? 0 : result;
}

/* The pause starts after a round, so that the program gets the lock however long that took. */
static void pause_unlocked(struct memcounters_regions *regions)
{
	const uint64_t wake_ns = mcl_monotonic_ns() + BETWEEN_ROUNDS_NS;
	const struct timespec wake = { (time_t)(wake_ns / NS_PER_SECOND),
				       (long)(wake_ns % NS_PER_SECOND) };

	pthread_cond_clockwait(&regions->stopping, &regions->lock, CLOCK_MONOTONIC, &wake);
}

/* Without this thread, a visit's samples could leave the module's history before the next call. */
static void *settle_regularly(void *context)
{
	struct memcounters_regions *regions = context;

	pthread_mutex_lock(&regions->lock);
	while (regions->settler_owner) {
		/* After a failure the shares do not add up, which makes the figures partial. */
		settle(regions, 0, NULL);
		pause_unlocked(regions);
	}
	pthread_mutex_unlock(&regions->lock);
	return NULL;
}

static int start(struct memcounters_regions *regions, struct memcounters_error *error)
{
	struct memcounters_error own_error;
	sigset_t all, before;
	char path[32];
	int result;

	error = error ?: &own_error;
	snprintf(path, sizeof(path), "/proc/self/fd/%d", regions->handle->fd);
	regions->stream = memcounters_open(path, 0, error);
	result = regions->stream ? settle(regions, 0, error) : -error->code;
	if (result)
		return result;

	/* The program's signals must not go to this thread. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	regions->settler_owner = getpid();
	errno = pthread_create(&regions->settler, NULL, settle_regularly, regions);
	result = errno ? mcl_fail_errno(error, "start a thread") : 0;
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (result)
		regions->settler_owner = 0;
	return result;
}

static void stop(struct memcounters_regions *regions)
{
	/* A child of fork() has no such thread. */
	if (regions->settler_owner == getpid()) {
		pthread_mutex_lock(&regions->lock);
		regions->settler_owner = 0;
		pthread_cond_signal(&regions->stopping);
		pthread_mutex_unlock(&regions->lock);
		pthread_join(regions->settler, NULL);
	}
	memcounters_close(regions->stream);
}

static int mark(struct memcounters_regions *regions, struct memcounters_error *error)
{
	(void)error;
	regions->boundary_ns = mcl_now_ns(regions->stream);
	return 0;
}

static int open_region(struct memcounters_regions *regions, struct mcl_region *region,
		       struct memcounters_error *error)
{
	if (!mcl_make_room((void **)&region->openings, &region->room, region->nr_openings,
			   sizeof(*region->openings)))
		return mcl_fail_memory(error);
	region->openings[region->nr_openings++] =
		(struct mcl_opening){ region->opened_ns, UINT64_MAX, region->length_ns };
	if (!region->is_listed) {
		region->is_listed = true;
		region->next_listed = regions->listed;
		regions->listed = region;
	}
	return 0;
}

static int close_region(struct memcounters_regions *regions, struct mcl_region *region,
			struct memcounters_error *error)
{
	(void)error;
	if (region->nr_openings && region->openings[region->nr_openings - 1].end_ns == UINT64_MAX)
		region->openings[region->nr_openings - 1].end_ns = regions->boundary_ns;
	return 0;
}

/* A figure whose shares do not add up to the region's time until @until_ns lacks some of it. */
static void finish_figure(struct memcounters_figure *figure, const struct mcl_region *region,
			  uint64_t until_ns)
{
	uint64_t length_ns = region->length_ns;

	if (region->depth && until_ns > region->opened_ns)
		length_ns += until_ns - region->opened_ns;
	if (!figure->span_ns) {
		mcl_figure_unavailable(figure, figure->status == MEMCOUNTERS_STATUS_UNAVAILABLE ?
						       figure->reason :
						       MEMCOUNTERS_REASON_NO_SAMPLE);
		return;
	}
	if (figure->status == MEMCOUNTERS_STATUS_UNAVAILABLE)
		return;
	if (figure->span_ns < length_ns && figure->status < MEMCOUNTERS_STATUS_PARTIAL) {
		figure->status = MEMCOUNTERS_STATUS_PARTIAL;
		figure->reason = MEMCOUNTERS_REASON_NO_SAMPLE;
	}
	figure->span_ns = MAX(figure->span_ns, length_ns);
	mcl_figure_set_rate(figure);
}

static bool waits_for_samples(const struct mcl_region *region)
{
	return region->nr_openings && region->openings[0].end_ns != UINT64_MAX;
}

static int show(struct memcounters_regions *regions, struct mcl_region *region,
		struct memcounters_error *error)
{
	int result = settle(regions, 0, error);
	const uint64_t patience_ns = MAX_WINDOW_NS(regions->period_ns);
	const uint64_t give_up_ns = mcl_now_ns(regions->stream) + patience_ns;
	uint64_t due_ns;

	/* Even if the rounds stay behind, the visit is forgotten after MAX_DELAY_NS. */
	while (waits_for_samples(region) &&
	       (result == BEHIND || (!result && mcl_now_ns(regions->stream) < give_up_ns)))
		result = settle(regions, (int)(patience_ns / 1000000), error);
	if (result < 0)
		return result;
	/* A visit under way is due all the samples that have come, shared out or not. */
	due_ns = result == BEHIND ? mcl_now_ns(regions->stream) : 0;
	result = mcl_snapshot_copy(region->shown, region->sum, error);
	for (size_t i = 0; !result && i < region->shown->count; i++) {
		struct memcounters_figure *figure = &region->shown->figures[i];

		finish_figure(figure, region, MAX(figure->time_ns, due_ns));
	}
	return result;
}

const struct mcl_method mcl_by_samples = { mark, open_region, close_region, start, stop, show };
