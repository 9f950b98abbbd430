// SPDX-License-Identifier: GPL-2.0
/* memcounters who: its figures and its outputs. */

#include <signal.h>

#include "fixture.h"
#include "support/boards.h"
#include "support/client.h"

RESCTRL_FIXTURE(who)

TEST_F(who, three_cgroups_on_both_sockets_are_right_and_devices_are_the_remainder)
{
	static const struct {
		const char *who;
		int socket;
		double total, local;
	} truth[] = {
		{ "/big", 0, 9, 9 },	  { "/big", 1, 6, 6 },	     { "/far/job", 0, 4, 1 },
		{ "/far/job", 1, 2, 2 },  { "/small", 0, 0.5, 0.5 }, { "/small", 1, 0.2, 0 },
		{ "ungrouped", 1, 1, 1 },
	};
	json_object *report;
	double worst = 0;

	start_job("/small", 0, "stream=0.5");
	start_job("/small", 3, "to=0 stream=0.2");
	start_job("/big", 0, "aside=2 stream=3");
	start_job("/big", 1, "stream=4");
	start_job("/big", 2, "stream=6");
	start_job("/far/job", 1, "stream=1");
	start_job("/far/job", 1, "to=1 stream=3");
	start_job("/far/job", 3, "stream=2");
	start_job("/", 2, "stream=1");
	report = last_report("-i 1");

	for (size_t i = 0; i < ARRAY_SIZE(truth); i++) {
		json_object *row = row_for(report, truth[i].who, truth[i].socket);
		const double rate = rate_of(report, truth[i].who, truth[i].socket);

		EXPECT_WITHIN_2_PERCENT(truth[i].total * GB, rate);
		EXPECT_WITHIN_2_PERCENT(truth[i].local * GB, number_in(row, "local_rate"));
		EXPECT_WITHIN_2_PERCENT(rate * number_in(report, "interval_ns") / SECOND,
					number_in(row, "amount"));
		worst = worse(worst, fabs(rate / GB / truth[i].total - 1));
	}
	TH_LOG("measured: the worst row is %.2f %% off, and the remainder %.2f %%", 100 * worst,
	       100 * fabs(rate_of(report, "unexplained", 0) / DEVICE_RATE - 1));
	EXPECT_DEVICES_IN_REMAINDER(report);
	EXPECT_LT(rate_of(report, "ungrouped", 0), 0.05 * GB);
	EXPECT_STREQ("/big", text_in(row_of(report, "groups", 0), "cgroup"));
	EXPECT_STREQ("/far/job", text_in(row_of(report, "groups", 2), "cgroup"));
	EXPECT_EQ(0, count_monitors());
}

TEST_F(who, the_remainder_has_a_sign_and_needs_the_whole_module)
{
	struct watcher who;
	json_object *report;

	start_job("/a", 2, "stream=10");
	load_and_settle("cpus=0");
	report = last_report("");
	EXPECT_STREQ("partial controllers_partial", state_of(report, "unexplained", 0));
	EXPECT_WITHIN_2_PERCENT(9 * GB, -number_in(row_for(report, "unexplained", 0), "rate"));
	EXPECT_WITHIN_2_PERCENT(10 * GB, rate_of(report, "/a", 1));

	who = start_who("");
	next_report(&who);
	unload();
	report = next_report(&who);
	EXPECT_STREQ("unavailable no_controllers", state_of(report, "unexplained", 0));
	EXPECT_WITHIN_2_PERCENT(10 * GB, rate_of(report, "/a", 1));
	load_and_settle("");
	/* These reports cover the load and the wait. */
	for (int i = 0; i < 3; i++)
		next_report(&who);
	EXPECT_DEVICES_IN_REMAINDER(next_report(&who));
}

TEST_F(who, a_chosen_cgroup_or_process_counts_with_all_below_it)
{
	const pid_t parent = start_job("/tree/a", 0, "aside=1 fork stream=2");
	json_object *report;
	char arguments[64];

	start_job("/tree/a", 0, "stream=4");
	start_job("/tree/b/c", 1, "stream=8");
	start_job("/other", 1, "stream=16");
	report = last_report("--by system --cgroup " CGROUPS "/tree/ --cgroup other");
	EXPECT_WITHIN_2_PERCENT(15 * GB, rate_of(report, "/tree", 0));
	EXPECT_WITHIN_2_PERCENT(16 * GB, rate_of(report, "/other", 0));
	EXPECT_EQ(4, count_rows(report, "groups"));

	snprintf(arguments, sizeof(arguments), "--pid %d", parent);
	report = last_report(arguments);
	EXPECT_WITHIN_2_PERCENT(3 * GB, rate_of(report, "workload", 0));
	EXPECT_EQ(parent, number_in(row_for(report, "process", 0), "pid"));
	EXPECT_WITHIN_2_PERCENT(28 * GB, rate_of(report, "ungrouped", 0));
	/* It ends with the process. */
	EXPECT_EQ(1, count_lines(shell("sleep 0.5 & memcounters who -f json -i 1 --pid $!")));
}

