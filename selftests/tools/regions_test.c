// SPDX-License-Identifier: GPL-2.0
/* The library's regions, with boundaries that wait for the hardware and with those that do not. */

#include <sys/wait.h>

#include "support/harness.h"

static struct memcounters_regions *open_regions(unsigned int flags)
{
	struct memcounters_error error;
	struct memcounters_regions *regions =
		memcounters_regions_open(open_handle(0), flags, &error);

	must(regions ? 0 : -1, &error);
	return regions;
}

static void begin(struct memcounters_regions *regions, const char *name)
{
	must(memcounters_regions_begin(regions, name, NULL), NULL);
}

static void end(struct memcounters_regions *regions, const char *name)
{
	must(memcounters_regions_end(regions, name, NULL), NULL);
}

static const struct memcounters_figure *reads_in(struct memcounters_regions *regions,
						 const char *name)
{
	return find(group(memcounters_regions_get(regions, name), MEMCOUNTERS_BY_SOCKET),
		    "ddr.read", 0);
}

/* "outer" has 20 GB/s for 200 ms, around two visits of 200 ms to "inner" at 60 GB/s. */
static struct memcounters_regions *nest(unsigned int flags)
{
	struct memcounters_regions *regions = open_regions(flags);

	begin(regions, "outer");
	for (int visit = 0; visit < 2; visit++) {
		sleep_ns(100 * MS);
		begin(regions, "inner");
		board_set("socket0/ddr.read", 60000000000);
		sleep_ns(200 * MS);
		board_set("socket0/ddr.read", 20000000000);
		end(regions, "inner");
	}
	end(regions, "outer");
	return regions;
}

MACHINE_FIXTURE(regions)

TEST_F(regions, that_follow_each_other_add_up_exactly)
{
	struct memcounters_regions *regions = memcounters_regions_new(open_handle(0));
	const struct memcounters_figure *load, *work, *total;

	for (int round = 0; round < 3; round++) {
		board_set("socket0/ddr.read", 60000000000);
		must(memcounters_regions_enter(regions, "load", NULL), NULL);
		sleep_ns(100 * MS);
		/* A moment of the wrong rate matters less to the region with more traffic. */
		board_set("socket0/ddr.read", 15000000000);
		must(memcounters_regions_enter(regions, "work", NULL), NULL);
		sleep_ns(200 * MS);
		must(memcounters_regions_enter(regions, NULL, NULL), NULL);
		board_set("socket0/ddr.read", 99000000000);
		sleep_ns(50 * MS);
	}
	load = find(memcounters_regions_get(regions, "load"), "ddr.read", 0);
	work = find(memcounters_regions_get(regions, "work"), "ddr.read", 0);
	total = find(memcounters_regions_get(regions, NULL), "ddr.read", 0);
	EXPECT_WITHIN_PERCENT(60e9, load->rate);
	EXPECT_WITHIN_PERCENT(15e9, work->rate);
	EXPECT_WITHIN_PERCENT(600 * MS, work->span_ns);
	EXPECT_EQ(total->amount, load->amount + work->amount);
	EXPECT_STATUS(total, OK, NONE);
	EXPECT_STREQ("work", memcounters_regions_name(regions, 1));
	EXPECT_EQ(NULL, memcounters_regions_name(regions, 2));
	EXPECT_EQ(NULL, memcounters_regions_get(regions, "rest"));
	memcounters_regions_free(regions);
}

TEST_F(regions, nest_and_count_their_visits)
{
	struct memcounters_regions *regions = nest(0);
	struct memcounters_error error;
	uint64_t length_ns;

	EXPECT_WITHIN_PERCENT(60e9, reads_in(regions, "inner")->rate);
	EXPECT_STATUS(reads_in(regions, "inner"), OK, NONE);
	EXPECT_WITHIN_PERCENT(28e9, reads_in(regions, "outer")->amount);
	EXPECT_EQ(reads_in(regions, "outer")->amount, reads_in(regions, NULL)->amount);
	EXPECT_EQ(2, memcounters_regions_visits(regions, "inner", &length_ns));
	EXPECT_WITHIN_PERCENT(400 * MS, length_ns);
	EXPECT_EQ(-EINVAL, memcounters_regions_end(regions, "inner", &error));
	EXPECT_CONTAINS(error.message, "'inner' has not been begun");
	memcounters_regions_free(regions);
}

TEST_F(regions, have_a_report)
{
	struct memcounters_regions *regions = nest(0);
	const char *inner;
	size_t size;
	char *text;
	FILE *file = open_memstream(&text, &size);

	must(memcounters_regions_report(regions, file, NULL), NULL);
	EXPECT_CONTAINS(text, "Region outer: 1 visit, 0.6");
	EXPECT_CONTAINS(text, "All regions: 3 visits, 0.6");
	inner = strstr(text, "Region inner: 2 visits, 0.4");
	ASSERT_NE(NULL, inner);
	/* The other socket adds 32 GB/s. */
	EXPECT_WITHIN_PERCENT(92, strtod(strstr(strstr(inner, "ddr.read"), " GB") + 3, NULL));
	EXPECT_EQ(-ENOSPC, memcounters_regions_report(regions, fopen("/dev/full", "w"), NULL));
	memcounters_regions_free(regions);
}

