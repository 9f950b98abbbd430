// SPDX-License-Identifier: GPL-2.0
/* The memcounters program, run from a shell. */

#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>

#include "support/harness.h"

MACHINE_FIXTURE(cli)

TEST_F(cli, json_has_one_object_for_each_interval)
{
	struct outcome outcome = run("memcounters -i 0.5 -c 3 -f json");

	EXPECT_EQ(0, outcome.status);
	EXPECT_STREQ("", outcome.err);
	ASSERT_EQ(3, count_lines(outcome.out));
	for (int line = 0; line < 3; line++) {
		json_object *report = parse_line(outcome.out, line);

		EXPECT_NEAR(time(NULL), number_in(report, "time"), 2);
		EXPECT_WITHIN_PERCENT(500 * MS, number_in(report, "interval_ns"));
		/* The guest's CPUs take turns, so a slow reader makes the samplers miss ticks. */
		EXPECT_NEAR_WITH_SLACK(500.0 * MS / jiffy_ns(), number_in(report, "samples"), 1);
		EXPECT_EQ(0, number_in(report, "lost"));
		ASSERT_EQ(NR_SOCKETS * 7, count_rows(report, "series"));

		for (int i = 0; i < NR_SOCKETS * 7; i++) {
			json_object *row = row_of(report, "series", i);
			bool energy = !strncmp(text_in(row, "name"), "energy.", 7);
			double truth =
				true_rate(text_in(row, "name"), i / 7, -1) / (energy ? 1e6 : 1);

			EXPECT_EQ(i / 7, number_in(row, "socket"));
			EXPECT_STREQ(energy ? "joules" : "bytes", text_in(row, "unit"));
			EXPECT_STREQ("ok", text_in(row, "status"));
			if (energy)
				EXPECT_WITHIN_PERCENT(truth, number_in(row, "rate"));
			else
				EXPECT_RATE(truth, number_in(row, "rate"), 500 * MS);
			EXPECT_NEAR(truth / 2, number_in(row, "amount"), truth / 60);
		}
	}
}

TEST_F(cli, the_table_has_scaled_units)
{
	struct outcome outcome = run("memcounters -c1 -s ' PMM.write, energy.pkg' --by SYSTEM");

	EXPECT_EQ(0, outcome.status);
	EXPECT_EQ(4, count_lines(outcome.out));
	EXPECT_CONTAINS(outcome.out, "\nSERIES           RATE       PEAK  STATUS\n");
	EXPECT_CONTAINS(outcome.out, "\npmm.write   1.80 GB/s  1.8");
	EXPECT_CONTAINS(outcome.out, "\nenergy.pkg   2");
}

TEST_F(cli, csv_has_one_header_and_a_row_for_each_channel)
{
	struct outcome outcome = run(
		"memcounters watch -i 100ms -c 2 -s ddr.read --by channel -f csv -o /tmp/out &&"
		"head -n 1 /tmp/out && wc -l </tmp/out && tail -n 1 /tmp/out | cut -d, -f 5-9 &&"
		"tail -n 1 /tmp/out | cut -d, -f 11");

	EXPECT_CONTAINS(outcome.out,
			"time,interval_ns,samples,lost,name,socket,die,channel,unit,"
			"amount,rate,value,peak,status,reason,utilisation,tick\n25\nddr.read,1,");
	ASSERT_NE(NULL, strstr(outcome.out, ",5,bytes\n"));
	EXPECT_RATE(true_rate("ddr.read", 1, 5),
		    strtod(strstr(outcome.out, ",5,bytes\n") + 9, NULL), 100 * MS);
}

/* Not a shell's job, since on a slow kernel it takes longer than the burst to start sleep. */
static void burst_soon(void)
{
	if (fork())
		return;
	sleep_ns(500 * MS);
	board_set("socket0/ddr.read", 90000000000);
	sleep_ns(20 * MS);
	board_set("socket0/ddr.read", 20000000000);
	_exit(0);
}

TEST_F(cli, a_short_burst_shows_in_the_peak_of_its_interval)
{
	json_object *burst, *calm;
	const char *reports;

	burst_soon();
	reports = run("memcounters -i 1 -c 2 -s ddr.read --by system -f json").out;
	burst = row_of(parse_line(reports, 0), "series", 0);
	calm = row_of(parse_line(reports, 1), "series", 0);

	EXPECT_RATE(122e9, number_in(burst, "peak"), jiffy_ns());
	EXPECT_NEAR(52e9 + 70e9 * 0.02, number_in(burst, "rate"), 0.7e9);
	EXPECT_RATE(52e9, number_in(calm, "peak"), jiffy_ns());
}

