// SPDX-License-Identifier: GPL-2.0
/* What holds on every register-level board, on the kernel's own drivers. */

#include "support/boards.h"
#include "support/client.h"

#define DDR "ddr.read ddr.write "
#define PMM "pmm.read pmm.write "
#define CXL "cxl.read cxl.write "
#define NEW_CXL "cxl.read? cxl.write? "
#define HBM "hbm.read? hbm.write? "
#define CLIENT_ENERGY "energy.cores energy.gpu energy.pkg energy.psys energy.ram "
#define SERVER_ENERGY "energy.cores energy.pkg energy.ram "
#define LATER_ENERGY "energy.pkg energy.psys energy.ram "
#define LINKS "link.receive link.send "
#define LATENCIES "ddr.latency,pmm.latency,cxl.latency,remote.latency"

static const struct machine {
	const char *name, *platform;
	/* The default series, the latencies and the links, as check_series() takes them. */
	const char *series, *latencies, *links;
} machines[] = {
	{ "cometlake", "other Intel", DDR CLIENT_ENERGY, "", "" },
	{ "alderlake", "other Intel", DDR CLIENT_ENERGY, "", "" },
	{ "skylake", "Skylake-SP", DDR SERVER_ENERGY, "ddr.latency ", LINKS },
	{ "icelake", "Ice Lake-SP", DDR PMM SERVER_ENERGY,
	  "ddr.latency? pmm.latency? remote.latency? ", LINKS },
	{ "sapphirerapids", "Sapphire Rapids", NEW_CXL DDR HBM PMM "energy.cores " LATER_ENERGY,
	  "cxl.latency? ddr.latency pmm.latency remote.latency ", LINKS },
	{ "emeraldrapids", "Emerald Rapids", NEW_CXL DDR "energy.cores " LATER_ENERGY,
	  "cxl.latency? ddr.latency remote.latency ", LINKS },
	{ "graniterapids", "Granite Rapids", CXL DDR LATER_ENERGY,
	  "cxl.latency? ddr.latency remote.latency ", LINKS },
	{ "sierraforest", "Sierra Forest", CXL DDR LATER_ENERGY, "cxl.latency? ddr.latency? ",
	  LINKS },
	{ "clearwaterforest", "Clearwater Forest", NEW_CXL DDR LATER_ENERGY,
	  "cxl.latency? ddr.latency? ", LINKS },
	{ "zen2", "Zen 2", "ddr.total? energy.pkg ", "", "" },
	{ "zen3", "Zen 3", "ddr.total? energy.pkg ", "", "" },
	{ "zen4", "Zen 4", DDR "energy.pkg ", "cxl.latency? ddr.latency? remote.latency? ",
	  "link.send " },
	{ "zen5", "Zen 5 or 6", NEW_CXL DDR "energy.pkg ",
	  "cxl.latency? ddr.latency remote.latency ", LINKS },
};

static const struct machine *this_machine(void)
{
	const char *name = board_text("name");

	for (size_t i = 0; i < ARRAY_SIZE(machines); i++) {
		if (!strcmp(machines[i].name, name))
			return &machines[i];
	}
	fail("this test does not know the board %s", name);
}

/* Takes @names out of @series if the kernel has no names for this board's CXL ports and HBM. */
static const char *without_on_old_intel(const char *series, const char *names)
{
	char *copy = strdup(series), *start = strstr(copy, names);

	if (start && !kernel_names_cxl_and_hbm() && strstr(board_text("events"), "uncore_cxlcm"))
		memmove(start, start + strlen(names), strlen(start + strlen(names)) + 1);
	return copy;
}

static const char *default_series(void)
{
	return without_on_old_intel(this_machine()->series, "cxl.write? ");
}

