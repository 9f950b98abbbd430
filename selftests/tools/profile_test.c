// SPDX-License-Identifier: GPL-2.0
/* memcounters profile, on two functions that run equally long under unequal traffic. */

#include "support/harness.h"

#define PROFILE "memcounters profile -f json -o /tmp/report --folded /tmp/folded "
/* With counted instructions, the workload delays the sampler least on the sampler's own CPU. */
#define WORKLOAD "taskset 1 workload "

static json_object *profile(const char *arguments)
{
	char command[256];
	struct outcome outcome;

	snprintf(command, sizeof(command), PROFILE "%s", arguments);
	outcome = run(command);
	if (outcome.status || *outcome.err)
		fail("%s: status %d: %s", command, outcome.status, outcome.err);
	return parse_line(run("cat /tmp/report").out, 0);
}

static double share_of(json_object *report, const char *function, const char *key)
{
	return number_in(row_called(report, "functions", function), key);
}

static double light_over(json_object *report, const char *heavy, const char *key)
{
	return share_of(report, "light", key) / share_of(report, heavy, key);
}

/*
 * Returns @heavy's share of the two functions' bytes, had they run equally long. The first one
 * takes longer, since it runs while profile's own CPU has turns.
 */
static double part_of(json_object *report, const char *heavy)
{
	return 1 / (1 + light_over(report, heavy, "bytes") / light_over(report, heavy, "samples"));
}

/* clang-format off */
FIXTURE(profile) { bool unused; };
FIXTURE_SETUP(profile) {
	reset_machine();
	reload("");
	board_set("socket0/ddr.read", 5000000000);
	board_set("socket0/ddr.write", 0);
	board_set("socket0/pmm.read", 0);
	board_set("socket0/pmm.write", 0);
}
FIXTURE_TEARDOWN(profile) { }
/* clang-format on */

