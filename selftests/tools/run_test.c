// SPDX-License-Identifier: GPL-2.0
/* memcounters run: phases, the report, and the command's output, signals and exit status. */

#include <pty.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "support/harness.h"

#define RUN "memcounters run -f json -o /tmp/report "
#define THREE_PHASES                                                                      \
	"workload sleep=300 rate=60 say=__LOAD__ sleep=400 rate=5 'say=now __WORK_2__!' " \
	"sleep=500"

static json_object *report(void)
{
	return parse_line(run("cat /tmp/report").out, 0);
}

static json_object *reads_in(json_object *span)
{
	return row_called(span, "series", "ddr.read");
}

MACHINE_FIXTURE(run)

TEST_F(run, phases_have_their_rates_and_add_up_exactly)
{
	static const char *const names[] = { "START", "__LOAD__", "__WORK_2__", "END" };
	static const double rates[] = { 20e9, 60e9, 5e9 };
	struct outcome outcome = run(RUN "-e task-clock -- " THREE_PHASES);
	json_object *whole = report(), *total = member(whole, "total");
	double length_ns = 0, busy_ns = 0, worst = 0;

	EXPECT_STREQ("__LOAD__\nnow __WORK_2__!\n", outcome.out);
	EXPECT_STREQ("", outcome.err);
	EXPECT_EQ(0, number_in(whole, "exit_status"));
	ASSERT_EQ(3, count_rows(whole, "phases"));
	for (int i = 0; i < 3; i++) {
		json_object *phase = row_of(whole, "phases", i);

		EXPECT_STREQ(names[i], text_in(phase, "from"));
		EXPECT_STREQ(names[i + 1], text_in(phase, "to"));
		worst = worse(worst, fabs(number_in(reads_in(phase), "rate") / rates[i] - 1));
		length_ns += number_in(phase, "interval_ns");
		busy_ns += number_in(row_called(phase, "counters", "task-clock"), "amount");
	}
	TH_LOG("measured: the worst phase's rate is %.2f %% off", 100 * worst);
	/* A marker arrives after the rate has changed, so its phase's traffic begins before it. */
	EXPECT_NEAR_WITH_SLACK(1, 1 + worst, 0.01);
	EXPECT_RATE(5e9, number_in(reads_in(row_of(whole, "phases", 2)), "peak"), jiffy_ns());
	EXPECT_RATE(60e9, number_in(reads_in(total), "peak"), jiffy_ns());

	EXPECT_EQ(length_ns, number_in(total, "interval_ns"));
	EXPECT_EQ(busy_ns, number_in(row_called(total, "counters", "task-clock"), "amount"));
	ASSERT_EQ(NR_SOCKETS * 7, count_rows(total, "series"));
	for (int i = 0; i < NR_SOCKETS * 7; i++) {
		json_object *row = row_of(total, "series", i);
		const double scale = strcmp(text_in(row, "unit"), "joules") ? 1 : 1e6;
		long long sum = 0;

		for (int j = 0; j < 3; j++)
			sum += llround(scale *
				       number_in(row_of(row_of(whole, "phases", j), "series", i),
						 "amount"));
		EXPECT_EQ(llround(scale * number_in(row, "amount")), sum);
		EXPECT_GT(sum, 0);
	}
}

TEST_F(run, a_gap_makes_its_phase_unavailable_and_the_total_partial)
{
	json_object *whole;

	run(RUN "-- sh -c 'sleep 0.1; memcounters ctl stop; echo __OFF__; sleep 0.1; echo __ON__;"
		"sleep 0.1; memcounters ctl start; sleep 0.1'");
	whole = report();
	EXPECT_STREQ("null", text_in(reads_in(row_of(whole, "phases", 1)), "amount"));
	EXPECT_STREQ("stopped", text_in(reads_in(row_of(whole, "phases", 1)), "reason"));
	EXPECT_STREQ("partial", text_in(reads_in(member(whole, "total")), "status"));
}

