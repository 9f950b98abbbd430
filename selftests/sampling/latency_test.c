// SPDX-License-Identifier: GPL-2.0
/* Loaded latency, from the read queues' occupancy, inserts and clock. */

#include "support/client.h"
#include "support/harness.h"

MACHINE_FIXTURE(latency)

TEST_F(latency, is_right_when_the_counters_suffice)
{
	/* The debug kernel's pauses within a sweep can exceed a tenth of one sample. */
	const uint64_t short_ns = kernel_slack() > 1 ? 10 * jiffy_ns() : 0;
	struct memcounters *handles[2];
	double worst = 0;

	reload("series=ddr.latency,pmm.latency");
	handles[0] = open_handle(0);
	handles[1] = open_handle(MEMCOUNTERS_OPEN_NO_MMAP);
	/* Each latency needs two events, and both share the clock. */
	EXPECT_EQ(5 * NR_CHANNELS, memcounters_get_ring(handles[0], 0)->nr_counters);
	sleep_ns(600 * MS);
	for (int i = 0; i < 4; i++)
		worst = fmax(worst,
			     check_figures(take(handles[i % 2], i < 2 ? short_ns : 500 * MS, 0),
					   (size_t)NR_SOCKETS * 2 * (NR_CHANNELS + 1)));
	TH_LOG("measured: worst latency error: %.4f %%", 100 * worst);
	EXPECT_CONTAINS(find(take(handles[0], 0, 0), "pmm.latency", 0)->series->description,
			"read queue");
}

TEST_F(latency, shares_its_inserts_with_the_bandwidth)
{
	reload("series=pmm,pmm.latency");
	check_figures(measure(open_handle(0), 200 * MS),
		      (size_t)NR_SOCKETS * 3 * (NR_CHANNELS + 1));
}

TEST_F(latency, is_estimated_when_multiplexed)
{
	struct memcounters_snapshot *change;

	reload("series=default,ddr.latency,pmm.latency");
	ASK(REGISTER);
	sleep_ns(100 * MS);
	change = measure(open_handle(0), SECOND);
	TH_LOG("measured: latency error, multiplexed: %.4f %%",
	       100 * fmax(check_figure(find(change, "ddr.latency", 0),
				       MEMCOUNTERS_STATUS_ESTIMATED),
			  check_figure(find(change, "pmm.latency", 1),
				       MEMCOUNTERS_STATUS_ESTIMATED)));
	check_figure(find(change, "ddr.read", 1), MEMCOUNTERS_STATUS_ESTIMATED);
}

struct tally {
	int nr_with_requests, nr_available;
	double worst_error;
};

/* A window has requests throughout a burst, and for its own length after it. */
static void read_for_150_ms(struct tally *tally, bool in_burst)
{
	const uint64_t start_ns = now_ns(), window_ns = 100 * MS;

	while (now_ns() < start_ns + 150 * MS) {
		struct request read;

		sleep_ns(5 * MS);
		read = ASK(READ_IN_TASK, MEMCOUNTERS_PMM_LATENCY, ON_SOCKET(0),
			   .window_ns = window_ns);
		tally->nr_with_requests += in_burst || now_ns() < start_ns + window_ns;
		if (read.returned)
			continue;
		tally->nr_available++;
		tally->worst_error =
			worse(tally->worst_error, fabs((double)read.result.rate / 300000 - 1));
	}
}

TEST_F_TIMEOUT(latency, is_right_under_bursts_with_seven_events_on_four_counters, 120)
{
	const int nr_bursts = 6;
	struct tally tally = {};

	board_set("socket0/pmm.latency", 300);
	reload("series=default,ddr.latency,pmm.latency");
	ASK(REGISTER);
	for (int i = 0; i < 2 * nr_bursts; i++) {
		board_set("socket0/pmm.read", i % 2 ? 0 : 3000000000);
		read_for_150_ms(&tally, i % 2 == 0);
	}
	TH_LOG("measured: under bursts, %d latencies of about %d were available; the worst was "
	       "%.3f %% off",
	       tally.nr_available, tally.nr_with_requests, 100 * tally.worst_error);
	EXPECT_RELATIVE_ERROR(tally.worst_error, 0.1);
	/* A burst's first figure waits for its events' turn, which comes later on a slow kernel. */
	EXPECT_NEAR_WITH_SLACK(tally.nr_with_requests, tally.nr_available,
			       0.06 * tally.nr_with_requests);
	EXPECT_CONTAINS(run("memcounters -c 1 -i 0.1").out, "the module's own events take turns");
	check_diagnosis("the module's own events", "shorter series= list");
}

TEST_F(latency, is_weighted_by_requests_and_unavailable_without_any)
{
	const double mean = (3 * 190 + 5 * 330) / 8.0;
	struct memcounters *handle;
	struct request read;

	reload("series=pmm.latency");
	handle = open_handle(0);
	EXPECT_RATE(mean,
		    find(group(measure(handle, 100 * MS), MEMCOUNTERS_BY_SYSTEM), "pmm.latency", -1)
			    ->rate,
		    100 * MS);
	EXPECT_RATE(1000 * mean, ASK(READ_IN_TASK, MEMCOUNTERS_PMM_LATENCY).result.rate,
		    jiffy_ns());

	board_set("socket0/pmm.read", 0);
	sleep_ns(3 * jiffy_ns());
	EXPECT_STATUS(find(measure(handle, 50 * MS), "pmm.latency", 0), UNAVAILABLE, NO_REQUESTS);
	read = ASK(READ_IN_TASK, MEMCOUNTERS_PMM_LATENCY, ON_SOCKET(0));
	EXPECT_EQ(-ENODATA, read.returned);
	EXPECT_EQ(MEMCOUNTERS_REASON_NO_REQUESTS, read.result.reason);
	read = ASK(READ_IN_TASK, MEMCOUNTERS_PMM_LATENCY);
	EXPECT_EQ(MEMCOUNTERS_STATUS_OK, read.result.status);
	EXPECT_RATE(330000, read.result.rate, jiffy_ns());
}

TEST_F(latency, is_a_value_in_the_readers_output)
{
	json_object *rows, *row;

	reload("series=pmm.latency");
	board_set("socket0/pmm.read", 0);
	rows = json_object_object_get(parse_line(run("memcounters -i.2 -c1 -f json").out, 0),
				      "series");
	EXPECT_STREQ("null", text_in(json_object_array_get_idx(rows, 0), "value"));
	row = json_object_array_get_idx(rows, 1);
	EXPECT_RATE(330, number_in(row, "value"), 200 * MS);
	EXPECT_STREQ("nanoseconds", text_in(row, "unit"));
	EXPECT_FALSE(json_object_object_get_ex(row, "rate", NULL));
	EXPECT_CONTAINS(run("memcounters -i.2 -c1").out, "330.00 ns");
}

TEST_HARNESS_MAIN
