// SPDX-License-Identifier: GPL-2.0
/* The client API. Node 2 has no CPUs and is nearest to socket 1; node 3 is between the two. */

#include <sched.h>
#include <sys/param.h>

#include "support/client.h"
#include "support/harness.h"

#define GB 1000000000ULL

static unsigned int holders(void)
{
	int fd = open_device(O_RDONLY);
	unsigned int count = get_info(fd).holders - 1;

	close(fd);
	return count;
}

/*
 * A late sample rightly changes the span, and the debug kernel makes a few. A span that is
 * wrong for another reason is wrong every time, so this gives up after three reads.
 */
static struct request read_between_timely_samples(unsigned int context, uint64_t window_ns)
{
	for (int tries = 1;; tries++) {
		/* The interrupts go to the sampler's own CPU. */
		const struct request read = ASK(context, MEMCOUNTERS_PMM_READ, ON_SOCKET(1),
						.window_ns = window_ns, .cpu = 2);

		if (read.returned ||
		    is_near((double)(window_ns ?: jiffy_ns()), (double)read.result.span_ns,
			    slack() * (double)jiffy_ns() / 16))
			return read;
		if (tries == 3)
			fail("a window of %g ns spans %g", (double)window_ns,
			     (double)read.result.span_ns);
		sleep_ns(3 * jiffy_ns());
	}
}

MACHINE_FIXTURE(client)

TEST_F(client, reads_right_values_in_every_context)
{
	const double truth = true_rate("pmm.read", 1, -1);

	ASK(REGISTER);
	run_on_cpu(0);
	sleep_ns(200 * MS);
	for (unsigned int context = READ_IN_TASK; context <= READ_IN_NMI; context++) {
		for (uint64_t window_ns = 0; window_ns <= 100 * MS; window_ns += 100 * MS) {
			const struct request read = read_between_timely_samples(context, window_ns);

			ASSERT_EQ(0, read.returned);
			EXPECT_EQ(MEMCOUNTERS_STATUS_OK, read.result.status);
			EXPECT_RATE(truth, read.result.rate, window_ns);
			EXPECT_LT(read.result.age_ns, slack() * 2 * jiffy_ns());
			EXPECT_GT(read.result.total, read.result.amount);
		}
	}
}

TEST_F(client, reads_touch_no_hardware_and_tell_their_age)
{
	struct request read;
	uint64_t reads;

	ASK(LOOK);
	sleep_ns(2 * SECOND + 300 * MS - now_ns() % SECOND);
	reads = board_get("register_reads");
	read = ASK(READ_IN_TASK, MEMCOUNTERS_ENERGY_PKG);
	EXPECT_EQ(reads, board_get("register_reads"));
	EXPECT_WITHIN_PERCENT(true_rate("energy.pkg", -1, -1), read.result.rate);
	EXPECT_NEAR_WITH_SLACK(300 * MS, read.result.age_ns, 5 * MS);
	EXPECT_EQ(MEMCOUNTERS_NOWHERE, read.result.socket);
}

TEST_F(client, a_node_gives_the_figures_of_its_socket)
{
	static const struct {
		int quantity, node, socket, flags;
		const char *name;
	} rows[] = {
		{ MEMCOUNTERS_DDR_READ, 0, 0, 0, "ddr.read" },
		{ MEMCOUNTERS_DDR_WRITE, 1, 1, 0, "ddr.write" },
		{ MEMCOUNTERS_PMM_READ, 2, 1, MEMCOUNTERS_RESULT_SOCKET_WIDE, "pmm.read" },
		{ MEMCOUNTERS_DDR_READ, 2, 1, MEMCOUNTERS_RESULT_SOCKET_WIDE, "ddr.read" },
	};

	ASK(REGISTER);
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct request read = ASK(READ_IN_TASK, rows[i].quantity, ON_NODE(rows[i].node));

		EXPECT_EQ(rows[i].socket, read.result.socket);
		EXPECT_EQ(rows[i].flags, read.result.flags);
		EXPECT_RATE(true_rate(rows[i].name, rows[i].socket, -1), read.result.rate,
			    jiffy_ns());
	}

	/* With socket 1 offline, its nodes are not reassigned to socket 0. */
	set_cpu_online(2, false);
	set_cpu_online(3, false);
	wait_for_rebuild();
	for (int node = 1; node <= 2; node++)
		EXPECT_EQ(MEMCOUNTERS_REASON_OFFLINE,
			  ASK(READ_IN_TASK, MEMCOUNTERS_PMM_READ, ON_NODE(node)).result.reason);
	EXPECT_EQ(MEMCOUNTERS_STATUS_PARTIAL,
		  ASK(READ_IN_TASK, MEMCOUNTERS_PMM_READ).result.status);
}