TEST_F(regions, that_do_not_wait_are_right_to_a_period_and_say_so)
{
	struct memcounters_regions *regions = nest(MEMCOUNTERS_REGIONS_NO_WAIT);

	/* Each of the four boundaries can give away a quarter of a period's extra traffic. */
	EXPECT_NEAR(24e9, reads_in(regions, "inner")->amount, 40 * jiffy_ns() + 24e6 * slack());
	EXPECT_STATUS(reads_in(regions, "inner"), ESTIMATED, INTERPOLATED);
	EXPECT_WITHIN_PERCENT(28e9, reads_in(regions, "outer")->amount);
	memcounters_regions_free(regions);
}

TEST_F(regions, that_do_not_wait_add_little_to_a_short_visit)
{
	struct memcounters_regions *regions = open_regions(MEMCOUNTERS_REGIONS_NO_WAIT);
	const uint64_t start_ns = now_ns();
	uint64_t taken_ns;

	for (int visit = 0; visit < 1000; visit++) {
		begin(regions, "short");
		for (const uint64_t end_ns = now_ns() + 6000; now_ns() < end_ns;)
			;
		end(regions, "short");
	}
	taken_ns = now_ns() - start_ns;
	TH_LOG("measured: 1000 visits of 6 us take %.2f ms", (double)taken_ns / MS);
	/* The guest counts instructions, so this does not depend on the host. */
	EXPECT_TRUE(taken_ns < 9 * MS * slack());
	EXPECT_EQ(1000, memcounters_regions_visits(regions, "short", NULL));
	EXPECT_WITHIN_PERCENT(20e9, reads_in(regions, "short")->rate);
	memcounters_regions_free(regions);
}

TEST_F_TIMEOUT(regions, that_do_not_wait_outlast_the_history_and_admit_a_gap, 120)
{
	struct memcounters_regions *regions;

	reload("series=ddr.read history=2s");
	regions = open_regions(MEMCOUNTERS_REGIONS_NO_WAIT);
	begin(regions, "long");
	sleep_ns(10 * SECOND);
	end(regions, "long");
	sleep_ns(10 * SECOND);
	EXPECT_WITHIN_PERCENT(200e9, reads_in(regions, "long")->amount);
	EXPECT_STATUS(reads_in(regions, "long"), ESTIMATED, INTERPOLATED);

	begin(regions, "broken");
	sleep_ns(200 * MS);
	run("memcounters ctl stop; sleep 0.2; memcounters ctl start");
	sleep_ns(200 * MS);
	end(regions, "broken");
	EXPECT_EQ(MEMCOUNTERS_STATUS_PARTIAL, reads_in(regions, "broken")->status);
	memcounters_regions_free(regions);
}

#define CROWD 1000

static const char *numbered(int number)
{
	static char name[16];

	snprintf(name, sizeof(name), "%d", number);
	return name;
}

/* To share a tick among the whole crowd takes longer than a period, so the library falls behind. */
TEST_F_TIMEOUT(regions, that_do_not_wait_admit_a_crowd_and_recover_from_it, 120)
{
	struct memcounters_regions *regions;
	double longest_ns = 0;

	reload("series=ddr period=4ms");
	regions = open_regions(MEMCOUNTERS_REGIONS_NO_WAIT);
	begin(regions, "all");
	for (int i = 0; i < CROWD; i++)
		begin(regions, numbered(i));
	for (const uint64_t end_ns = now_ns() + 3 * SECOND; now_ns() < end_ns; sleep_ns(MS)) {
		const uint64_t start_ns = now_ns();

		must(memcounters_regions_enter(regions, NULL, NULL), NULL);
		longest_ns = fmax(longest_ns, (double)(now_ns() - start_ns));
	}
	TH_LOG("measured: in a crowd a boundary waits up to %.1f ms", longest_ns / MS);
	EXPECT_TRUE(longest_ns < 50 * MS * slack());
	EXPECT_EQ(MEMCOUNTERS_STATUS_PARTIAL, reads_in(regions, "all")->status);
	for (int i = 0; i < CROWD; i++)
		end(regions, numbered(i));

	/* One after another they are few at a time, so the library must catch up. */
	for (int i = 0; i < 2 * CROWD; i++) {
		must(memcounters_regions_enter(regions, numbered(i), NULL), NULL);
		sleep_ns(2 * MS);
	}
	must(memcounters_regions_enter(regions, "last", NULL), NULL);
	sleep_ns(20 * MS);
	/* To ask for figures hurries the library, so go on for longer than it keeps a visit. */
	for (int i = 0; i < CROWD; i++) {
		must(memcounters_regions_enter(regions, numbered(i), NULL), NULL);
		sleep_ns(2 * MS);
	}
	EXPECT_STATUS(reads_in(regions, "last"), ESTIMATED, INTERPOLATED);
	EXPECT_WITHIN_PERCENT(20e9, reads_in(regions, "last")->rate);
	EXPECT_EQ(MEMCOUNTERS_STATUS_PARTIAL, reads_in(regions, "0")->status);
	memcounters_regions_free(regions);
}

TEST_F(regions, that_do_not_wait_follow_the_period_and_are_not_a_childs)
{
	struct memcounters_regions *regions = open_regions(MEMCOUNTERS_REGIONS_NO_WAIT);
	int status;

	run("memcounters ctl period 100ms; sleep 0.3");
	begin(regions, "short");
	sleep_ns(10 * MS);
	end(regions, "short");
	EXPECT_WITHIN_PERCENT(20e9, reads_in(regions, "short")->rate);
	if (!fork())
		_exit(-memcounters_regions_begin(regions, "child", NULL));
	wait(&status);
	EXPECT_EQ(ECHILD, WEXITSTATUS(status));
	memcounters_regions_free(regions);
}

TEST_HARNESS_MAIN