/* Fails unless the span's DRAM reads on socket 0 keep the promise of their status. */
static void check_reads(json_object *span, double bytes)
{
	json_object *reads = reads_in(span);
	const char *status = text_in(reads, "status");
	const double seconds = number_in(span, "interval_ns") / SECOND;

	if (!strcmp(status, "unavailable"))
		return;
	if (number_in(reads, "amount") > 1.05 * bytes ||
	    number_in(reads, "rate") * seconds > 1.05 * bytes ||
	    (!strcmp(status, "ok") && number_in(reads, "amount") < 0.95 * bytes))
		fail("%g bytes in %g s are shown as %s", bytes, seconds,
		     json_object_to_json_string(reads));
}

TEST_F(run, a_starved_sampler_gives_no_phase_the_traffic_of_another)
{
	json_object *whole;

	run("taskset 2 " RUN "-- workload rate=50 say=__GO__ sleep=20 starve=400 say=__LATE__ "
	    "rate=1 starve=400 sleep=20");
	whole = report();
	check_reads(row_of(whole, "phases", 1), 0.42 * 50e9);
	check_reads(row_of(whole, "phases", 2), 0.42 * 1e9);
	EXPECT_STREQ("ok", text_in(reads_in(member(whole, "total")), "status"));
}

TEST_F(run, a_rate_is_a_lower_bound_after_a_stop)
{
	char command[256];

	/* A slow kernel counts for longer before the stop, so it needs a longer gap after it. */
	snprintf(command, sizeof(command),
		 RUN "-- sh -c 'sleep 0.1; memcounters ctl stop; workload rate=0 sleep=%.0f'",
		 400 * kernel_slack());
	run(command);
	EXPECT_STREQ("partial", text_in(reads_in(member(report(), "total")), "status"));
	EXPECT_TRUE(number_in(reads_in(member(report(), "total")), "rate") < 20e9 / 3);
}

TEST_F(run, phases_add_up_across_a_series_that_is_replaced)
{
	json_object *whole;
	double sum = 0;

	run(RUN "-- sh -c 'sleep 0.2; echo __A__; sleep 0.02;"
		"memcounters ctl add ddr.read=uncore_imc/cas_count_read/; echo __B__; sleep 0.1'");
	whole = report();
	for (int i = 0; i < 3; i += 2)
		sum += number_in(reads_in(row_of(whole, "phases", i)), "amount");
	EXPECT_STREQ("unavailable", text_in(reads_in(row_of(whole, "phases", 1)), "status"));
	EXPECT_STREQ("partial", text_in(reads_in(member(whole, "total")), "status"));
	EXPECT_EQ(sum, number_in(reads_in(member(whole, "total")), "amount"));
}

TEST_F(run, what_the_module_leaves_out_is_not_called_the_whole)
{
	json_object *share;

	reload("cpus=0");
	run(RUN "--by system sleep 0.1");
	EXPECT_STREQ("left_out", text_in(reads_in(member(report(), "total")), "reason"));
	EXPECT_CONTAINS(run("cat /tmp/report").out, "of 1 of the machine's 2 sockets");
	EXPECT_CONTAINS(run("memcounters run --by system sleep 0.1").err, "cpus= leaves out");
	EXPECT_CONTAINS(run("memcounters run --by system -f csv sleep 0.1").err,
			"partial,left_out");
	EXPECT_CONTAINS(run("memcounters --by system -c 1 -i 0.1 -f csv").out, "partial,left_out");

	reload("series=ddr,pmm.write,energy");
	run(RUN "sleep 0.1");
	share = row_called(member(report(), "total"), "derived", "slow_tier_share");
	EXPECT_STREQ("partial", text_in(share, "status"));
}

TEST_F(run, the_report_stays_out_of_the_commands_output)
{
	struct outcome outcome = run(
		"memcounters run --phase-pattern '^step (.*)' -- sh -c 'printf \"a\\0b\\n\" | tr \\\\0 -;"
		"sleep 0.1; echo step two >&2; sleep 0.1; printf end'");

	EXPECT_STREQ("a-b\nend", outcome.out);
	EXPECT_CONTAINS(outcome.err, "step two\n");
	EXPECT_CONTAINS(outcome.err, "Phase 2, two to END: ");
	EXPECT_CONTAINS(outcome.err, " 32.00 GB/s ");
	EXPECT_CONTAINS(outcome.err, "Traffic and energy are the whole machine's");
	EXPECT_CONTAINS(run("memcounters run printf '__A__\\n__B__\\n'").err, "arrived together");
	EXPECT_STREQ("y\n", run(RUN "yes | head -n 1").out);
	EXPECT_EQ(128 + SIGPIPE, number_in(report(), "exit_status"));
	/* A slow reader gets all the output, and its delay is not counted as the command's. */
	EXPECT_STREQ("100000\n", run(RUN "head -c 100000 /dev/zero | (sleep 2; wc -c)").out);
	EXPECT_LT(number_in(member(report(), "total"), "interval_ns"), SECOND);
	EXPECT_STREQ("later\n", run(RUN "sh -c '(sleep 0.3; echo later) &' | cat").out);
}