TEST_F(who, threads_that_are_born_during_the_set_up_are_counted)
{
	/* On their CPU, who would hold the threads up, and they would catch up in the interval. */
	run_on_cpu(1);
	start_job("/relay", 0, "relay=1 relay=2 relay=3 idle=200 sleep=100000");
	for (int i = 0; i < 3; i++)
		EXPECT_WITHIN_2_PERCENT(6 * GB, rate_of(last_report(""), "/relay", 0));
}

TEST_F(who, a_thread_that_comes_in_from_outside_spoils_one_interval)
{
	struct watcher who;
	json_object *report;
	pid_t mover;

	start_job("/container", 0, "stream=2");
	start_job("/runtime", 0, "stream=1");
	/* Even a millisecond of this would show in what it leaves behind. */
	mover = start_job("/runtime", 1, "stream=49");
	who = start_who("");
	EXPECT_WITHIN_2_PERCENT(50 * GB, rate_of(next_report(&who), "/runtime", 0));

	start_job("/container", 0, "stream=8");
	report = next_report(&who);
	EXPECT_STREQ("partial missed_threads", state_of(report, "/container", 0));
	EXPECT_WITHIN_2_PERCENT(2 * GB, number_in(row_for(report, "/container", 0), "rate"));
	EXPECT_WITHIN_2_PERCENT(10 * GB, rate_of(next_report(&who), "/container", 0));

	/* The old cgroup's count is too high, so it is not even a lower bound. */
	shell("echo %d >" CGROUPS "/container/cgroup.procs", mover);
	report = next_report(&who);
	EXPECT_STREQ("unavailable moved_threads", state_of(report, "/runtime", 0));
	EXPECT_STREQ("partial missed_threads", state_of(report, "/container", 0));
	report = next_report(&who);
	EXPECT_WITHIN_2_PERCENT(1 * GB, rate_of(report, "/runtime", 0));
	/* Its count began after the eviction, but the amount is for the whole interval. */
	EXPECT_NEAR(rate_of(report, "/runtime", 0) * number_in(report, "interval_ns") / SECOND,
		    number_in(row_for(report, "/runtime", 0), "amount"), expected_ / 1e6);
	EXPECT_WITHIN_2_PERCENT(59 * GB, rate_of(report, "/container", 0));
}

TEST_F(who, follows_cgroups_that_come_and_go)
{
	const struct watcher who = start_who("");
	json_object *report;
	pid_t job;

	next_report(&who);
	job = start_job("/new", 2, "stream=5");
	EXPECT_STREQ("unavailable no_turn", state_of(next_report(&who), "/new", 1));
	report = next_report(&who);
	EXPECT_WITHIN_2_PERCENT(5 * GB, rate_of(report, "/new", 1));
	EXPECT_DEVICES_IN_REMAINDER(report);

	shell("kill %d; until rmdir " CGROUPS "/new; do sleep 0.01; done", job);
	next_report(&who);
	EXPECT_EQ(0, count_monitors());
	report = next_report(&who);
	EXPECT_EQ(NULL, try_row(report, "/new", 1));
	EXPECT_DEVICES_IN_REMAINDER(report);
}

/* Returns the highest rate among the rows that are not OK, or 0. */
static double highest_estimate(json_object *report)
{
	double highest = 0;

	for (size_t i = 0; i < count_rows(report, "groups"); i++) {
		json_object *row = row_of(report, "groups", i);

		if (number_in(row, "rate") > highest && strcmp(state_in(row), "ok") != 0)
			highest = number_in(row, "rate");
	}
	return highest;
}