TEST_F(client, a_tie_is_an_error_until_a_parameter_settles_it)
{
	static const char *const bad[][2] = {
		{ "node_socket=3", "not a list of NODE:SOCKET" },
		{ "node_socket=3:-1", "not a list of NODE:SOCKET" },
		{ "node_socket=9:0", "no node 9; this machine can have 0-3" },
		{ "node_socket=3:0,3:1", "node 3 is given twice" },
	};

	EXPECT_EQ(-ENOTUNIQ, ASK(READ_IN_TASK, MEMCOUNTERS_PMM_READ, ON_NODE(3)).returned);
	reload("node_socket=3:1,2:0");
	ASK(REGISTER);
	EXPECT_RATE(5 * GB, ASK(READ_IN_TASK, MEMCOUNTERS_PMM_READ, ON_NODE(3)).result.rate,
		    jiffy_ns());
	EXPECT_RATE(3 * GB, ASK(READ_IN_TASK, MEMCOUNTERS_PMM_READ, ON_NODE(2)).result.rate,
		    jiffy_ns());

	unload();
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		EXPECT_EQ(EINVAL, try_insmod("memcounters", bad[i][0]));
		EXPECT_CONTAINS(new_log_lines(), bad[i][1]);
	}
}

TEST_F(client, invalid_reads_get_errors_and_no_figure)
{
	static const struct {
		struct request request;
		int code;
	} rows[] = {
		{ { ON_NODE(-1) }, ENODEV },
		{ { ON_NODE(99) }, ENODEV },
		{ { ON_NODE(INT32_MAX) }, ENODEV },
		{ { ON_SOCKET(2) }, ENODEV },
		{ { ON_SOCKET(-1) }, ENODEV },
		{ { .scope = 3 }, EINVAL },
		{ { .quantity = MEMCOUNTERS_PMM_LATENCY }, ENOENT },
		{ { .quantity = UINT32_MAX }, ENOENT },
	};

	ASK(REGISTER);
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct request read = ask(rows[i].request);

		EXPECT_EQ(-rows[i].code, read.returned);
		EXPECT_EQ(MEMCOUNTERS_STATUS_UNAVAILABLE, read.result.status);
	}
	EXPECT_EQ(MEMCOUNTERS_PMM_WRITE, ASK(FIND, .name = "PMM.write").returned);
	EXPECT_EQ(-ENOENT, ASK(FIND, .name = "pmm").returned);

	run("memcounters ctl stop");
	EXPECT_EQ(-ENODATA, ASK(READ_IN_TASK).returned);
	EXPECT_EQ(MEMCOUNTERS_REASON_STOPPED, ASK(READ_IN_TASK).result.reason);
}

/* Gives even a slow kernel time for several calls before the next sample. */
static void start_a_long_period(void)
{
	run("memcounters ctl period 200ms");
	sleep_ns(250 * MS - now_ns() % (200 * MS));
}

TEST_F(client, cursors_are_independent_and_lose_nothing)
{
	struct request read, whole;
	uint64_t sum = 0;

	ASK(REGISTER);
	start_a_long_period();
	ASK(CURSOR_CREATE, MEMCOUNTERS_DDR_WRITE, .slot = 0);
	ASK(CURSOR_CREATE, MEMCOUNTERS_DDR_WRITE, .slot = 1);
	EXPECT_EQ(-ENODATA, ASK(CURSOR_READ).returned);

	run("memcounters ctl period jiffy");
	sleep_ns(20 * MS);
	sum += ASK(CURSOR_READ, .slot = 0).result.amount;

	/* Together, these reads cover more time than the ring's history. */
	for (int i = 0; i < 10; i++) {
		sleep_ns(SECOND);
		read = ASK(CURSOR_READ, .slot = 0);
		EXPECT_EQ(MEMCOUNTERS_STATUS_OK, read.result.status);
		EXPECT_WITHIN_PERCENT(SECOND, read.result.span_ns);
		sum += read.result.amount;
	}
	start_a_long_period();
	sum += ASK(CURSOR_READ, .slot = 0).result.amount;
	whole = ASK(CURSOR_READ, .slot = 1);
	EXPECT_EQ(sum, whole.result.amount);
	EXPECT_RATE(20 * GB, whole.result.rate, 10 * SECOND);

	run("memcounters ctl stop; memcounters ctl start");
	read = ASK(CURSOR_READ);
	EXPECT_EQ(MEMCOUNTERS_STATUS_PARTIAL, read.result.status);
	EXPECT_EQ(MEMCOUNTERS_REASON_STOPPED, read.result.reason);
}

