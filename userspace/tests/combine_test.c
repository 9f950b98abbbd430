// SPDX-License-Identifier: GPL-2.0

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../lib/internal.h"
#include "unit.h"

#define SERIES(number, series_name, series_kind, on_socket, on_die, on_channel)                  \
	{                                                                                        \
		.id = (number), .name = { series_name }, .kind = MEMCOUNTERS_KIND_##series_kind, \
		.socket = (on_socket), .die = (on_die), .channel = (on_channel)                  \
	}

enum { DIE_0, CHANNEL_10, CHANNEL_2, DIE_1, SOCKET_1, LATENCY_0, LATENCY_1, NR_SERIES };

static const struct memcounters_series table[NR_SERIES] = {
	[DIE_0] = SERIES(1, "ddr.read", SUM, 0, 0, -1),
	[CHANNEL_10] = SERIES(2, "ddr.read", SUM, 0, 0, 10),
	[CHANNEL_2] = SERIES(3, "ddr.read", SUM, 0, 0, 2),
	[DIE_1] = SERIES(4, "ddr.read", SUM, 0, 1, -1),
	[SOCKET_1] = SERIES(5, "ddr.read", SUM, 1, 0, -1),
	[LATENCY_0] = SERIES(6, "ddr.latency", RATIO, 0, 0, -1),
	[LATENCY_1] = SERIES(7, "ddr.latency", RATIO, 1, 0, -1),
};

static struct memcounters_snapshot *before, *after, *change, *grouped;

static struct memcounters_snapshot *snapshot_at(struct mcl_series_list *list, uint64_t seconds)
{
	static const uint64_t rates[NR_SERIES] = { 300, 100, 200, 400, 1000, 900, 6000 };
	static const uint64_t requests[NR_SERIES] = { [LATENCY_0] = 10, [LATENCY_1] = 20 };
	struct memcounters_snapshot *snapshot = memcounters_snapshot_new();

	assert_int_equal(mcl_snapshot_reset(snapshot, list, NULL), 0);
	for (size_t i = 0; i < NR_SERIES; i++) {
		/* The totals wrap between the two snapshots. */
		snapshot->figures[i] = (struct memcounters_figure){
			.gap_reason = MEMCOUNTERS_REASON_OFFLINE,
			.value.total = (seconds - 2) * rates[i],
			.divisor = seconds * requests[i],
			.sequence = seconds * 250,
			.time_ns = seconds * NS_PER_SECOND,
		};
		mcl_figure_init(&snapshot->figures[i], &list->series[i]);
	}
	snapshot->count = NR_SERIES;
	return snapshot;
}

static int set_up(__attribute__((unused)) void **state)
{
	struct mcl_series_list *list = calloc(1, sizeof(*list) + sizeof(table));

	if (!list)
		return -1;
	list->references = 1;
	list->count = NR_SERIES;
	memcpy(list->series, table, sizeof(table));
	before = snapshot_at(list, 1);
	after = snapshot_at(list, 3);
	change = memcounters_snapshot_new();
	grouped = memcounters_snapshot_new();
	mcl_list_put(list);
	return 0;
}

static int tear_down(__attribute__((unused)) void **state)
{
	memcounters_snapshot_free(before);
	memcounters_snapshot_free(after);
	memcounters_snapshot_free(change);
	memcounters_snapshot_free(grouped);
	return 0;
}

static void combine(enum memcounters_grouping grouping)
{
	assert_int_equal(memcounters_snapshot_diff(change, before, after, NULL), 0);
	assert_int_equal(memcounters_snapshot_group(grouped, change, grouping, NULL), 0);
}

static void assert_figure(const char *name, int socket, double rate, const char *status,
			  const char *reason)
{
	const struct memcounters_figure *figure = memcounters_snapshot_find(grouped, name, socket);

	assert_non_null(figure);
	assert_true(isnan(rate) ? isnan(figure->rate) : figure->rate == rate);
	assert_string_equal(memcounters_status_name(figure->status), status);
	assert_string_equal(memcounters_reason_name(figure->reason), reason);
}