/* With half a second or more, the reader may drain the ring before it takes the total. */
TEST_F_TIMEOUT(cli, a_stalled_reader_reports_its_loss_and_the_right_amount, 120)
{
	const int fd = open_device(O_RDONLY);
	struct outcome outcome;
	json_object *report;
	pid_t reader;

	run("memcounters ctl period 1ms");
	reader = fork();
	if (!reader) {
		execlp("memcounters", "memcounters", "-i0.4", "-c2", "-sddr.read", "-fjson",
		       "-o/tmp/stalled", NULL);
		_exit(127);
	}
	sleep_ns(200 * MS);
	kill(reader, SIGSTOP);
	wait_for_overflow(fd);
	kill(reader, SIGCONT);
	waitpid(reader, NULL, 0);
	outcome = run("cat /tmp/stalled");
	report = parse_line(outcome.out, 0);

	/* One is the fewest of any die and the other the most, and slow dies drift apart. */
	EXPECT_NEAR_WITH_SLACK(number_in(report, "samples") - 2046, number_in(report, "lost"), 50);
	EXPECT_RATE(20 * number_in(report, "interval_ns"),
		    number_in(row_of(report, "series", 0), "amount"), 2 * SECOND);
	EXPECT_GT(number_in(parse_line(outcome.out, 1), "interval_ns"), 200 * MS);
}

TEST_F(cli, unavailable_is_never_zero)
{
	struct outcome json, csv, table;
	json_object *row;

	reload("series=ddr.read,energy.gpu cpus=0");
	json = run("memcounters -i 0.1 -c 1 -f json");
	row = row_of(parse_line(json.out, 0), "series", 1);
	EXPECT_EQ(0, json.status);
	EXPECT_STREQ("null", text_in(row, "amount"));
	EXPECT_STREQ("null", text_in(row, "rate"));
	EXPECT_STREQ("unavailable", text_in(row, "status"));
	EXPECT_STREQ("no_event", text_in(row, "reason"));

	csv = run("memcounters -i 0.1 -c 1 -f csv");
	EXPECT_CONTAINS(csv.out, ",energy.gpu,0,,,joules,,,,,unavailable,no_event,,\n");
	table = run("memcounters -i 0.1 -c 1");
	EXPECT_CONTAINS(table.out, "-  unavailable  the power PMU does not offer this event\n");
	EXPECT_EQ(1, run("memcounters -s energy").status);
}

TEST_F(cli, a_stop_shows_while_watching)
{
	struct outcome outcome = run("memcounters -i 1 -c 4 -s ddr.read -f json & sleep 0.2;"
				     "memcounters ctl stop & sleep 2; memcounters ctl start; wait");
	static const char *const expected[] = { "partial", "unavailable", "partial", "ok" };

	for (int line = 0; line < 4; line++) {
		json_object *row = row_of(parse_line(outcome.out, line), "series", 0);

		EXPECT_STREQ(expected[line], text_in(row, "status"));
		if (line < 3)
			EXPECT_STREQ("stopped", text_in(row, "reason"));
	}
}

TEST_F(cli, list)
{
	json_object *report = parse_line(run("memcounters list --by channel -f json").out, 0);
	struct outcome table = run("memcounters list -s energy.ram");

	EXPECT_EQ(NR_SOCKETS * SERIES_PER_SOCKET, count_rows(report, "series"));
	EXPECT_STREQ("uncore_imc_2", text_in(row_of(report, "series", 3), "source"));
	EXPECT_EQ(0, table.status);
	EXPECT_EQ(3, count_lines(table.out));
	EXPECT_CONTAINS(table.out, "joules  ok      Energy of the memory\n");
}

TEST_F(cli, ctl_changes_what_status_shows)
{
	json_object *report = parse_line(run("memcounters status -f json").out, 0);
	struct outcome outcome;

	EXPECT_STREQ("idle", text_in(report, "state"));
	EXPECT_EQ(jiffy_ns(), number_in(report, "period_ns"));
	EXPECT_EQ(27, number_in(row_of(report, "samplers", 1), "counters"));
	EXPECT_EQ(0, count_rows(report, "problems"));

	outcome = run("memcounters ctl period 0,02 && memcounters ctl STOP && memcounters status");
	EXPECT_EQ(1, outcome.status);
	EXPECT_CONTAINS(outcome.out, "state     stopped\n");
	EXPECT_CONTAINS(outcome.out, "period    20 ms\n");
	EXPECT_CONTAINS(outcome.err, "'memcounters ctl start'");

	outcome = run("memcounters ctl start && memcounters ctl period jiffy &&"
		      "memcounters status -f json");
	EXPECT_EQ(0, outcome.status);
	EXPECT_EQ(jiffy_ns(), number_in(parse_line(outcome.out, 0), "period_ns"));
}

TEST_F(cli, status_says_where_a_problem_is)
{
	json_object *report;

	set_cpu_online(2, false);
	set_cpu_online(3, false);
	report = parse_line(run("memcounters status -f json").out, 0);
	EXPECT_EQ(7, count_rows(report, "problems"));
	EXPECT_EQ(1, number_in(row_called(report, "problems", "ddr.read"), "socket"));
}

