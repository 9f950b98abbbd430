// SPDX-License-Identifier: GPL-2.0
/* memcounters run -e, against perf stat on the same work. */

#include <sys/stat.h>

#include "support/harness.h"

/*
 * The imitated PMU counts by the clock, so work that is to repeat must take a fixed time.
 * After the fork, that time includes nothing of how a tool started the command.
 */
#define WORK "taskset 2 workload fork touch=3000 until=120"
#define SHORT_WORK "taskset 2 workload fork touch=3000 until=50"

static double our_count(json_object *total, const char *event)
{
	return number_in(row_called(total, "counters", event), "amount");
}

/* Returns perf's count for @event. perf prints clocks in milliseconds; this gives nanoseconds. */
static double perf_count(const char *output, const char *event)
{
	char key[64];
	const char *line;

	snprintf(key, sizeof(key), ",%s,", event);
	line = strstr(output, key);
	if (!line)
		fail("no %s in: %s", event, output);
	while (line > output && line[-1] != '\n')
		line--;
	return strtod(line, NULL) * (strstr(event, "-clock") ? (double)MS : 1);
}

static json_object *count(const char *arguments)
{
	char command[512];

	snprintf(command, sizeof(command), "memcounters run -f json %s", arguments);
	return member(parse_line(run(command).err, 0), "total");
}

/* Runs @work under each tool. Returns the worst difference in counts. */
static double compare(const char *target, const char *events, const char *work)
{
	char command[512], *rest = strdup(events), *event;
	const char *theirs;
	json_object *total;
	double worst = 0;

	snprintf(command, sizeof(command), "perf stat -x, %s -e %s -- %s", target, events, work);
	theirs = run(command).err;
	snprintf(command, sizeof(command), "--no-phases %s -e %s -- %s", target, events, work);
	total = count(command);
	while ((event = strsep(&rest, ","))) {
		double difference = fabs(our_count(total, event) / perf_count(theirs, event) - 1);

		if (!(difference <= 0.03 * slack()))
			fail("%s is %g, but perf has %g", event, our_count(total, event),
			     perf_count(theirs, event));
		worst = fmax(worst, difference);
	}
	return worst;
}

static double derived(json_object *total, const char *name)
{
	return number_in(row_called(total, "derived", name), "value");
}

/* clang-format off */
FIXTURE(core_events) { bool unused; };
FIXTURE_SETUP(core_events) { reset_machine(); rmmod("core_pmu"); insmod("core_pmu", ""); reload(""); }
FIXTURE_TEARDOWN(core_events) { rmmod("core_pmu"); }
/* clang-format on */

TEST_F_TIMEOUT(core_events, agree_with_perf_for_a_command_and_its_children, 120)
{
	TH_LOG("measured: software events differ from perf's by %.2f %%",
	       100 * compare("", "task-clock,page-faults,minor-faults", WORK));
	TH_LOG("measured: hardware events differ from perf's by %.2f %%",
	       100 * compare("", "cycles,instructions,L1-dcache-load-misses,r3f24", WORK));
	TH_LOG("measured: multiplexed events differ from perf's by %.2f %%",
	       100 * compare("",
			     "cycles,branches,branch-misses,bus-cycles,stalled-cycles-backend,"
			     "cache-misses,L1-icache-load-misses,LLC-loads,dTLB-load-misses",
			     WORK));
}

