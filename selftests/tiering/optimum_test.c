// SPDX-License-Identifier: GPL-2.0
/* How near --balance comes to the best fixed split, on a simulated memory with real migrations. */

#include "fixture.h"

#define POLICY "--balance --from 3"

static struct workload workload;
static double settling_seconds = 45;

/* Lets the policy settle, and then watches it for a minute. @alone is the score of no policy. */
static void check_settles(struct __test_metadata *_metadata, const char *what, double alone)
{
	double moved, meanwhile;

	run_for(&workload, 1, settling_seconds);
	meanwhile = workload.score;
	moved = run_for(&workload, 1, 60);
	TH_LOG("measured: %s: %.1f %% of the optimum, with %.0f %% of accesses fast and %.1f %% "
	       "of hot bytes moved in a minute; %.1f %% while settling; %.1f %% with no policy",
	       what, 100 * workload.score, 100 * workload.fast_share, 100 * moved, 100 * meanwhile,
	       100 * alone);
	/* Where no policy is at the optimum, that can be approached but not beaten. */
	EXPECT_TRUE(workload.score >= 0.9 && moved < 0.05 && workload.score >= fmin(alone, 0.98))
	TH_LOG("%s", run("cat /tmp/tier").out);
}

static void check_case(struct __test_metadata *_metadata, const char *what)
{
	const double alone = score_if_left_alone(&workload);
	const pid_t child = spawn_tier(POLICY);

	check_settles(_metadata, what, alone);
	EXPECT_EQ(0, end_tier(child, SIGTERM));
}

LOOP_FIXTURE(optimum)

LOOP_TEST(optimum, a_light_load)
{
	workload.conditions = (struct conditions){ &queueing_memory, 100 };
	place_workload(&workload, 1, false);
	check_case(_metadata, "a light load");
}

LOOP_TEST(optimum, saturation)
{
	workload.conditions = (struct conditions){ &queueing_memory, 1200 };
	place_workload(&workload, 1, true);
	check_case(_metadata, "saturation");
}

LOOP_TEST(optimum, saturation_beyond_a_knee)
{
	workload.conditions = (struct conditions){ &knee_memory, 500 };
	place_workload(&workload, 1, true);
	check_case(_metadata, "saturation beyond a knee");
}

LOOP_TEST(optimum, saturation_with_a_far_slow_tier)
{
	workload.conditions = (struct conditions){ &far_memory, 1000 };
	place_workload(&workload, 1, false);
	check_case(_metadata, "saturation with a far slow tier");
}

LOOP_TEST(optimum, a_rival_that_comes_and_goes)
{
	const pid_t child = spawn_tier(POLICY);
	double alone;

	workload.conditions = (struct conditions){ &queueing_memory, 200 };
	place_workload(&workload, 1, true);
	alone = score_if_left_alone(&workload);
	/* All pages are where they belong, so none may move. */
	EXPECT_NEAR(0, run_for(&workload, 1, 10), 0);

	workload.conditions.rival = 150;
	check_settles(_metadata, "with a rival", score_if_left_alone(&workload));
	workload.conditions.rival = 0;
	check_settles(_metadata, "after the rival", alone);
	EXPECT_EQ(0, end_tier(child, SIGTERM));
}

LOOP_TEST(optimum, a_hot_set_that_moves_on_the_held_out_curve)
{
	const pid_t child = spawn_tier(POLICY);

	workload.conditions = (struct conditions){ &held_out_memory, 900 };
	place_workload(&workload, 1, true);
	check_settles(_metadata, "the held-out curve", score_if_left_alone(&workload));
	workload.hot_set++;
	check_settles(_metadata, "a new hot set", score_if_left_alone(&workload));
	EXPECT_EQ(0, end_tier(child, SIGTERM));
}

LOOP_TEST(optimum, a_full_fast_node)
{
	workload.conditions = (struct conditions){ &queueing_memory, 200 };
	place_workload(&workload, 1, false);
	fill_fast_node(&workload);
	/* The promotions must wait for room, and DAMON takes some tries to find the cold pages. */
	settling_seconds = 90;
	check_case(_metadata, "a full fast node");
}

TEST_HARNESS_MAIN