/* Fails unless a client in the kernel gets each of the figures too. */
static void check_client(const struct memcounters_snapshot *change)
{
	const struct memcounters_figure *figure;
	struct request request;

	for_each_figure(figure, change) {
		const struct memcounters_series *series = figure->series;
		const bool ratio = series->kind == MEMCOUNTERS_KIND_RATIO;

		if (figure->channel >= 0 || figure->status == MEMCOUNTERS_STATUS_UNAVAILABLE ||
		    series->unit == MEMCOUNTERS_UNIT_MICROJOULES)
			continue;
		request = (struct request){ .operation = FIND };
		strcpy(request.name, series->name);
		request = ASK(READ_IN_TASK, ask(request).returned, ON_SOCKET(figure->socket),
			      .window_ns = 100 * MS);
		if (request.returned ||
		    !is_near(figure->rate * (ratio ? 1000 : 1), (double)request.result.rate,
			     figure->rate * (ratio ? 10 : 0.01)))
			fail("a client gets %d and %llu for %s", request.returned,
			     request.result.rate, series->name);
	}
}

static double check_with(const char *parameters, const char *expected)
{
	struct memcounters_snapshot *change;
	struct memcounters *handle;
	double worst;

	reload(parameters);
	handle = open_settled();
	change = measure(handle, 120 * MS);
	worst = check_series(change, expected);
	check_client(change);
	memcounters_close(handle);
	return worst;
}

/* The last socket's first CPU has its counters. A client has only CPU 0 for that, which stays. */
static int counting_cpu(void)
{
	return board_get("nr_sockets") > 1 ? 2 : 1;
}

BOARD_FIXTURE(boards)

TEST_F(boards, the_default_series_are_right)
{
	struct memcounters *handle = open_settled();
	struct memcounters_snapshot *change = measure(handle, 200 * MS);
	double error = worse(check_board(change), check_series(change, default_series()));

	EXPECT_STREQ(this_machine()->platform, memcounters_get_info(handle)->platform);
	check_client(change);

	board_set("socket0/ddr.read", 3300000000);
	board_set("socket0/ddr.write", 47000000000);
	board_set("socket0/ddr.total", 50300000000);
	board_set("socket1/cxl.read", 20000000000);
	sleep_ns(50 * MS);
	error = worse(error, check_board(measure(handle, 120 * MS)));
	TH_LOG("measured: worst error of the default series: %.4f %%", 100 * error);
}

TEST_F_TIMEOUT(boards, the_series_on_request_are_right, 120)
{
	static const char *const origins[] = { "local.read", "local.write", "remote.read",
					       "remote.write" };
	const struct machine *machine = this_machine();
	double error = check_with("series=" LATENCIES, machine->latencies);
	char parameters[32], expected[32];

	error = worse(error, check_with("series=link", machine->links));
	/* One at a time, since AMD has too few counters for two. */
	for (size_t i = 0; *machine->links && i < ARRAY_SIZE(origins); i++) {
		snprintf(parameters, sizeof(parameters), "series=%s", origins[i]);
		snprintf(expected, sizeof(expected), "%s ", origins[i]);
		error = worse(error, check_with(parameters, expected));
	}
	TH_LOG("measured: worst error of the series on request: %.4f %%", 100 * error);
}

TEST_F(boards, the_series_are_right_across_a_wrap)
{
	struct memcounters *handle = open_settled();
	struct memcounters_snapshot *change;
	uint64_t wraps, energy_wraps;

	/* RAPL takes no turns, so it may wrap in half of this time. That must be after the wait. */
	board_set("wrap_in_ms", counting_ms(250));
	/* The jump to the top of the range is rejected, so wait for it to pass. */
	sleep_ns(100 * MS);
	wraps = board_get("imc_wraps");
	energy_wraps = board_get("rapl_wraps");
	change = measure(handle, 200 * MS);
	check_series(change, default_series());
	EXPECT_GE(board_get("imc_wraps") - wraps, board_get("nr_sockets") * 2);
	EXPECT_GE(board_get("rapl_wraps") - energy_wraps, board_get("nr_sockets"));
	TH_LOG("measured: worst error across a wrap: %.4f %%", 100 * check_board(change));
}