/* Each row has a list for both tools, and the name that each gives to one of its events. */
TEST_F_TIMEOUT(core_events, take_what_perf_takes, 300)
{
	static const struct {
		const char *list, *ours, *perfs;
	} rows[] = {
		{ "instructions:u,cycles:k", "instructions:u" },
		{ "instructions:u,cycles:k", "cycles:k" },
		{ "page-faults:u", "page-faults:u" },
		{ "{cycles,instructions}", "instructions" },
		{ "{cycles,instructions}:k,faults", "instructions:k", "instructions" },
		{ "cpu/event=0xc0/", "cpu/event=0xc0/" },
		{ "cpu/event=0x24,umask=63,period=100,name=L2/u", "L2" },
		{ "cpu/config=0x3f24/,cpu/l2_misses/k", "cpu/l2_misses/k" },
		{ "l2_misses", "l2_misses" },
		{ "r3f24:uk", "r3f24:uk" },
		{ "exceptions:page_fault_user", "exceptions:page_fault_user" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		char command[256];
		double theirs;

		snprintf(command, sizeof(command), "perf stat -x, -e '%s' " SHORT_WORK,
			 rows[i].list);
		theirs = perf_count(run(command).err, rows[i].perfs ?: rows[i].ours);
		TH_LOG("%s in %s: perf counts %.0f", rows[i].ours, rows[i].list, theirs);
		snprintf(command, sizeof(command), "--no-phases -e '%s' " SHORT_WORK, rows[i].list);
		EXPECT_NEAR(theirs, our_count(count(command), rows[i].ours),
			    0.03 * slack() * theirs);
	}
}

TEST_F(core_events, have_the_vendors_names_and_ratios_for_user_space)
{
	json_object *total =
		count("-e 'task-clock, L2_RQSTS.MISS:u {cycles,instructions}:u' " SHORT_WORK);

	EXPECT_NEAR(0.75 * 0.033,
		    our_count(total, "L2_RQSTS.MISS:u") / our_count(total, "task-clock"), 0.001);
	EXPECT_NEAR(1.5, derived(total, "ipc"), 0.03);
	EXPECT_STREQ("unsupported", text_in(row_called(count("-e cs:u sleep 0.01"), "counters",
						       "context-switches:u"),
					    "reason"));
	EXPECT_TRUE(our_count(count("-e miss/l2=r3f24,cycles true"), "miss/l2") > 0);
	EXPECT_EQ(NULL, strstr(run("memcounters run -e cycles,instructions:u true").err, "ipc"));
	EXPECT_CONTAINS(
		run("memcounters run -e {cycles,instructions,branches,bus-cycles,r3f24} true").err,
		"\nr3f24 does not fit into its group");
}

TEST_F_TIMEOUT(core_events, that_cannot_be_counted_are_refused_for_the_true_reason, 120)
{
	static const char *const rows[][2] = {
		{ "cycles:x", "the modifiers are" },
		{ "{cycles,instructions", "the closing } is missing" },
		{ "{cycles,{instructions}}", "the { is out of place" },
		{ "{cycles,instructions}:D", "not in a group" },
		{ "{}", "a group is empty" },
		{ "cpu/event=0xc0", "the closing / is missing" },
		{ "cpu/event=0x1000/", "does not fit in config:0-7,32-35" },
		{ "cpu/event=c0/", "event needs a number" },
		{ "cpu/evnt=1/", "cpu has no term or event 'evnt'" },
		{ "gpu/event=1/", "there is no PMU 'gpu'" },
		{ "imc/event=4,umask=3/", "'memcounters ctl add'" },
		{ "power/energy-pkg/", "'memcounters ctl add'" },
		{ "unc_m_cas_count.rd", "'perf list --details unc_m_cas_count.rd'" },
		{ "duration_time", "perf makes 'duration_time' up" },
		{ "sched:sched_swich", "no such tracepoint" },
		{ "sched:*", "patterns are not expanded" },
		{ "mem:0x1000", "breakpoints" },
		{ "cpu/event=1,name=a/,cpu/event=2,name=a/", "two events are called 'a'" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct outcome outcome;
		char command[128];

		snprintf(command, sizeof(command), "memcounters run -e '%s' echo ran", rows[i][0]);
		outcome = run(command);
		EXPECT_STREQ("", outcome.out);
		EXPECT_CONTAINS(outcome.err, rows[i][1]);
	}
}

TEST_F_TIMEOUT(core_events, agree_with_perf_for_cpus, 120)
{
	TH_LOG("measured: CPUs' events differ from perf's by %.2f %%",
	       100 * compare("-C 1,3", "page-faults,cpu-clock,cycles",
			     "taskset 2 workload touch=20000 sleep=1500"));
	EXPECT_NEAR(0.5,
		    derived(count("-C 1 -e task-clock taskset 2 workload spin=40000000 sleep=240"),
			    "cpu_utilisation"),
		    0.15);
}

TEST_F_TIMEOUT(core_events, agree_with_perf_for_a_running_process, 120)
{
	struct outcome outcome =
		run("rm -f /tmp/go; workload thread=4000 & p=$!;"
		    "until [ $(ls /proc/$p/task | wc -l) = 2 ]; do sleep 0.1; done;"
		    "memcounters run -f json -o /tmp/report -e page-faults -p $p & m=$!;"
		    "until ls -l /proc/$m/fd | grep -q pidfd; do sleep 0.1; done;"
		    "perf stat -x, -e page-faults -p $p -- sh -c \"touch /tmp/go; sleep 1\"; wait");
	json_object *total = member(parse_line(run("cat /tmp/report").out, 0), "total");

	EXPECT_NEAR(4000, perf_count(outcome.err, "page-faults"), 100);
	EXPECT_NEAR(perf_count(outcome.err, "page-faults"), our_count(total, "page-faults"), 2);
}

TEST_F(core_events, are_scaled_when_multiplexed_and_give_derived_figures)
{
	json_object *total = count("-e BASIC,l2-misses=r3f24,stalled-cycles-frontend " WORK);
	json_object *absent = row_called(total, "counters", "stalled-cycles-frontend");

	EXPECT_STREQ("estimated", text_in(row_called(total, "counters", "cycles"), "status"));
	EXPECT_NEAR(2, our_count(total, "cycles") / our_count(total, "task-clock"), 0.04);
	EXPECT_NEAR(0.033, our_count(total, "l2-misses") / our_count(total, "task-clock"), 0.001);
	EXPECT_NEAR(1.5, derived(total, "ipc"), 0.03);
	EXPECT_NEAR(0.75, derived(total, "cache_hit_rate"), 0.01);
	EXPECT_NEAR(0.98, derived(total, "branch_accuracy"), 0.001);
	EXPECT_WITHIN_PERCENT(9.8 / 81.8, derived(total, "slow_tier_share"));
	EXPECT_NEAR(44 / 72e9, derived(total, "dram_energy_per_byte"), 1e-11);
	EXPECT_STREQ("null", text_in(absent, "amount"));
	EXPECT_STREQ("unsupported", text_in(absent, "reason"));
}

/* CPUs 0 and 1 become big cores. CPUs 2 and 3 become small ones, which count at half the rate. */
static void make_hybrid(void)
{
	rmmod("core_pmu");
	insmod("core_pmu", "hybrid=1");
}

/* Returns the status, followed by the reason if there is one. */
static const char *state_of(json_object *span, const char *event)
{
	json_object *row = row_called(span, "counters", event);
	static char text[64];

	if (!json_object_object_get(row, "reason"))
		return text_in(row, "status");
	snprintf(text, sizeof(text), "%s %s", text_in(row, "status"), text_in(row, "reason"));
	return text;
}

static double per_ns(json_object *span, const char *event)
{
	return our_count(span, event) / our_count(span, "task-clock");
}

#define SPIN "workload spin=12000000"
#define ON_BOTH_KINDS "sh -c 'taskset 2 " SPIN "; taskset 8 " SPIN "'"

/* Pins run itself, so that the command is on a CPU in @mask from its first instruction. */
static json_object *count_on(const char *mask, const char *arguments)
{
	char command[512];

	snprintf(command, sizeof(command), "taskset %s memcounters run -f json %s", mask,
		 arguments);
	return parse_line(run(command).err, 0);
}

static json_object *total_on(const char *mask, const char *arguments)
{
	return member(count_on(mask, arguments), "total");
}

TEST_F_TIMEOUT(core_events, of_two_kinds_of_cores_are_added_unscaled, 120)
{
	static const struct {
		const char *mask, *work;
		double speed;
	} rows[] = { { "2", SPIN, 1 }, { "8", SPIN, 0.5 }, { "f", ON_BOTH_KINDS, 0.75 } };

	make_hybrid();
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		char arguments[256];
		json_object *report, *total;

		snprintf(arguments, sizeof(arguments),
			 "-e task-clock,instructions,LLC-loads,r3f24 %s", rows[i].work);
		report = count_on(rows[i].mask, arguments);
		total = member(report, "total");
		EXPECT_STREQ("ok", state_of(total, "instructions"));
		EXPECT_NEAR(rows[i].speed, per_ns(total, "instructions") / 3, 0.02);
		EXPECT_NEAR(rows[i].speed, per_ns(total, "LLC-loads") / 0.06, 0.02);
		EXPECT_NEAR(rows[i].speed, per_ns(total, "r3f24") / 0.033, 0.02);
		EXPECT_CONTAINS(json_object_to_json_string(member(report, "notes")),
				"r3f24 is a raw code");
	}
}

TEST_F_TIMEOUT(core_events, of_two_kinds_of_cores_are_scaled_only_when_multiplexed, 120)
{
	json_object *report, *total;

	make_hybrid();
	total = total_on("f", "-e basic " ON_BOTH_KINDS);
	EXPECT_STREQ("estimated shared", state_of(total, "instructions"));
	EXPECT_NEAR(0.75, per_ns(total, "instructions") / 3, 0.03);

	/* Each phase is judged by its own deltas. */
	report = count_on("1", "-e instructions taskset 8 workload say=__A__ spin=2000000 "
			       "say=__B__ spin=2000000 say=__C__ spin=2000000");
	ASSERT_EQ(4, count_rows(report, "phases"));
	for (size_t i = 0; i < 4; i++)
		EXPECT_STREQ("ok", state_of(row_of(report, "phases", i), "instructions"));
}

TEST_F_TIMEOUT(core_events, that_one_kind_of_core_lacks_are_not_extrapolated, 120)
{
	json_object *total;

	make_hybrid();
	total = total_on("2", "-e bus-cycles " SPIN);
	EXPECT_STREQ("ok", state_of(total, "bus-cycles"));
	total = total_on("8", "-e bus-cycles " SPIN);
	EXPECT_STREQ("unavailable unsupported", state_of(total, "bus-cycles"));
	total = total_on("f", "-e task-clock,bus-cycles,ref-cycles " ON_BOTH_KINDS);
	EXPECT_STREQ("partial unsupported", state_of(total, "bus-cycles"));
	EXPECT_NEAR(0.5, per_ns(total, "bus-cycles") / 0.1, 0.03);
	EXPECT_STREQ("unavailable unsupported", state_of(total, "ref-cycles"));
	total = total_on("f", "-e task-clock,cpu_atom/event=0xc0/ " ON_BOTH_KINDS);
	EXPECT_STREQ("partial unsupported", state_of(total, "cpu_atom/event=0xc0/"));
	EXPECT_NEAR(0.25, per_ns(total, "cpu_atom/event=0xc0/") / 3, 0.03);
}

TEST_F(core_events, of_whole_cpus_are_counted_on_each_cpus_kind)
{
	json_object *total;

	make_hybrid();
	total = count("-C 1,3 -e task-clock,instructions,r3f24,bus-cycles sleep 0.5");
	EXPECT_STREQ("ok", state_of(total, "r3f24"));
	EXPECT_NEAR(0.75, per_ns(total, "instructions") / 3, 0.02);
	EXPECT_NEAR(0.75, per_ns(total, "r3f24") / 0.033, 0.02);
	EXPECT_STREQ("partial unsupported", state_of(total, "bus-cycles"));
	EXPECT_NEAR(0.5, per_ns(total, "bus-cycles") / 0.1, 0.02);
}

TEST_F(core_events, leave_out_a_kind_of_core_that_has_no_cpu)
{
	make_hybrid();
	set_cpu_online(2, false);
	set_cpu_online(3, false);
	EXPECT_STREQ("ok", state_of(count("-e instructions true"), "instructions"));
	reset_machine();
}

/* As on Arm before Linux 6.6, where only the kernel can choose the PMU for a generic event. */
TEST_F(core_events, are_a_lower_bound_where_no_kind_of_core_can_be_chosen)
{
	json_object *total;

	rmmod("core_pmu");
	insmod("core_pmu", "hybrid=1 extended_type=0");
	total = total_on("f", "-e task-clock,instructions " ON_BOTH_KINDS);
	EXPECT_STREQ("partial unsupported", state_of(total, "instructions"));
	EXPECT_NEAR(0.5, per_ns(total, "instructions") / 3, 0.03);
	EXPECT_STREQ("ok", state_of(count("-C 1,3 -e instructions true"), "instructions"));
}

TEST_F(core_events, say_when_perf_event_paranoid_is_the_cause)
{
	struct outcome outcome;

	write_file("/proc/sys/kernel/perf_event_paranoid", "2");
	ASSERT_EQ(0, chmod(MEMCOUNTERS_DEVICE, 0666) || setresuid(NOBODY, NOBODY, 0));
	outcome = run("memcounters run -f csv -e page-faults,cs true");
	EXPECT_CONTAINS(outcome.err, ",context-switches,,,,counts,,,,,unavailable,refused,");
	EXPECT_CONTAINS(outcome.err, ",ok,,,,,true,,0,,\n");
	EXPECT_CONTAINS(outcome.err, "leave out the kernel: perf_event_paranoid is 2");
	outcome = run("memcounters run -C 0 -e cycles true");
	EXPECT_EQ(0, outcome.status);
	EXPECT_CONTAINS(outcome.err, "sysctl kernel.perf_event_paranoid=0");
	ASSERT_EQ(0, setresuid(0, 0, 0));
}

TEST_F_TIMEOUT(core_events, of_a_cpu_that_goes_offline_are_partial_and_counted_again, 120)
{
	json_object *report, *gap, *after;

	run("memcounters run -f json -o /tmp/report -C 3 -e cpu-clock -- sh -c '"
	    "cd /sys/devices/system/cpu/cpu3; echo 0 >online; sleep 0.1; echo 1 >online;"
	    "sleep 0.4; echo __BACK__; sleep 0.2'");
	report = parse_line(run("cat /tmp/report").out, 0);
	gap = row_called(row_of(report, "phases", 0), "counters", "cpu-clock");
	after = row_called(row_of(report, "phases", 1), "counters", "cpu-clock");
	EXPECT_STREQ("partial", text_in(gap, "status"));
	EXPECT_STREQ("offline", text_in(gap, "reason"));
	EXPECT_TRUE(number_in(gap, "amount") > 100 * MS);
	EXPECT_STREQ("ok", text_in(after, "status"));
	EXPECT_NEAR(SECOND, number_in(after, "rate"), 0.05 * SECOND);
}

TEST_HARNESS_MAIN