TEST_F(run, reports_markers_that_a_slow_reader_delayed)
{
	run(RUN "sh -c 'yes | head -c 100000; echo __LATE__' | (sleep 2; cat >/dev/null)");
	EXPECT_CONTAINS(text_in(report(), "notes"), "read slowly");
	run(RUN "head -c 100000 /dev/zero | (sleep 2; cat >/dev/null)");
	EXPECT_EQ(1, count_rows(report(), "notes"));
}

TEST_F(run, a_signal_ends_it_though_nobody_reads_and_no_output_is_lost)
{
	struct outcome outcome = run("rm -f /tmp/status; (" RUN "head -c 100000 /dev/zero &"
				     "sleep 1; kill $!; wait $!; echo $? >/tmp/status) |"
				     "(sleep 4; cat /tmp/status; wc -c)");

	EXPECT_STREQ("0\n100000\n", outcome.out);
}

TEST_F(run, the_plot_has_no_scale_where_it_has_no_figure)
{
	const char *text;

	reload("series=ddr,energy.gpu");
	run(RUN "--plot /tmp/plot sleep 0.1");
	text = run("sed -n '/>Power/,$p' /tmp/plot").out;
	EXPECT_CONTAINS(text, ">unavailable</text>");
	EXPECT_EQ(NULL, strstr(text, "text-anchor=\"end\""));
	run(RUN "--plot /tmp/plot -s ddr sleep 0.1");
	EXPECT_CONTAINS(run("cat /tmp/plot").out, ">not selected</text>");
}

TEST_F(run, a_terminal_stays_a_terminal)
{
	char seen[64] = "";
	int master, status;

	if (!forkpty(&master, NULL, NULL, NULL)) {
		execlp("sh", "sh", "-c",
		       "exec " RUN "sh -c 'test -t 1 && echo __TTY__; exec sleep 9'", NULL);
		_exit(127);
	}
	while (!strchr(seen, '\n'))
		ASSERT_GT(read(master, seen + strlen(seen), 8), 0);
	EXPECT_STREQ("__TTY__\r\n", seen);
	ASSERT_EQ(1, write(master, "\003", 1));
	wait(&status);
	EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
	EXPECT_EQ(128 + SIGINT, number_in(report(), "exit_status"));
}

TEST_F(run, exit_statuses_and_signals_pass_through)
{
	struct outcome outcome;

	EXPECT_EQ(2, run(RUN "-- sh -c 'exit 2'").status);
	EXPECT_EQ(43, run(RUN "-- sh -c 'exit 43'").status);
	EXPECT_EQ(126, run(RUN "-- /plan").status);
	outcome = run(RUN "-- no-such-command");
	EXPECT_EQ(127, outcome.status);
	EXPECT_CONTAINS(outcome.err, "cannot run no-such-command: No such file");
	EXPECT_EQ(43, number_in(report(), "exit_status"));

	outcome = run(RUN "--by system -- workload say=hello sleep=60000 >/tmp/said &"
			  "until [ -s /tmp/said ]; do sleep 0.01; done; sleep 2; kill $!; wait $!");
	EXPECT_EQ(143, outcome.status);
	EXPECT_STREQ("", run("pidof workload").out);
	EXPECT_NEAR_WITH_SLACK(104e9, number_in(reads_in(member(report(), "total")), "amount"),
			       4e9);

	/* SIGKILL cannot be caught, but must still leave no orphan. */
	run("rm /tmp/said;" RUN "workload say=hello sleep=60000 >/tmp/said &"
	    "until [ -s /tmp/said ]; do sleep 0.01; done; kill -9 $!; sleep 0.5");
	EXPECT_STREQ("", run("pidof workload").out);
	EXPECT_EQ(0, try_rmmod("memcounters"));
}