TEST_F_TIMEOUT(boards, the_series_are_right_after_a_hotplug, 120)
{
	struct memcounters *handle;
	double error = 0;

	/* Cascade Lake's kin count a latency on the same few counters as traffic. */
	reload(strstr(this_machine()->latencies, "cxl") ? "series=default,link.send," LATENCIES :
							  "");
	handle = open_settled();
	for (int online = 0; online <= 1; online++) {
		const struct memcounters_snapshot *before = take(handle, 0, 0), *change;
		const struct memcounters_figure *figure;

		set_cpu_online(counting_cpu(), online);
		wait_for_rebuild();
		change = diff(before, take(handle, 0, 0));
		for_each_figure(figure, change) {
			if (figure->channel < 0 && figure->status == MEMCOUNTERS_STATUS_OK)
				check_figure(figure, MEMCOUNTERS_STATUS_OK);
		}
		change = measure(handle, 120 * MS);
		error = worse(error, check_board(change));
	}
	TH_LOG("measured: worst error after a hotplug: %.4f %%", 100 * error);
}

/* At 20 GB/s a 32-bit counter of cache lines wraps every 13.7 s. */
TEST_F_TIMEOUT(boards, totals_stay_right_for_a_minute_unread, 120)
{
	const char *traffic = nr_channels ? "ddr.read" : "ddr.total";
	struct memcounters_snapshot *before, *change;
	struct memcounters *handle;

	handle = open_handle(MEMCOUNTERS_OPEN_PASSIVE);
	/* Even unread, events that take turns have all had one by then. */
	sleep_ns(3 * SECOND);
	before = take(handle, 0, MEMCOUNTERS_SNAPSHOT_NOW);
	sleep_ns(60 * SECOND);
	change = diff(before, take(handle, 0, MEMCOUNTERS_SNAPSHOT_NOW));
	check_board(change);
	EXPECT_RATE(60 * true_rate(traffic, 0, -1), find(change, traffic, 0)->amount, 60 * SECOND);
	EXPECT_RATE(7200e6, find(change, "energy.pkg", 0)->amount, 60 * SECOND);
	EXPECT_NEAR(60, find(change, traffic, 0)->samples, 2);
}

/* Returns the greatest difference from perf, among the series that @selection names. */
static double compare_with_perf(const char *selection, const struct memcounters_snapshot *ours)
{
	const struct perf_rates *theirs = perf_rates(selection);
	double worst = 0;

	for (size_t i = 0; i < theirs->count; i++) {
		const struct perf_rate *rate = &theirs->all[i];
		const double our_rate = find(ours, rate->name, rate->socket)->rate;
		const double tolerance = rate->took_turns ? 0.01 : rate_tolerance(SECOND);

		if (!is_near(rate->rate, our_rate, rate->rate * tolerance))
			fail("%s on socket %d is %g, but %g by perf on %s", rate->name,
			     rate->socket, our_rate, rate->rate, rate->pmu);
		worst = worse(worst, fabs(our_rate / rate->rate - 1));
	}
	return worst;
}

/* Some boxes have no counters to spare, so perf counts afterwards, at the same rates. */
TEST_F_TIMEOUT(boards, perf_agrees_across_a_wrap_and_a_hotplug, 200)
{
	struct memcounters_snapshot *ours;
	struct memcounters *handle;
	double worst;

	set_cpu_online(counting_cpu(), false);
	wait_for_rebuild();
	handle = open_settled();
	ours = measure(handle, 200 * MS);
	check_board(ours);
	if (kernel_slack() > 1)
		SKIP(return, "perf is too slow on the debug kernel to be a reference");
	memcounters_close(handle);
	unload();
	worst = compare_with_perf(without_on_old_intel(default_series(), HBM), ours);

	if (*this_machine()->links) {
		reload("series=link,remote.read");
		handle = open_settled();
		sleep_ns(100 * MS);
		ours = measure(handle, 200 * MS);
		memcounters_close(handle);
		unload();
		worst = worse(worst, compare_with_perf("link.send link.receive remote.read", ours));
	}
	TH_LOG("measured: greatest difference from perf: %.4f %%", 100 * worst);
}

TEST_HARNESS_MAIN
