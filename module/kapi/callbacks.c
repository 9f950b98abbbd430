// SPDX-License-Identifier: GPL-2.0
/* The client API's callbacks: one for each sample, and thresholds. */

#include <linux/export.h>
#include <linux/mutex.h>

#include <memcounters/client.h>

#include "base/config.h"
#include "base/numa.h"
#include "kapi/read.h"
#include "rebuild/series_change.h"
#include "sampler/demand.h"
#include "sampler/registry.h"

#define WATCH_INTERVAL_NS (50 * NSEC_PER_MSEC)

static void watch_samplers(void);

/* The watchdog runs while there are thresholds. Its lock protects their number. */
static struct mc_watchdog watchdog = { .check = watch_samplers, .interval_ns = WATCH_INTERVAL_NS };
static DEFINE_MUTEX(watchdog_lock);
static unsigned int nr_thresholds;

static int tell_client(struct notifier_block *block, unsigned long event, void *data)
{
	struct memcounters_client *client = container_of(block, struct memcounters_client, block);
	const struct mc_sampler *sampler = data;

	if (event == MC_SAMPLER_PUBLISHED && client->on_sample) {
		const struct memcounters_sample sample = {
			.socket = sampler->socket,
			.die = sampler->die,
			.sequence = sampler->sequence,
			.tick = sampler->tick,
			.time_ns = sampler->published_ns,
		};

		client->on_sample(client, &sample);
	}
	return NOTIFY_DONE;
}

int memcounters_register(struct memcounters_client *client)
{
	might_sleep();
	if (client->flags)
		return -EINVAL;

	client->block = (struct notifier_block){ .notifier_call = tell_client };
	client->requested = 0;
	client->held_ns = client->interval_ns;
	mc_demand_listen(&client->block, client->held_ns);
	/* This fails only on a fatal signal, and then the first samples are just older. */
	mc_demand_recent_samples(client->held_ns);
	return 0;
}
EXPORT_SYMBOL_GPL(memcounters_register);

int memcounters_request(struct memcounters_client *client, const char *series)
{
	struct mc_refusal unused;
	int err;

	might_sleep();
	err = mc_series_request(series, &client->requested, &unused);
	/* A new series learns only from a sample whether it can be counted. */
	if (!err)
		mc_demand_sweep();
	return err;
}
EXPORT_SYMBOL_GPL(memcounters_request);

void memcounters_unregister(struct memcounters_client *client)
{
	mc_demand_unlisten(&client->block, client->held_ns);
	mc_series_end_request(client->requested);
	client->requested = 0;
}
EXPORT_SYMBOL_GPL(memcounters_unregister);

static enum memcounters_level level_of(const struct memcounters_threshold *threshold,
				       const struct memcounters_result *result)
{
	bool was_above = threshold->last_known == MEMCOUNTERS_LEVEL_ABOVE;

	if (result->status == MEMCOUNTERS_STATUS_UNAVAILABLE ||
	    result->flags & MEMCOUNTERS_RESULT_STALE)
		return MEMCOUNTERS_LEVEL_UNKNOWN;
	if (result->rate >= (was_above ? threshold->low : threshold->high))
		return MEMCOUNTERS_LEVEL_ABOVE;
	/* A partial sum is only a lower bound, but a partial latency is still a mean. */
	if (result->status == MEMCOUNTERS_STATUS_PARTIAL && !result->divisor_amount)
		return MEMCOUNTERS_LEVEL_UNKNOWN;
	return MEMCOUNTERS_LEVEL_BELOW;
}

static bool concerns(struct memcounters_place place, const struct mc_sampler *sampler)
{
	if (place.scope == MEMCOUNTERS_SCOPE_NODE) {
		int socket = mc_node_socket(place.id);

		return socket < 0 || socket == sampler->socket;
	}
	return place.scope == MEMCOUNTERS_SCOPE_SYSTEM || place.id == sampler->socket;
}

/* Also runs for a sampler that is halted or late, since no sample reports an unknown level. */
static int check_threshold(struct notifier_block *block, unsigned long event, void *sampler)
{
	struct memcounters_threshold *threshold =
		container_of(block, struct memcounters_threshold, block);
	struct memcounters_result result;
	enum memcounters_level level;

	if (!concerns(threshold->place, sampler))
		return NOTIFY_DONE;

	spin_lock(&threshold->lock);
	memcounters_read(threshold->quantity, threshold->place, threshold->window_ns, &result);
	level = level_of(threshold, &result);
	if (level != MEMCOUNTERS_LEVEL_UNKNOWN)
		threshold->last_known = level;
	if (level != threshold->level) {
		threshold->level = level;
		threshold->on_change(threshold, level, &result);
	}
	spin_unlock(&threshold->lock);
	return NOTIFY_DONE;
}

static void watch_samplers(void)
{
	struct mc_sampler *sampler;
	unsigned int i;

	mc_for_each_sampler(sampler, i)
		mc_sampler_report_if_late(sampler);
}

static void count_thresholds(int change)
{
	mutex_lock(&watchdog_lock);
	if (!nr_thresholds)
		mc_samplers_start_watchdog(&watchdog);
	nr_thresholds += change;
	if (!nr_thresholds)
		mc_watchdog_stop(&watchdog);
	mutex_unlock(&watchdog_lock);
}

int memcounters_threshold_register(struct memcounters_threshold *threshold)
{
	struct memcounters_place place = threshold->place;

	might_sleep();
	if (!threshold->on_change || threshold->flags || threshold->low > threshold->high ||
	    !mc_can_read(threshold->quantity) ||
	    (unsigned int)place.scope > MEMCOUNTERS_SCOPE_NODE)
		return -EINVAL;
	if (threshold->window_ns > mc_config.history_ns)
		return -ERANGE;
	if (place.scope == MEMCOUNTERS_SCOPE_NODE && mc_node_socket(place.id) < 0)
		return mc_node_socket(place.id);

	spin_lock_init(&threshold->lock);
	threshold->level = MEMCOUNTERS_LEVEL_UNKNOWN;
	threshold->last_known = MEMCOUNTERS_LEVEL_UNKNOWN;
	threshold->block = (struct notifier_block){ .notifier_call = check_threshold };
	threshold->held_ns = threshold->interval_ns;
	mc_demand_listen(&threshold->block, threshold->held_ns);
	count_thresholds(1);
	return 0;
}
EXPORT_SYMBOL_GPL(memcounters_threshold_register);

void memcounters_threshold_unregister(struct memcounters_threshold *threshold)
{
	count_thresholds(-1);
	mc_demand_unlisten(&threshold->block, threshold->held_ns);
}
EXPORT_SYMBOL_GPL(memcounters_threshold_unregister);
