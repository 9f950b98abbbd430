// SPDX-License-Identifier: GPL-2.0
/* The machine changes under the module: CPUs, drivers, sleep, bad registers. */

#include "support/harness.h"

#define NR_SERIES ((size_t)NR_SOCKETS * SERIES_PER_SOCKET)

/* Fails if, in the samples not yet read, ddr.read ever spikes, or dips unmarked. */
static void check_stream(struct memcounters *handle)
{
	const double truth[] = { true_rate("ddr.read", 0, -1), true_rate("ddr.read", 1, -1) };
	struct memcounters_snapshot *sample = memcounters_snapshot_new();
	const uint64_t end_ns = now_ns();
	uint64_t totals[NR_SOCKETS] = { 0 };

	while (memcounters_next(handle, sample, 0, NULL) == 1) {
		int socket = memcounters_snapshot_get(sample, 0)->socket;
		const struct memcounters_figure *figure = find(sample, "ddr.read", socket);
		double share = figure->rate / truth[socket];

		if (figure->time_ns > end_ns)
			break;
		/* Under counted instructions a busy CPU delays the other's sweeps. */
		if (figure->value.total < totals[socket] || share > 1.05 ||
		    (share < 0.95 && figure->status == MEMCOUNTERS_STATUS_OK))
			fail("sample %lu of socket %d has %.3f of the true rate", figure->sequence,
			     socket, share);
		totals[socket] = figure->value.total;
	}
	if (!totals[0] || !totals[1])
		fail("a socket has no samples");
}

MACHINE_FIXTURE(changes)

TEST_F(changes, the_samplers_cpu_goes_offline)
{
	struct memcounters *handle = open_handle(0);
	struct memcounters_snapshot *before = take(handle, 0, 0), *change;
	int fd = memcounters_fd(handle), cpu = get_ring(fd, 1).cpu;
	uint32_t generation = get_info(fd).generation;

	set_cpu_online(cpu, false);
	sleep_ns(200 * MS);
	EXPECT_EQ(cpu ^ 1, get_ring(fd, 1).cpu);
	EXPECT_EQ(generation, get_info(fd).generation);
	check_figures(take(handle, 100 * MS, 0), NR_SERIES);

	change = diff(before, take(handle, 0, 0));
	EXPECT_STATUS(find(change, "ddr.read", 1), PARTIAL, OFFLINE);
	check_figure(find(change, "ddr.read", 0), MEMCOUNTERS_STATUS_OK);
	check_stream(handle);
}

TEST_F(changes, a_socket_goes_and_returns)
{
	struct memcounters *handle = open_handle(0);
	const struct memcounters_figure *system;
	struct memcounters_snapshot *change;

	set_cpu_online(2, false);
	set_cpu_online(3, false);
	change = measure(handle, 200 * MS);
	EXPECT_STATUS(find(change, "ddr.read", 1), UNAVAILABLE, OFFLINE);
	EXPECT_STATUS(find(take(handle, 0, 0), "energy.pkg", 1), UNAVAILABLE, OFFLINE);
	check_figure(find(change, "ddr.read", 0), MEMCOUNTERS_STATUS_OK);
	system = find(group(change, MEMCOUNTERS_BY_SYSTEM), "ddr.read", -1);
	EXPECT_STATUS(system, PARTIAL, OFFLINE);
	EXPECT_WITHIN_PERCENT(true_rate("ddr.read", 0, -1), system->rate);

	set_cpu_online(3, true);
	sleep_ns(200 * MS);
	check_figures(take(handle, 100 * MS, 0), NR_SERIES);
	check_stream(handle);
}

TEST_F(changes, a_socket_first_appears_after_the_load)
{
	struct memcounters *handles[2];

	set_cpu_online(2, false);
	set_cpu_online(3, false);
	reload("");
	handles[0] = open_handle(0);
	handles[1] = open_handle(MEMCOUNTERS_OPEN_NO_MMAP);
	check_figures(measure(handles[0], 100 * MS), SERIES_PER_SOCKET);

	set_cpu_online(2, true);
	sleep_ns(300 * MS);
	for (int i = 0; i < 2; i++) {
		check_figures(take(handles[i], 100 * MS, 0), NR_SERIES);
		check_stream(handles[i]);
	}
}

TEST_F(changes, a_driver_loads_late)
{
	struct memcounters_snapshot *before;
	struct memcounters *handle;

	unload();
	rmmod("intel_uncore");
	reload("");
	handle = open_handle(0);
	before = measure(handle, 100 * MS);
	EXPECT_STATUS(find(before, "ddr.read", 0), UNAVAILABLE, NO_PMU);
	check_figure(find(before, "energy.pkg", 0), MEMCOUNTERS_STATUS_OK);

	insmod("intel-uncore", "");
	sleep_ns(SECOND);
	check_figures(take(handle, 100 * MS, 0), NR_SERIES);
	EXPECT_STATUS(find(diff(before, take(handle, 0, 0)), "ddr.read", 0), PARTIAL, NO_PMU);
	EXPECT_STATUS(find(diff(before, take(handle, 0, 0)), "energy.pkg", 0), OK, NONE);
	EXPECT_EQ(EWOULDBLOCK, try_rmmod("intel_uncore"));
}

TEST_F(changes, a_driver_goes_while_counting_is_stopped)
{
	struct memcounters *handle = open_handle(MEMCOUNTERS_OPEN_CONTROL);

	must(memcounters_stop(handle, NULL), NULL);
	rmmod("rapl");
	must(memcounters_start(handle, NULL), NULL);
	EXPECT_STATUS(find(measure(handle, 100 * MS), "energy.ram", 1), UNAVAILABLE, NO_PMU);
	insmod("rapl", "");
	sleep_ns(SECOND);
	check_figures(take(handle, 100 * MS, 0), NR_SERIES);
}

TEST_F(changes, a_suspend_is_a_marked_gap)
{
	struct memcounters *handle = open_handle(0);
	struct memcounters_snapshot *before = take(handle, 0, 0);

	write_file("/sys/module/suspend/parameters/pm_test_delay", "0");
	write_file("/sys/power/pm_test", "freezer");
	write_file("/sys/power/state", "freeze");
	sleep_ns(200 * MS);
	EXPECT_STATUS(find(diff(before, take(handle, 0, 0)), "ddr.read", 1), PARTIAL, SUSPENDED);
	check_figures(take(handle, 100 * MS, 0), NR_SERIES);
	check_stream(handle);
}

TEST_F(changes, a_register_steps_back)
{
	struct memcounters *handle = open_handle(0);
	struct memcounters_snapshot *before = take(handle, 0, 0), *change;

	board_set("step_back", 1ULL << 30);
	sleep_ns(SECOND);
	change = diff(before, take(handle, 0, 0));
	EXPECT_STATUS(find(change, "ddr.read", 0), PARTIAL, REJECTED);
	check_figure(find(change, "ddr.read", 0), MEMCOUNTERS_STATUS_PARTIAL);
	check_figure(find(change, "ddr.read", 1), MEMCOUNTERS_STATUS_OK);
	check_stream(handle);
}

TEST_F(changes, energy_that_stands_still_is_flagged)
{
	struct memcounters *handle;

	board_set("socket1/energy.pkg", 0);
	sleep_ns(2 * MS);
	reload("");
	handle = open_handle(0);
	EXPECT_STATUS(find(measure(handle, 50 * MS), "energy.pkg", 1), UNAVAILABLE, NOT_COUNTING);
	board_set("reset", 1);
	sleep_ns(200 * MS);
	check_figures(take(handle, 100 * MS, 0), NR_SERIES);
}

TEST_HARNESS_MAIN