TEST_F_TIMEOUT(who, the_busiest_keep_their_ids_and_the_rest_take_turns, 60)
{
	char cgroup[16], steps[16];
	json_object *report = NULL;
	int nr_estimated = 0;
	struct watcher who;

	for (int i = 1; i <= 8; i++) {
		snprintf(cgroup, sizeof(cgroup), "/job%d", i);
		snprintf(steps, sizeof(steps), "stream=%f", i * i / 5.0);
		start_job(cgroup, i % 2, steps);
	}
	who = start_who("--ids 4");
	for (int i = 0; i < 8; i++) {
		report = next_report(&who);
		EXPECT_EQ(4, count_monitors());
	}
	for (int i = 1; i <= 8; i++) {
		snprintf(cgroup, sizeof(cgroup), "/job%d", i);
		EXPECT_WITHIN_2_PERCENT(i * i / 5.0 * GB,
					i > 5 ? rate_of(report, cgroup, 0) :
						number_in(row_for(report, cgroup, 0), "rate"));
		nr_estimated += !strcmp(state_of(report, cgroup, 0), "estimated takes_turns");
	}
	EXPECT_EQ(4, nr_estimated);
	EXPECT_DEVICES_IN_REMAINDER(report);

	/* The jobs still run for a little of this interval, so a small estimate can still fit. */
	shell("kill $(cat " CGROUPS "/job[1-5]/cgroup.procs)");
	report = next_report(&who);
	/* An estimate may lie up to 2 % above the traffic that it is a part of. */
	EXPECT_TRUE(highest_estimate(report) <= 1.02 * rate_of(report, "ungrouped", 0));
	EXPECT_TRUE(highest_estimate(next_report(&who)) < 0.1 * GB);
}

TEST_F(who, a_counter_of_24_bits_wraps_with_no_harm)
{
	const char *text;

	/* On the Intel board, 24 bits hold 69 GB. */
	start_job("/fast", 0, "stream=50");
	text = shell("memcounters who -f json -i 1.5 -c 2");
	for (int i = 0; i < 2; i++)
		EXPECT_WITHIN_2_PERCENT(50 * GB, rate_of(parse_line(text, i), "/fast", 0));
}

TEST_F(who, a_word_in_place_of_a_count_is_unavailable_and_not_zero)
{
	static const char *const rows[][2] = { { "mbm_unavailable", "unavailable no_counter" },
					       { "mbm_error", "unavailable error" } };
	struct watcher who;
	json_object *report;

	start_job("/a", 0, "stream=2");
	start_job("/a", 2, "stream=3");
	who = start_who("");
	next_report(&who);
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		board_set(rows[i][0], 1 << 1);
		report = next_report(&who);
		board_set(rows[i][0], 0);
		EXPECT_STREQ(rows[i][1], state_of(report, "/a", 1));
		EXPECT_STREQ("null", text_in(row_for(report, "/a", 1), "rate"));
		EXPECT_STREQ(rows[i][1], state_of(report, "ungrouped", 1));
		EXPECT_STREQ(rows[i][1], state_of(report, "unexplained", 0));
		EXPECT_WITHIN_2_PERCENT(2 * GB, rate_of(report, "/a", 0));

		EXPECT_STREQ(rows[i][1], state_of(next_report(&who), "/a", 1));
		EXPECT_WITHIN_2_PERCENT(3 * GB, rate_of(next_report(&who), "/a", 1));
	}
}

/*
 * When a CPU goes, resctrl hands its overflow worker to the next one at once. If that CPU is the
 * cache's last and goes while the worker waits to start, Linux 6.12 sets a timer on a CPU that does
 * not exist, and hangs. After it has run, the worker sleeps for a second.
 */
static void take_second_socket_offline(void)
{
	set_cpu_online(2, false);
	sleep_ns(100 * MS);
	set_cpu_online(3, false);
}

TEST_F_TIMEOUT(who, a_cache_whose_cpus_go_offline_gives_no_wrong_figure, 60)
{
	struct watcher who;
	json_object *report;

	start_job("/a", 0, "stream=2");
	who = start_who("-i 1");
	next_report(&who);
	take_second_socket_offline();
	report = next_report(&who);
	EXPECT_STREQ("unavailable gone", state_of(report, "/a", 1));
	EXPECT_WITHIN_2_PERCENT(2 * GB, rate_of(report, "/a", 0));
	EXPECT_EQ(NULL, try_row(next_report(&who), "/a", 1));

	set_cpu_online(2, true);
	set_cpu_online(3, true);
	start_job("/a", 2, "stream=3");
	EXPECT_STREQ("unavailable gone", state_of(next_report(&who), "/a", 1));
	EXPECT_WITHIN_2_PERCENT(3 * GB, rate_of(next_report(&who), "/a", 1));

	/* The new counts start from zero, and here pass the old ones within the interval. */
	shell("killall workload");
	take_second_socket_offline();
	set_cpu_online(2, true);
	set_cpu_online(3, true);
	shell("taskset -c 2 workload to=1 for=100 stream=300");
	EXPECT_CONTAINS(state_of(next_report(&who), "ungrouped", 1), "unavailable");
}