TEST_F(client, a_cursor_picks_up_a_late_series)
{
	struct request read;

	unload();
	rmmod("rapl");
	reload("");
	ASK(REGISTER);
	ASK(CURSOR_CREATE, MEMCOUNTERS_ENERGY_RAM, ON_SOCKET(0));
	insmod("rapl", "");
	sleep_ns(SECOND);
	read = ASK(CURSOR_READ);
	EXPECT_EQ(MEMCOUNTERS_STATUS_PARTIAL, read.result.status);
	EXPECT_GT(read.result.amount, 0);
	EXPECT_EQ(read.result.total, read.result.amount);
	EXPECT_NEAR(SECOND, read.result.span_ns, 100 * MS);
}

TEST_F(client, a_cursor_picks_up_a_late_socket)
{
	struct request read;

	set_cpu_online(2, false);
	set_cpu_online(3, false);
	reload("");
	ASK(REGISTER);
	ASK(CURSOR_CREATE, MEMCOUNTERS_PMM_READ, ON_NODE(2));
	EXPECT_EQ(-ENODEV, ASK(CURSOR_READ).returned);
	set_cpu_online(2, true);
	while (ASK(READ_IN_TASK, MEMCOUNTERS_PMM_READ, ON_NODE(2)).returned)
		sleep_ns(5 * MS);
	sleep_ns(SECOND);
	read = ASK(CURSOR_READ);
	EXPECT_EQ(MEMCOUNTERS_STATUS_PARTIAL, read.result.status);
	EXPECT_EQ(read.result.total, read.result.amount);
	EXPECT_NEAR(5 * GB, read.result.amount, 0.25 * GB);
	/* The time that the CPU took to come is in the window, with no traffic counted. */
	EXPECT_LT(read.result.rate, 5 * GB);
	EXPECT_NEAR(read.result.amount,
		    (double)read.result.rate * (double)read.result.span_ns / SECOND, 1000);
}

TEST_F(client, a_stalled_sampler_makes_figures_stale_and_levels_unknown)
{
	const struct sched_param above_sampler = { 50 };
	struct request read;

	ASK(THRESHOLD_REGISTER, MEMCOUNTERS_PMM_READ, .high = GB, .low = GB);
	sleep_ns(50 * MS);
	EXPECT_EQ(0, ASK(READ_IN_TASK).result.flags);
	run_on_cpu(2);
	ASSERT_EQ(0, sched_setscheduler(0, SCHED_FIFO, &above_sampler));
	for (uint64_t end_ns = now_ns() + 150 * MS; now_ns() < end_ns;)
		;
	read = ASK(READ_IN_TASK);
	EXPECT_EQ(MEMCOUNTERS_RESULT_STALE, read.result.flags);
	ASSERT_EQ(2, read.seen.nr_changes);
	EXPECT_EQ(UNKNOWN, read.seen.changes[1].level);
}

/* No other sampler concerns this threshold, and so none checks it. */
TEST_F(client, a_level_becomes_unknown_though_its_only_sampler_is_starved)
{
	const struct sched_param above_sampler = { 50 };
	struct seen seen;

	/* The watchdog's timer starts on this CPU too, and must expire there all the same. */
	run_on_cpu(2);
	ASK(THRESHOLD_REGISTER, MEMCOUNTERS_PMM_READ, ON_SOCKET(1), .high = GB, .low = GB);
	while (!ASK(LOOK).seen.nr_changes)
		sleep_ns(MS);
	ASSERT_EQ(0, sched_setscheduler(0, SCHED_FIFO, &above_sampler));
	for (uint64_t end_ns = now_ns() + 250 * MS; now_ns() < end_ns;)
		;
	seen = ASK(LOOK).seen;
	ASSERT_EQ(2, seen.nr_changes);
	EXPECT_EQ(UNKNOWN, seen.changes[1].level);
}

TEST_F(client, hysteresis_outlasts_a_gap)
{
	struct seen seen;

	ASK(THRESHOLD_REGISTER, MEMCOUNTERS_PMM_READ, ON_SOCKET(1), .high = 4 * GB, .low = GB);
	sleep_ns(50 * MS);
	board_set("socket1/pmm.read", 2 * GB);
	run("memcounters ctl stop; memcounters ctl start");
	sleep_ns(50 * MS);
	seen = ASK(LOOK).seen;
	ASSERT_EQ(3, seen.nr_changes);
	EXPECT_EQ(ABOVE, seen.changes[2].level);
}

TEST_F(client, a_client_holds_the_rate_and_is_called_for_every_sample)
{
	struct seen before = ASK(REGISTER).seen, after;

	sleep_ns(SECOND);
	after = ASK(UNREGISTER).seen;
	for (int socket = 0; socket < NR_SOCKETS; socket++)
		EXPECT_NEAR_WITH_SLACK((double)SECOND / jiffy_ns(),
				       after.samples[socket] - before.samples[socket], 2);
	EXPECT_EQ(0, after.surprises);
	EXPECT_EQ(0, holders());
	EXPECT_EQ(EWOULDBLOCK, try_rmmod("memcounters"));

	/* An open file restores the full rate, so a leftover callback would be called. */
	open_device(O_RDONLY);
	sleep_ns(5 * jiffy_ns());
	EXPECT_EQ(after.samples[0], ASK(LOOK).seen.samples[0]);
}

