// SPDX-License-Identifier: GPL-2.0
/* Another perf user competes for the four counters of a memory channel. */

#include <linux/perf_event.h>
#include <sys/syscall.h>

#include "support/harness.h"

#define NR_RIVALS 4
/* Once a jiffy perf stops the whole channel to rotate the rivals, even if none can run. */
#define ROTATION_STOP_NS 4000

static int rivals[NR_RIVALS];

/* Opens enough events to fill the counters of channel 0 on socket 0. */
static void open_rivals(bool pinned)
{
	const char *type = run("cat /sys/bus/event_source/devices/uncore_imc_0/type").out;
	struct perf_event_attr attr = {
		.type = strtoul(type, NULL, 10),
		.size = sizeof(attr),
		.config = 0x0304,
		.pinned = pinned,
	};

	for (int i = 0; i < NR_RIVALS; i++) {
		rivals[i] = (int)syscall(SYS_perf_event_open, &attr, -1, 0, -1, 0);
		if (rivals[i] < 0)
			fail("cannot open a perf event: %m");
	}
}

static void close_rivals(void)
{
	for (int i = 0; i < NR_RIVALS; i++)
		close(rivals[i]);
}

MACHINE_FIXTURE(sharing)

TEST_F(sharing, multiplexed_counts_are_scaled_in_every_sample)
{
	struct memcounters *handle = open_handle(0);
	struct memcounters_snapshot *sample = memcounters_snapshot_new();
	int nr_estimated = 0;

	open_rivals(false);
	sleep_ns(100 * MS);
	must(memcounters_seek(handle, MEMCOUNTERS_SEEK_END, NULL), NULL);
	check_figure(find(measure(handle, SECOND), "ddr.read", 0), MEMCOUNTERS_STATUS_ESTIMATED);

	for (int i = 0; i < 400; i++) {
		const struct memcounters_figure *channel;

		ASSERT_EQ(1, memcounters_next(handle, sample, 0, NULL));
		channel = memcounters_snapshot_get(sample, 1);
		ASSERT_EQ(0, channel->channel);
		ASSERT_LE(channel->status, MEMCOUNTERS_STATUS_ESTIMATED);
		EXPECT_RELATIVE_ERROR(error_of(channel), kernel_slack() * 0.05);
		nr_estimated += channel->status == MEMCOUNTERS_STATUS_ESTIMATED;
	}
	EXPECT_GT(nr_estimated, 50);

	close_rivals();
	sleep_ns(200 * MS);
	check_figures(take(handle, 100 * MS, 0), NR_SERIES);
}

TEST_F(sharing, a_starved_channel_is_missing)
{
	struct memcounters *handle = open_handle(0);
	struct memcounters_snapshot *change;

	open_rivals(true);
	sleep_ns(300 * MS);
	change = measure(handle, 100 * MS);
	EXPECT_STATUS(memcounters_snapshot_get(change, 1), UNAVAILABLE, BUSY);
	EXPECT_STATUS(find(change, "ddr.read", 0), PARTIAL, BUSY);
	EXPECT_RATE(true_rate("ddr.read", 0, -1) - true_rate("ddr.read", 0, 0),
		    find(change, "ddr.read", 0)->rate, 100 * MS);

	close_rivals();
	sleep_ns(200 * MS);
	check_figures(take(handle, 100 * MS, 0), NR_SERIES);
}

TEST_F(sharing, a_channel_that_was_taken_before_the_load_is_missing)
{
	unload();
	open_rivals(true);
	reload("");
	EXPECT_STATUS(memcounters_snapshot_get(measure(open_handle(0), SECOND), 1), UNAVAILABLE,
		      BUSY);
}

TEST_F(sharing, events_opened_before_the_load_are_multiplexed_too)
{
	struct memcounters *handle;

	unload();
	open_rivals(false);
	reload("");
	handle = open_handle(0);
	sleep_ns(100 * MS);
	check_figure(find(measure(handle, SECOND), "ddr.read", 0), MEMCOUNTERS_STATUS_ESTIMATED);
	close_rivals();
	sleep_ns(200 * MS);
	check_figures(take(handle, 100 * MS, 0), NR_SERIES);
	check_stream(handle, 0.05);
}

TEST_F(sharing, pinned_counters_miss_only_the_rotations_of_others)
{
	const struct memcounters_figure *figure;
	struct memcounters_snapshot *change;
	size_t nr_figures = 0;

	reload("pinned=1");
	open_rivals(false);
	change = measure(open_handle(0), 500 * MS);
	for_each_figure(figure, change) {
		nr_figures++;
		if (figure->socket != 0 || figure->channel != 0) {
			check_figure(figure, MEMCOUNTERS_STATUS_OK);
			continue;
		}
		EXPECT_STATUS(figure, OK, NONE);
		EXPECT_RATE(true_rate(figure->series->name, 0, 0) *
				    (1 - ROTATION_STOP_NS / (double)jiffy_ns()),
			    figure->rate, figure->span_ns);
	}
	EXPECT_EQ(NR_SERIES, nr_figures);
}

TEST_F(sharing, pinned_counters_return_when_there_is_room)
{
	struct memcounters *handle;

	unload();
	open_rivals(true);
	reload("pinned=1");
	handle = open_handle(0);
	EXPECT_STATUS(find(measure(handle, 600 * MS), "pmm.write", 0), PARTIAL, BUSY);

	close_rivals();
	sleep_ns(500 * MS);
	check_figures(take(handle, 100 * MS, 0), NR_SERIES);
}

TEST_HARNESS_MAIN
