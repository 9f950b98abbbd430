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
	/* This holds even if the selected die does not contain the PMU's CPU. */
	check_figures(sockets_of("future", "series=energy cpus=3"), 2);
}

TEST_F(dies, a_packages_total_never_falls_as_its_dies_come_and_go)
{
	struct memcounters_snapshot *before, *change;
	struct memcounters *handle;
	uint32_t generation;

	imitate("future", "series=energy.pkg");
	handle = open_handle(0);
	generation = memcounters_get_info(handle)->generation;
	before = take(handle, 0, 0);
	/* Socket 1's first die has CPUs 4 and 5, and holds the package's series. */
	for (int first_cpu = 6; first_cpu >= 4; first_cpu -= 2) {
		set_cpu_online(first_cpu, false);
		set_cpu_online(first_cpu + 1, false);
		wait_for_rebuild();
		change = group(measure(handle, 200 * MS), MEMCOUNTERS_BY_SOCKET);
		if (first_cpu == 4)
			EXPECT_STATUS(find(change, "energy.pkg", 1), UNAVAILABLE, OFFLINE);
		else
			check_figures(change, NR_SOCKETS);

		set_cpu_online(first_cpu, true);
		set_cpu_online(first_cpu + 1, true);
		wait_for_rebuild();
		check_figures(measure(handle, 200 * MS), NR_SOCKETS);
	}
	EXPECT_STATUS(find(diff(before, take(handle, 0, 0)), "energy.pkg", 1), PARTIAL, OFFLINE);
	EXPECT_EQ(generation, memcounters_get_info(handle)->generation);
}

TEST_F(dies, per_die_counters_add_up)
{
	check_figures(sockets_of("two-dies", ""), (size_t)NR_SOCKETS * 4);
	EXPECT_WITHIN_PERCENT(0.4 * true_rate("energy.pkg", 0, -1),
			      find(sockets_of("two-dies", "cpus=2"), "energy.pkg", 0)->rate);
}

TEST_F(dies, amds_mirrored_counters_are_counted_once)
{
	check_figures(sockets_of("amd-dies", "series=energy"), NR_SOCKETS);
	check_figures(sockets_of("amd-dies", "series=energy events=energy.pkg=power/energy-pkg/"),
		      NR_SOCKETS);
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
		EXPECT_RATE(true_rate("ddr.read", node / 4, -1), read.result.rate, 100 * MS);
	}
}

TEST_F(dies, two_nodes_of_a_socket_cannot_be_balanced)
{
	EXPECT_CONTAINS(run("memcounters tier --balance -n --from 1 --to 0").err,
			"nodes 1 and 0 are on one socket");
}

TEST_HARNESS_MAIN