TEST_F(client, a_step_reaches_a_threshold_within_two_periods)
{
	/* A slow kernel needs part of a third period to sweep and to call back. */
	const uint64_t bound_ns = (kernel_slack() > 1 ? 3 : 2) * jiffy_ns();
	uint64_t slowest_ns = 0;

	ASSERT_EQ(0, ASK(THRESHOLD_REGISTER, MEMCOUNTERS_PMM_READ, ON_NODE(2), .high = 9 * GB,
			 .low = 6 * GB)
			     .returned);
	sleep_ns(20 * MS);
	ASSERT_EQ(1, ASK(LOOK).seen.nr_changes);

	/* Step the rate up and down, at 20 different phases of the period. */
	for (int step = 1; step <= 40; step++) {
		uint64_t start_ns;
		struct seen seen;

		sleep_ns(jiffy_ns() + (step - 1) / 2 * jiffy_ns() / 20 - now_ns() % jiffy_ns());
		board_set("socket1/pmm.read", step % 2 ? 10 * GB : 5 * GB);
		start_ns = now_ns();
		sleep_ns(bound_ns + 2 * jiffy_ns());
		seen = ASK(LOOK).seen;
		ASSERT_EQ(step + 1, seen.nr_changes);
		EXPECT_EQ(step % 2 ? ABOVE : BELOW, seen.changes[step % MAX_CHANGES].level);
		slowest_ns = MAX(slowest_ns, seen.changes[step % MAX_CHANGES].time_ns - start_ns);
	}
	TH_LOG("measured: slowest threshold callback: %.2f periods",
	       (double)slowest_ns / jiffy_ns());
	EXPECT_LE(slowest_ns, bound_ns);
}

TEST_F(client, a_threshold_has_hysteresis_a_window_and_an_unknown_level)
{
	static const uint64_t rates[] = { 8, 10, 7, 10, 5, 8 },
			      levels[] = { BELOW, ABOVE, BELOW, UNKNOWN, BELOW };
	struct memcounters *control;
	uint64_t stopped_ns;
	struct seen seen;

	ASK(THRESHOLD_REGISTER, MEMCOUNTERS_PMM_READ, ON_SOCKET(1), .window_ns = 100 * MS,
	    .high = 9 * GB, .low = 6 * GB);
	EXPECT_EQ(1, holders());
	for (size_t i = 0; i < ARRAY_SIZE(rates); i++) {
		board_set("socket1/pmm.read", rates[i] * GB);
		sleep_ns(200 * MS);
	}
	/* This burst is too short to lift the window's mean over the threshold. */
	board_set("socket1/pmm.read", 12 * GB);
	sleep_ns(12 * MS);
	board_set("socket1/pmm.read", 5 * GB);

	control = open_handle(MEMCOUNTERS_OPEN_CONTROL);
	stopped_ns = now_ns();
	must(memcounters_stop(control, NULL), NULL);
	EXPECT_EQ(4, ASK(LOOK).seen.nr_changes);
	must(memcounters_start(control, NULL), NULL);
	seen = ASK(LOOK).seen;
	/* The window still includes the gap, unless restarting was slow, as on PREEMPT_RT. */
	if (now_ns() - stopped_ns < 100 * MS) {
		EXPECT_EQ(4, seen.nr_changes);
	}
	sleep_ns(200 * MS);

	seen = ASK(LOOK).seen;
	ASSERT_EQ(ARRAY_SIZE(levels), seen.nr_changes);
	for (size_t i = 0; i < ARRAY_SIZE(levels); i++)
		EXPECT_EQ(levels[i], seen.changes[i].level);
	EXPECT_NEAR(9 * GB, seen.changes[1].rate, 0.1 * GB);
}

TEST_F(client, bad_thresholds_are_refused)
{
	EXPECT_EQ(-EINVAL, ASK(THRESHOLD_REGISTER, .high = 1, .low = 2).returned);
	EXPECT_EQ(-EINVAL, ASK(THRESHOLD_REGISTER, 999).returned);
	EXPECT_EQ(-ERANGE, ASK(THRESHOLD_REGISTER, .window_ns = 3 * SECOND).returned);
	EXPECT_EQ(-ENOTUNIQ, ASK(THRESHOLD_REGISTER, ON_NODE(3)).returned);
	EXPECT_EQ(0, holders());
}

TEST_HARNESS_MAIN