TEST_F(cli, refusals_name_the_cause_and_leave_the_output_file_alone)
{
	static const struct {
		const char *arguments, *message;
		int status;
	} rows[] = {
		{ "-i fast", "--interval 'fast': not a time", 2 },
		{ "-i 0", "more than zero", 2 },
		{ "-i 1,500", "decimals or thousands", 2 },
		{ "-i 1ms", "shorter than the period", 1 },
		{ "-c -1", "--count '-1'", 2 },
		{ "-f xml", "use table, csv or json", 2 },
		{ "--by core", "use system, socket or channel", 2 },
		{ "-s ddr,dram", "no series 'dram'", 1 },
		{ "-s ,", "needs a name", 2 },
		{ "--colour", "unknown option '--colour'", 2 },
		{ "-zc1", "unknown option '-z'", 2 },
		{ "--by=socket -zc1", "unknown option '-z'", 2 },
		{ "--help=me", "unknown option '--help=me'", 2 },
		{ "-c 1 list", "unexpected 'list'", 2 },
		{ "list -i 1", "list does not take --interval", 2 },
		{ "frobnicate", "no memcounters-frobnicate is installed", 2 },
	};
	char command[128];

	run("echo precious >/tmp/out");
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct outcome outcome;

		snprintf(command, sizeof(command), "memcounters %s -o /tmp/out", rows[i].arguments);
		outcome = run(command);
		EXPECT_EQ(rows[i].status, outcome.status);
		EXPECT_STREQ("", outcome.out);
		EXPECT_CONTAINS(outcome.err, rows[i].message);
	}
	EXPECT_STREQ("precious\n", run("cat /tmp/out").out);
	EXPECT_CONTAINS(run("memcounters ctl period 10").err, "from 1 ms to 1000 ms");
	EXPECT_CONTAINS(run("memcounters ctl period").err, "needs a time");
	EXPECT_CONTAINS(run("memcounters -c").err, "--count needs a value");
}

TEST_F(cli, a_repeated_option_is_refused)
{
	static const char *const programs[] = { "watch", "list", "run", "profile", "top", "tier" };
	char command[64];

	for (size_t i = 0; i < ARRAY_SIZE(programs); i++) {
		struct outcome outcome;

		snprintf(command, sizeof(command), "memcounters %s -s ddr --series pmm",
			 programs[i]);
		outcome = run(command);
		EXPECT_EQ(strstr("run profile", programs[i]) ? 125 : 2, outcome.status);
		EXPECT_CONTAINS(outcome.err, "--series is given twice");
	}
	EXPECT_CONTAINS(
		run("timeout 5 memcounters-exporter --textfile /tmp/a --textfile /tmp/b").err,
		"--textfile is given twice");
}

TEST_F(cli, behaves_in_a_pipeline)
{
	struct outcome full = run("memcounters -i 10ms >/dev/full");
	struct outcome closed = run("memcounters -i 10ms -f csv | head -n 1");

	EXPECT_EQ(1, full.status);
	EXPECT_CONTAINS(full.err, "cannot write standard output: No space left on device");
	EXPECT_EQ(1, count_lines(closed.out));
	EXPECT_STREQ("", closed.err);
	EXPECT_STREQ("memcounters " VERSION "\n", run("memcounters --version").out);
	EXPECT_CONTAINS(run("memcounters list --help").out, "Usage: memcounters");
}

TEST_F(cli, other_subcommands_run_their_own_programs)
{
	struct outcome outcome =
		run("mkdir -p /tmp/own /tmp/path; cp /usr/bin/memcounters /tmp/own;"
		    "printf '#!/bin/sh\\necho \"$0 $2\"; exit 43' |"
		    "tee /tmp/own/memcounters-x >/tmp/path/memcounters-x;"
		    "chmod +x /tmp/*/memcounters-x; export PATH=$PATH:/tmp/path;"
		    "/tmp/own/memcounters x -- 'a b'; memcounters x -c --help");

	EXPECT_STREQ("/tmp/own/memcounters-x a b\n/tmp/path/memcounters-x --help\n", outcome.out);
	EXPECT_EQ(43, outcome.status);
}

TEST_F(cli, the_device_files_mode_alone_decides_who_reads)
{
	const double truth = true_rate("ddr.read", 1, -1);
	struct outcome outcome;

	ASSERT_EQ(0, setresuid(NOBODY, NOBODY, 0));
	outcome = run("memcounters -c 1");
	EXPECT_EQ(1, outcome.status);
	EXPECT_STREQ("", outcome.out);
	EXPECT_CONTAINS(outcome.err, "Permission denied; run as root");

	ASSERT_EQ(0, seteuid(0));
	ASSERT_EQ(0, chmod(MEMCOUNTERS_DEVICE, 0666));
	ASSERT_EQ(0, setuid(NOBODY));
	outcome = run("memcounters -c 1 -i 0.2 -s ddr.read -f json");
	EXPECT_RATE(truth, number_in(row_of(parse_line(outcome.out, 0), "series", 1), "rate"),
		    200 * MS);
	EXPECT_CONTAINS(run("memcounters ctl stop").err, "without CAP_PERFMON");
}

TEST_HARNESS_MAIN