TEST_F(run, the_command_runs_as_sudos_caller_and_inherits_no_descriptor)
{
	EXPECT_STREQ("65534\n77\n",
		     run("SUDO_UID=65534 SUDO_GID=77 " RUN "sh -c 'id -u; id -g'").out);
	EXPECT_STREQ("0\n", run("SUDO_UID=65534 SUDO_GID=77 " RUN "--as-root id -u").out);
	EXPECT_STREQ("x\n",
		     run("SUDO_UID=9 SUDO_GID=9 " RUN "sh -c 'echo x >/proc/self/fd/1'").out);
	EXPECT_STREQ("", run("SUDO_UID=x " RUN "id").out);
	EXPECT_STREQ(run("ls /proc/self/fd").out, run(RUN "-e basic ls /proc/self/fd").out);
	EXPECT_STREQ(
		run("grep -E 'SigBlk|SigIgn|open files' /proc/self/status /proc/self/limits").out,
		run(RUN "grep -E 'SigBlk|SigIgn|open files' /proc/self/status /proc/self/limits")
			.out);
}

TEST_F(run, repeats_give_the_mean_and_the_spread)
{
	json_object *whole, *reads;

	run("echo 0 >/tmp/n;" RUN "-r 3 sh -c 'n=$(($(cat /tmp/n) + 10)); echo $n >/tmp/n;"
	    "workload rate=$n say=__GO__ sleep=300'");
	whole = report();
	reads = reads_in(row_of(whole, "phases", 1));
	EXPECT_EQ(3, number_in(whole, "runs"));
	EXPECT_WITHIN_PERCENT(20e9, number_in(reads, "rate"));
	EXPECT_WITHIN_PERCENT(10e9, number_in(reads, "rate_stddev"));
	EXPECT_RATE(30e9, number_in(reads, "peak"), jiffy_ns());

	EXPECT_EQ(1, run(RUN "-r 5 false").status);
	EXPECT_EQ(1, number_in(report(), "runs"));
	EXPECT_EQ(1, run("touch /tmp/once;" RUN "-r 5 rm /tmp/once").status);
	EXPECT_EQ(1, number_in(report(), "runs"));
}

TEST_F(run, warm_ups_do_not_count_and_each_run_can_be_reported)
{
	const char *text;

	/* The warm-up has 10 GB/s, and the runs 20 and 30. */
	run(": >/tmp/runs;" RUN "--warmup 1 -r 2 --each-run -- sh -c "
	    "'echo >>/tmp/runs; workload rate=$(wc -l </tmp/runs)0 say=__WORK__ sleep=200'");
	text = run("cat /tmp/report").out;
	ASSERT_EQ(3, count_lines(text));
	for (int i = 0; i < 3; i++) {
		json_object *each = parse_line(text, i);

		EXPECT_WITHIN_PERCENT(i < 2 ? 20e9 + i * 10e9 : 25e9,
				      number_in(reads_in(row_of(each, "phases", 1)), "rate"));
		EXPECT_EQ(i < 2 ? i + 1 : 2, number_in(each, i < 2 ? "run" : "runs"));
	}
	EXPECT_STREQ(
		"run\n1\n2\n\n",
		run("memcounters run -r 2 --each-run -f csv -o - true | awk -F, '{ print $NF }' | uniq")
			.out);

	EXPECT_STREQ("once\n", run(RUN "--warmup 2 -r 2 -- sh -c 'echo once; exit 3'").out);
	EXPECT_EQ(3, number_in(report(), "exit_status"));
	EXPECT_CONTAINS(json_object_to_json_string(member(report(), "notes")), "warm-up");
}

#define LOOP "rate=60 say=__A__ sleep=100 rate=5 say=__B__ sleep=200 "

