// SPDX-License-Identifier: GPL-2.0
/*
 * Two dies on each socket. Socket 0 has four NUMA nodes, of which node 3 has no
 * memory, and socket 1 has two.
 */

#include "support/client.h"
#include "support/harness.h"

static struct memcounters_snapshot *sockets_of(const char *machine, const char *parameters)
{
	struct memcounters_snapshot *change;
	struct memcounters *handle;

	imitate(machine, parameters);
	handle = open_handle(0);
	change = measure(handle, 200 * MS);
	memcounters_close(handle);
	return group(change, MEMCOUNTERS_BY_SOCKET);
}

MACHINE_FIXTURE(dies)

TEST_F(dies, one_counter_for_the_package_is_counted_once)
{
	check_figures(sockets_of("future", "series=energy"), (size_t)NR_SOCKETS * 2);
	/* Even when the die that is selected does not have the PMU's CPU. */
	check_figures(sockets_of("future", "series=energy cpus=3"), 2);
}

TEST_F(dies, counters_of_their_own_add_up)
{
	check_figures(sockets_of("two-dies", ""), (size_t)NR_SOCKETS * 4);
	EXPECT_WITHIN_PERCENT(0.4 * true_rate("energy.pkg", 0, -1),
			      find(sockets_of("two-dies", "cpus=2"), "energy.pkg", 0)->rate);
}

TEST_F(dies, amds_mirrors_are_counted_once)
{
	check_figures(sockets_of("zen3", "series=energy"), NR_SOCKETS);
	check_figures(sockets_of("zen3", "series=energy events=energy.pkg=power/energy-pkg/"),
		      NR_SOCKETS);
	check_figures(sockets_of("zen4", ""), (size_t)NR_SOCKETS * 3);
}

TEST_F(dies, a_node_of_a_split_socket_says_that_its_figure_is_socket_wide)
{
	imitate("two-dies", "");
	ASK(REGISTER);
	sleep_ns(200 * MS);
	for (int node = 0; node < 6; node++) {
		struct request read = ASK(READ_IN_TASK, MEMCOUNTERS_DDR_READ, ON_NODE(node),
					  .window_ns = 100 * MS);

		EXPECT_EQ(node / 4, read.result.socket);
		EXPECT_EQ(MEMCOUNTERS_RESULT_SOCKET_WIDE, read.result.flags);
		EXPECT_WITHIN_PERCENT(true_rate("ddr.read", node / 4, -1), read.result.rate);
	}
}

TEST_HARNESS_MAIN
