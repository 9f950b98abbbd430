// SPDX-License-Identifier: GPL-2.0

#include "../tier/control.h"
#include "unit.h"

#define TARGET 1000.0
#define OLDEST_NS 500

/* The feed for a good figure of 600 together with this one. */
static unsigned long feed_with(double rate, enum memcounters_status status, uint64_t time_ns)
{
	const struct memcounters_figure good = { .rate = 600, .time_ns = OLDEST_NS };
	const struct memcounters_figure other = { .rate = rate,
						  .status = status,
						  .time_ns = time_ns };
	struct traffic traffic = { 0 };

	add_traffic(&traffic, &good, OLDEST_NS);
	add_traffic(&traffic, &other, OLDEST_NS);
	return feed_for(&traffic, TARGET);
}

TEST(more_traffic_feeds_less)
{
	assert_int_equal(feed_with(1400, MEMCOUNTERS_STATUS_OK, OLDEST_NS), 5000);
	assert_int_equal(feed_with(9400, MEMCOUNTERS_STATUS_ESTIMATED, OLDEST_NS), 1000);
	assert_int_equal(feed_with(1400, MEMCOUNTERS_STATUS_PARTIAL, OLDEST_NS), 5000);
}

TEST(at_the_target_promotion_ends_at_once)
{
	assert_int_equal(feed_with(401, MEMCOUNTERS_STATUS_OK, OLDEST_NS), 9990);
	assert_int_equal(feed_with(400, MEMCOUNTERS_STATUS_OK, OLDEST_NS), 20000);
}

TEST(what_is_not_known_promotes_nothing)
{
	const struct traffic high = { .rate = 9000, .nr_figures = 2 };
	const struct memcounters_figure stale = { .rate = 9000, .time_ns = OLDEST_NS - 1 };
	const struct memcounters_figure missing = { .status = MEMCOUNTERS_STATUS_UNAVAILABLE };
	struct traffic traffic = high;

	add_traffic(&traffic, &stale, OLDEST_NS);
	assert_int_equal(feed_for(&traffic, TARGET), 20000);
	traffic = high;
	add_traffic(&traffic, &missing, 0);
	assert_int_equal(feed_for(&traffic, TARGET), 20000);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(more_traffic_feeds_less),
		cmocka_unit_test(at_the_target_promotion_ends_at_once),
		cmocka_unit_test(what_is_not_known_promotes_nothing),
	};

	return RUN_TESTS(tests, argc, argv);
}