TEST(dies_add_up_and_channels_are_not_added_again)
{
	combine(MEMCOUNTERS_BY_SOCKET);
	assert_int_equal(change->figures[DIE_0].amount, 600);
	assert_int_equal(change->figures[DIE_0].samples, 500);
	assert_figure("ddr.read", 0, 700, "ok", "none");
	assert_figure("ddr.read", 1, 1000, "ok", "none");
	combine(MEMCOUNTERS_BY_SYSTEM);
	assert_figure("ddr.read", -1, 1700, "ok", "none");
}

TEST(channels_stand_for_their_die_in_numeric_order)
{
	static const int expected[] = {
		LATENCY_0, CHANNEL_2, CHANNEL_10, DIE_1, LATENCY_1, SOCKET_1
	};

	combine(MEMCOUNTERS_BY_CHANNEL);
	assert_int_equal(grouped->count, ARRAY_SIZE(expected));
	for (size_t i = 0; i < ARRAY_SIZE(expected); i++)
		assert_int_equal(grouped->figures[i].series->id, table[expected[i]].id);
}

TEST(each_ring_has_its_own_span)
{
	after->figures[DIE_1].time_ns = 2 * NS_PER_SECOND;
	after->figures[DIE_1].value.total = 0;
	combine(MEMCOUNTERS_BY_SOCKET);
	assert_figure("ddr.read", 0, 700, "ok", "none");
	assert_int_equal(memcounters_snapshot_find(grouped, "ddr.read", 0)->time_ns,
			 2 * NS_PER_SECOND);
}

TEST(a_group_has_the_worst_status)
{
	after->figures[DIE_0].value.estimated_ns = 1;
	combine(MEMCOUNTERS_BY_SYSTEM);
	assert_figure("ddr.read", -1, 1700, "estimated", "shared");

	after->figures[SOCKET_1].value.missing_ns = 2 * NS_PER_SECOND;
	combine(MEMCOUNTERS_BY_SYSTEM);
	assert_figure("ddr.read", -1, 700, "partial", "offline");
	combine(MEMCOUNTERS_BY_SOCKET);
	assert_figure("ddr.read", 1, NAN, "unavailable", "offline");
}

TEST(ratios_are_weighted_by_their_divisors)
{
	combine(MEMCOUNTERS_BY_SYSTEM);
	assert_figure("ddr.latency", -1, 230, "ok", "none");

	after->figures[LATENCY_1].divisor = before->figures[LATENCY_1].divisor;
	combine(MEMCOUNTERS_BY_SYSTEM);
	assert_figure("ddr.latency", -1, 90, "ok", "none");
	combine(MEMCOUNTERS_BY_SOCKET);
	assert_figure("ddr.latency", 1, NAN, "unavailable", "no_requests");
}

TEST(a_series_with_no_earlier_value_is_unavailable)
{
	before->count = SOCKET_1;
	combine(MEMCOUNTERS_BY_SOCKET);
	assert_figure("ddr.read", 0, 700, "ok", "none");
	assert_figure("ddr.read", 1, NAN, "unavailable", "no_sample");
}

TEST(misuse_is_refused)
{
	struct memcounters_error error;

	combine(MEMCOUNTERS_BY_SOCKET);
	assert_int_equal(memcounters_snapshot_diff(change, grouped, after, &error), -EINVAL);
	assert_non_null(strstr(error.message, "grouped"));
	assert_int_equal(memcounters_snapshot_diff(after, before, after, NULL), -EINVAL);
	assert_int_equal(memcounters_snapshot_diff(before, before, after, NULL), -EINVAL);
	assert_int_equal(after->count, NR_SERIES);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		CASE(dies_add_up_and_channels_are_not_added_again),
		CASE(channels_stand_for_their_die_in_numeric_order),
		CASE(each_ring_has_its_own_span),
		CASE(a_group_has_the_worst_status),
		CASE(ratios_are_weighted_by_their_divisors),
		CASE(a_series_with_no_earlier_value_is_unavailable),
		CASE(misuse_is_refused),
	};

	return RUN_TESTS(tests, argc, argv);
}