TEST_F(run, phases_of_one_name_are_added_up)
{
	json_object *whole, *sum;
	double amount = 0;

	/* The last mark keeps the time that the program takes to exit out of the sum. */
	run(RUN "-- workload " LOOP LOOP LOOP "say=__END__");
	whole = report();
	ASSERT_EQ(4, count_rows(whole, "phase_totals"));
	sum = row_of(whole, "phase_totals", 2);
	for (size_t i = 2; i < 7; i += 2)
		amount += number_in(reads_in(row_of(whole, "phases", i)), "amount");
	EXPECT_STREQ("__B__", text_in(sum, "from"));
	EXPECT_EQ(3, number_in(sum, "visits"));
	EXPECT_EQ(amount, number_in(reads_in(sum), "amount"));
	EXPECT_NEAR_WITH_SLACK(600 * MS, number_in(sum, "interval_ns"), 6 * MS);
	EXPECT_RATE(60e9, number_in(reads_in(row_of(whole, "phase_totals", 1)), "peak"),
		    jiffy_ns());

	/* The first run has one visit and the second two, so the single phases have no mean. */
	EXPECT_CONTAINS(
		run(": >/tmp/runs; memcounters run -r 2 -- sh -c 'echo __A__ >>/tmp/runs; cat /tmp/runs'")
			.err,
		"\n__A__, in 1.5 phases: ");
}

TEST_F(run, the_plot_names_ten_phases_in_full)
{
	const char *text;

	run(RUN
	    "--plot /tmp/plot.SVG -- sh -c 'for i in 0 1 2 3 4 5 6 7 8 9; do echo __SOLVER_STEP_${i}__; sleep 0.05; done'");
	text = run("cat /tmp/plot.SVG").out;
	for (char name[] = ">SOLVER_STEP_0<"; name[13] <= '9'; name[13]++)
		EXPECT_CONTAINS(text, name);
}

TEST_F(run, special_characters_are_escaped)
{
	static const char command[] = "--plot /tmp/plot --phase-pattern '^=.*' -- workload "
				      "'say==1,\"<b>&' sleep=100 \"say=\\377\"";
	char line[256];
	const char *text;

	snprintf(line, sizeof(line), RUN "%s", command);
	run(line);
	EXPECT_STREQ("=1,\"<b>&", text_in(row_of(report(), "phases", 1), "from"));
	EXPECT_CONTAINS(text_in(report(), "command"), "workload 'say==1,\"<b>&' sleep=100");
	text = run("cat /tmp/plot").out;
	EXPECT_CONTAINS(text, ">=1,&#34;&#60;b&#62;&#38;</text>");
	EXPECT_CONTAINS(text, ">ddr.read</text>");
	EXPECT_EQ(NULL, strstr(text, "<b>"));

	snprintf(line, sizeof(line), "memcounters run -f csv %s", command);
	EXPECT_CONTAINS(run(line).err, ",0,1,2,\"'=1,\"\"<b>&\",END,");
}

TEST_F(run, refusals_name_the_cause_and_run_nothing)
{
	static const char *const rows[][2] = {
		{ "-e cycels", "'cycels' is not known" },
		{ "-e rxyz", "'rxyz' is not known" },
		{ "-r 0", "not a whole number" },
		{ "-r 1001", "at most 1000" },
		{ "-C 0-9", "no CPU 4 online" },
		{ "-C 2-1", "not a list of CPUs" },
		{ "-C 0 -p 1", "not both" },
		{ "-p 999999", "no process 999999" },
		{ "--phase-pattern '('", "--phase-pattern '('" },
		{ "--phase-pattern 'x*'", "matches an empty text" },
		{ "-s dram", "no series 'dram'" },
		{ "-o /tmp", "Is a directory" },
		{ "--plot /tmp/x.pdf", "only SVG can be written" },
		{ "--trace /tmp/x.json", "only CSV can be written" },
		{ "--trace /tmp/x -o /tmp/x", "another option names the same file" },
		{ "--warmup -1", "not a whole number" },
		{ "--plot /no/where.svg", "cannot write /no/where.svg" },
	};
	char command[128];

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct outcome outcome;

		snprintf(command, sizeof(command), "memcounters run %s -- echo ran", rows[i][0]);
		outcome = run(command);
		EXPECT_EQ(125, outcome.status);
		EXPECT_STREQ("", outcome.out);
		EXPECT_CONTAINS(outcome.err, rows[i][1]);
	}
	EXPECT_CONTAINS(run("memcounters run").err, "a command is missing");
}

TEST_HARNESS_MAIN