TEST_F_TIMEOUT(profile, gives_the_heavy_function_its_share, 120)
{
	static const char *const rows[][3] = {
		{ WORKLOAD "light=25000000 heavy=25000000 rate=0", "heavy", "in one process" },
		{ WORKLOAD "fork heavy=25000000 light=25000000 rate=0", "heavy", "in a child" },
		{ WORKLOAD "light=25000000 library=25000000 rate=0", "heavy_in_library",
		  "in a library" },
		/* Long enough that a few stray hits in the kernel are within the tolerance. */
		{ "-F 99 " WORKLOAD "light=150000000 heavy=150000000 rate=0", "heavy", "at 99 Hz" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		json_object *report;
		double share;

		/* The program's start and exit are in neither function, so they get no traffic. */
		board_set("socket0/ddr.read", 0);
		report = profile(rows[i][0]);
		share = share_of(report, rows[i][1], "bytes_share");
		TH_LOG("measured: the heavy function %s gets %.1f %% of the bytes", rows[i][2],
		       100 * share);
		/* The guest's CPUs take turns, so a sanitized profile disturbs the workload. */
		if (slack() == 1) {
			EXPECT_NEAR(0.9, share, 0.05);
			EXPECT_NEAR(1, light_over(report, rows[i][1], "samples"), 0.15);
		}
		EXPECT_NEAR(0.9, part_of(report, rows[i][1]), 0.015);
		EXPECT_STREQ(rows[i][1], text_in(row_of(report, "functions", 0), "name"));
		/* Power is steady, so energy follows time. */
		EXPECT_NEAR(light_over(report, rows[i][1], "samples"),
			    light_over(report, rows[i][1], "joules"), 0.1);
		EXPECT_STREQ("cpu-clock", text_in(report, "event"));
		EXPECT_EQ(0, number_in(report, "lost_samples"));
	}
}

TEST_F(profile, folded_stacks_have_the_callers_and_all_the_bytes)
{
	json_object *report = profile(WORKLOAD "library=15000000 rate=1 sleep=300");
	json_object *idle = member(report, "unattributed");
	const double seconds = number_in(report, "interval_ns") / SECOND;
	const double sum =
		strtod(run("awk '{ n += $NF } END { printf \"%.0f\", n }' /tmp/folded").out, NULL);

	EXPECT_CONTAINS(run("grep ^workload /tmp/folded").out, ";main;library;heavy_in_library ");
	EXPECT_CONTAINS(text_in(row_of(report, "functions", 0), "file"), "libworkload.so");
	EXPECT_NEAR(number_in(member(report, "attributed"), "bytes"), sum, 1000);
	/* The other socket's traffic, and all traffic during the sleep, is unattributed. */
	EXPECT_NEAR(50.1e9 * seconds + 0.3e9, number_in(idle, "bytes"), 1.5e9);
}

TEST_F(profile, demangles_rust_and_cxx)
{
	json_object *report = profile(WORKLOAD "rust=4000000 rust_v0=4000000 cxx=4000000");

	EXPECT_TRUE(share_of(report, "mycrate::sum::heavy", "bytes") > 0);
	EXPECT_TRUE(share_of(report, "mycrate::foo", "bytes") > 0);
	EXPECT_TRUE(share_of(report, "grid::solve(int)", "bytes") > 0);
}

TEST_F(profile, says_how_it_attributes_and_what_it_lost)
{
	struct outcome outcome = run("memcounters profile --sort JOULES sh -c 'echo out; exit 43'");

	EXPECT_EQ(43, outcome.status);
	EXPECT_STREQ("out\n", outcome.out);
	EXPECT_CONTAINS(outcome.err, "This is attribution by time");
	EXPECT_CONTAINS(outcome.err, " Hz; 0 lost");
	EXPECT_GT(number_in(profile("-F 4000 --pages 1 " WORKLOAD "spin=25000000"), "lost_samples"),
		  0);

	EXPECT_EQ(127, run("memcounters profile no-such-command").status);
	EXPECT_CONTAINS(run("memcounters profile -s energy true").err, "choose one kind of energy");
	EXPECT_CONTAINS(run("memcounters profile --pages 3 true").err, "not a power of two");
	EXPECT_STREQ("null", text_in(member(profile("-s ddr true"), "attributed"), "joules"));
}

TEST_F(profile, samples_that_it_missed_make_the_figures_partial)
{
	json_object *report;

	reload("period=1ms series=ddr.read");
	report = profile("sh -c 'kill -STOP $PPID; sleep 3; kill -CONT $PPID'");
	EXPECT_GT(number_in(report, "lost"), 0);
	EXPECT_STREQ("partial", text_in(report, "bytes_status"));
}

TEST_F(profile, a_job_that_starves_the_sampler_is_partial)
{
	json_object *report = profile("workload starve=1 light=40000000 heavy=40000000");

	EXPECT_STREQ("partial", text_in(report, "bytes_status"));
}

TEST_F_TIMEOUT(profile, sees_work_on_a_cpu_that_comes_online_later, 120)
{
	json_object *report;

	set_cpu_online(1, false);
	report = profile("sh -c 'echo 1 >/sys/devices/system/cpu/cpu1/online;"
			 "taskset 2 workload heavy=25000000'");
	EXPECT_TRUE(share_of(report, "heavy", "samples") > 10);
}

/* In the copy, heavy() is called later(). */
TEST_F(profile, a_program_that_is_replaced_does_not_get_its_successors_names)
{
	json_object *report;

	run("cp /usr/bin/workload /tmp/job; sed s/heavy/later/g /tmp/job >/tmp/new;"
	    "chmod +x /tmp/new; sleep 0.02");
	report = profile("sh -c '/tmp/job heavy=5000000; mv /tmp/new /tmp/job; sleep 0.1'");
	for (size_t i = 0; i < count_rows(report, "functions"); i++)
		EXPECT_STRNE("later", text_in(row_of(report, "functions", i), "name"));
	report = profile("sh -c 'sleep 0.02; /tmp/job later=5000000'");
	EXPECT_TRUE(share_of(report, "later", "samples") > 0);
}

TEST_F(profile, refuses_what_it_would_have_to_ignore)
{
	struct outcome outcome = run(PROFILE "-s ddr --sort joules true");

	EXPECT_EQ(125, outcome.status);
	EXPECT_CONTAINS(outcome.err, "--folded needs joules");
	reload("series=ddr,ddr.latency");
	EXPECT_CONTAINS(run(PROFILE "-s ddr.latency true").err, "neither bytes nor joules");
	EXPECT_EQ(0, run(PROFILE "-s ddr true").status);
}

TEST_HARNESS_MAIN