TEST_F(who, says_when_amd_is_set_to_count_only_some_traffic)
{
	struct watcher who;

	if (access(RESCTRL "/info/L3_MON/mbm_total_bytes_config", F_OK))
		SKIP(return, "only AMD's events can be set, from Linux 6.3 on");
	start_job("/a", 0, "stream=2");
	who = start_who("");
	next_report(&who);
	shell("echo 0=0x30 >" RESCTRL "/info/L3_MON/mbm_total_bytes_config");
	EXPECT_STREQ("unavailable restarted", state_of(next_report(&who), "/a", 0));
	EXPECT_STREQ("partial filtered", state_of(next_report(&who), "/a", 0));
	stop_who(&who, SIGTERM);
	EXPECT_CONTAINS(shell("cat " RESCTRL "/info/L3_MON/mbm_total_bytes_config"), "0=0x30;");
	shell("echo 0=0x7f >" RESCTRL "/info/L3_MON/mbm_total_bytes_config");
}

TEST_F(who, tables_and_csv_have_names_and_keep_text_as_text)
{
	const char *table, *csv;

	start_job("/system.slice/my\\x2dapp.service", 0, "stream=4");
	start_job("/\033[2J,\"x", 2, "stream=2");
	start_job("/third", 2, "stream=1");
	table = shell("memcounters who -i 500ms -c 1 -n 2");
	printf("%s", table);
	EXPECT_CONTAINS(table, "GB/s at the controllers (ok); the busiest 2 of 3\nWHO ");
	EXPECT_CONTAINS(table, "\nmy-app.service ");
	EXPECT_CONTAINS(table, "\n(threads in no group) ");
	EXPECT_CONTAINS(table, "\n(controllers less resctrl) ");
	EXPECT_EQ(NULL, strchr(table, '\033'));
	EXPECT_EQ(NULL, strstr(table, "third"));

	csv = shell("memcounters who -i 200ms -c 2 -f CSV --by system");
	EXPECT_EQ(1 + 2 * 5, count_lines(csv));
	EXPECT_CONTAINS(csv,
			"time,interval_ns,kind,cgroup,pid,name,socket,amount,rate,local_amount,"
			"local_rate,status,reason,age_ns\n");
	EXPECT_CONTAINS(csv, ",cgroup,/system.slice/my\\x2dapp.service,,my-app.service,,");
	EXPECT_CONTAINS(csv, "[2J,\"\"x\",");
}

TEST_F(who, refuses_bad_input_by_name)
{
	static const struct {
		const char *arguments, *message;
		int status;
	} rows[] = {
		{ "--cgroup /nosuch", "'/nosuch': no such cgroup", 1 },
		{ "--cgroup ../resctrl", "no such cgroup", 1 },
		{ "--cgroup /a/cpu.stat", "no such cgroup", 1 },
		{ "--cgroup /a --cgroup a/b", "'/a/b' overlaps '/a'", 2 },
		{ "--pid 999999", "there is no process 999999", 1 },
		{ "--pid 1,$$", "overlaps 1", 2 },
		{ "--pid 1 --cgroup /a", "not both", 2 },
		{ "--pid x", "--pid 'x'", 2 },
		{ "-i 10ms", "at least 100ms", 2 },
		{ "--by channel", "use system or socket", 2 },
		{ "--textfile /tmp/m -f json", "replaces the report", 2 },
		{ "-i 0.1 --textfile /nosuch/m", "cannot write /nosuch/m", 1 },
		{ "-i 0.1 -o /dev/full", "No space left", 1 },
	};
	char command[128];

	start_job("/a/b", 0, "sleep=100000");
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct outcome outcome;

		snprintf(command, sizeof(command), "memcounters who -c 1 %s", rows[i].arguments);
		outcome = run(command);
		EXPECT_EQ(rows[i].status, outcome.status);
		EXPECT_CONTAINS(outcome.err, rows[i].message);
	}
	EXPECT_EQ(0, count_monitors());
}

TEST_HARNESS_MAIN
