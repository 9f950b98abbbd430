// SPDX-License-Identifier: GPL-2.0
/* libmemcounters on the device. Reading through mmap() and through system calls must agree. */

#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "support/harness.h"

static bool are_same(const struct memcounters_snapshot *first,
		     const struct memcounters_snapshot *second)
{
	const struct memcounters_figure *a, *b;
	size_t i;

	for (i = 0; (a = memcounters_snapshot_get(first, i)); i++) {
		b = memcounters_snapshot_get(second, i);
		if (!b || a->series->id != b->series->id || a->status != b->status ||
		    a->reason != b->reason || a->gap_reason != b->gap_reason ||
		    a->halted != b->halted || a->amount != b->amount ||
		    a->value.total != b->value.total || a->sequence != b->sequence ||
		    a->span_ns != b->span_ns || a->samples != b->samples || a->lost != b->lost ||
		    (a->rate != b->rate && !(isnan(a->rate) && isnan(b->rate))))
			return false;
	}
	return i && !memcounters_snapshot_get(second, i);
}

MACHINE_FIXTURE(library)

TEST_F(library, mapped_and_copied_snapshots_are_the_same)
{
	static const uint64_t windows[] = { 0, 1, 5 * MS, 7 * MS, 100 * MS, 230 * MS, UINT64_MAX };
	struct memcounters *mapped = open_handle(MEMCOUNTERS_OPEN_CONTROL);
	struct memcounters *copied = open_handle(MEMCOUNTERS_OPEN_NO_MMAP);

	must(memcounters_stop(mapped, NULL), NULL);
	EXPECT_TRUE(are_same(take(mapped, 0, 0), take(copied, 0, 0)));
	sleep_ns(50 * MS);
	must(memcounters_start(mapped, NULL), NULL);
	sleep_ns(200 * MS);
	for (size_t i = 0; i < ARRAY_SIZE(windows); i++) {
		sleep_ns(jiffy_ns() * 5 / 4 - now_ns() % jiffy_ns());
		EXPECT_TRUE(are_same(take(mapped, windows[i], 0), take(copied, windows[i], 0)));
	}
}

TEST_F_TIMEOUT(library, mapped_and_read_streams_are_the_same, 120)
{
	struct memcounters *mapped = open_handle(MEMCOUNTERS_OPEN_CONTROL);
	struct memcounters *copied = open_handle(MEMCOUNTERS_OPEN_NO_MMAP);
	struct memcounters_snapshot *a = memcounters_snapshot_new();
	struct memcounters_snapshot *b = memcounters_snapshot_new();
	uint64_t lost = 0, count = 0;

	must(memcounters_set_period(mapped, MS, NULL), NULL);
	must(memcounters_seek(mapped, MEMCOUNTERS_SEEK_OLDEST, NULL), NULL);
	must(memcounters_seek(copied, MEMCOUNTERS_SEEK_OLDEST, NULL), NULL);
	wait_for_overflow(memcounters_fd(mapped));
	must(memcounters_stop(mapped, NULL), NULL);

	while (memcounters_next(mapped, a, 0, NULL) == 1) {
		ASSERT_EQ(1, memcounters_next(copied, b, 0, NULL));
		ASSERT_TRUE(are_same(a, b));
		lost += memcounters_snapshot_get(a, 0)->lost;
		count++;
	}
	EXPECT_EQ(0, memcounters_next(copied, b, 0, NULL));
	must(memcounters_list(mapped, NULL), NULL);
	EXPECT_GT(lost, 0);
	/* Every sample was read or reported lost, except each ring's baseline. */
	EXPECT_EQ(memcounters_get_ring(mapped, 0)->samples +
			  memcounters_get_ring(mapped, 1)->samples - NR_SOCKETS,
		  count + lost);
}

TEST_F(library, the_iterator_waits_for_a_batch_or_the_timeout)
{
	for (unsigned int flags = 0; flags <= MEMCOUNTERS_OPEN_NO_MMAP;
	     flags += MEMCOUNTERS_OPEN_NO_MMAP) {
		struct memcounters *handle = open_handle(flags | MEMCOUNTERS_OPEN_CONTROL);
		struct memcounters_snapshot *sample = memcounters_snapshot_new();
		uint64_t start_ns;

		must(memcounters_set_batch(handle, 25, NULL), NULL);
		sleep_ns(jiffy_ns() * 5 / 4 - now_ns() % jiffy_ns());
		must(memcounters_seek(handle, MEMCOUNTERS_SEEK_END, NULL), NULL);
		start_ns = now_ns();
		ASSERT_EQ(1, memcounters_next(handle, sample, -1, NULL));
		EXPECT_NEAR_WITH_SLACK(25 * jiffy_ns(), now_ns() - start_ns, jiffy_ns());
		check_figures(sample, SERIES_PER_SOCKET);

		must(memcounters_stop(handle, NULL), NULL);
		must(memcounters_seek(handle, MEMCOUNTERS_SEEK_END, NULL), NULL);
		start_ns = now_ns();
		EXPECT_EQ(0, memcounters_next(handle, sample, 50, NULL));
		EXPECT_NEAR_WITH_SLACK(50 * MS, now_ns() - start_ns, 3 * MS);
		must(memcounters_start(handle, NULL), NULL);
	}
}

TEST_F(library, a_tick_that_lacks_a_die_has_no_figure_for_it)
{
	struct memcounters_snapshot *before, *tick = memcounters_snapshot_new();
	struct memcounters *handle = open_handle(0);
	char command[64];

	sleep_ns(20 * MS);
	before = take(handle, 0, 0);
	/* The first sampler's CPU is about to be taken, so get off it. */
	snprintf(command, sizeof(command), "taskset -p 8 %d; workload starve=300 &", getpid());
	run(command);
	sleep_ns(100 * MS);
	must(memcounters_seek(handle, MEMCOUNTERS_SEEK_END, NULL), NULL);
	ASSERT_EQ(1, memcounters_next_tick(handle, tick, 1000, NULL));
	EXPECT_STATUS(find(tick, "ddr.read", 0), UNAVAILABLE, NO_SAMPLE);
	EXPECT_STATUS(find(group(tick, MEMCOUNTERS_BY_SYSTEM), "ddr.read", -1), PARTIAL, NO_SAMPLE);
	EXPECT_STATUS(find(diff(before, tick), "ddr.read", 0), UNAVAILABLE, NO_SAMPLE);
	sleep_ns(300 * MS);
}

TEST_F(library, totals_are_the_newest_samples)
{
	struct memcounters *handles[] = { open_handle(MEMCOUNTERS_OPEN_CONTROL),
					  open_handle(MEMCOUNTERS_OPEN_NO_MMAP) };
	struct memcounters_value values[SERIES_PER_SOCKET];
	uint64_t time_ns;

	must(memcounters_set_period(handles[0], SECOND, NULL), NULL);
	sleep_ns(SECOND + 100 * MS - now_ns() % SECOND);
	for (int i = 0; i < 2; i++) {
		const struct memcounters_snapshot *snapshot = take(handles[i], 0, 0);

		ASSERT_EQ(SERIES_PER_SOCKET, memcounters_totals(handles[i], 1, values,
								SERIES_PER_SOCKET, &time_ns, NULL));
		EXPECT_EQ(find(snapshot, "ddr.read", 1)->time_ns, time_ns);
		for (int j = 0; j < SERIES_PER_SOCKET; j++)
			EXPECT_EQ(memcounters_snapshot_get(snapshot, SERIES_PER_SOCKET + j)
					  ->value.total,
				  values[j].total);
		EXPECT_EQ(-ENOSPC, memcounters_totals(handles[i], 1, values, 30, &time_ns, NULL));
		EXPECT_EQ(-ENOENT, memcounters_totals(handles[i], 2, values, 31, &time_ns, NULL));
	}
	must(memcounters_stop(handles[0], NULL), NULL);
	for (int i = 0; i < 2; i++)
		EXPECT_EQ(-ENODATA, memcounters_totals(handles[i], 0, values, 31, &time_ns, NULL));
}

TEST_F(library, a_mapped_snapshot_makes_no_system_call)
{
	struct memcounters *handle = open_handle(0);
	struct memcounters_snapshot *snapshot = take(handle, 0, 0);
	struct memcounters_value values[SERIES_PER_SOCKET];
	uint64_t time_ns;
	int status;

	if (!fork()) {
		/* From here on, any call but read, write and exit is fatal. */
		if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT))
			_exit(2);
		syscall(SYS_exit, memcounters_snapshot_take(handle, snapshot, SECOND, 0, NULL) ||
					  memcounters_totals(handle, 0, values, ARRAY_SIZE(values),
							     &time_ns, NULL) < 0);
	}
	wait(&status);
	EXPECT_EQ(0, status);
}

TEST_F(library, every_grouping_counts_traffic_once)
{
	struct memcounters_snapshot *change = measure(open_handle(0), 200 * MS);

	check_figures(group(change, MEMCOUNTERS_BY_SYSTEM), 7);
	check_figures(group(change, MEMCOUNTERS_BY_SOCKET), (size_t)NR_SOCKETS * 7);
	check_figures(group(change, MEMCOUNTERS_BY_CHANNEL),
		      (size_t)NR_SOCKETS * (4 * NR_CHANNELS + 3));
}

TEST_F(library, errors_have_a_code_a_cause_and_a_remedy)
{
	struct memcounters *handle = open_handle(0);
	struct memcounters_error error;

	EXPECT_EQ(-EBADF, memcounters_stop(handle, &error));
	EXPECT_CONTAINS(error.message, "MEMCOUNTERS_OPEN_CONTROL");
	EXPECT_EQ(-ERANGE, memcounters_set_batch(handle, 0, &error));
	EXPECT_CONTAINS(error.message, "from 1 to 1024");
	EXPECT_EQ(NULL, memcounters_open("/dev/null", 0, &error));
	EXPECT_CONTAINS(error.message, "/dev/null is not a memcounters device");
	EXPECT_EQ(NULL, memcounters_open(NULL, 1U << 30, &error));
	EXPECT_EQ(EINVAL, error.code);

	ASSERT_EQ(0, seteuid(NOBODY));
	EXPECT_EQ(NULL, memcounters_open(NULL, 0, &error));
	EXPECT_EQ(EACCES, error.code);
	EXPECT_CONTAINS(error.message, "run as root");
	ASSERT_EQ(0, seteuid(0));

	memcounters_close(handle);
	unload();
	EXPECT_EQ(NULL, memcounters_open(NULL, 0, &error));
	EXPECT_EQ(ENOENT, error.code);
	EXPECT_CONTAINS(error.message, "the module is not loaded");
}

TEST_F(library, a_difference_across_a_reload_is_unavailable)
{
	struct memcounters *handle = open_handle(0);
	const struct memcounters_snapshot *before = take(handle, 0, 0), *change;
	const struct memcounters_figure *figure;

	memcounters_close(handle);
	reload("");
	change = diff(before, take(open_handle(0), 0, 0));
	ASSERT_NE(NULL, memcounters_snapshot_get(change, NR_SERIES - 1));
	for_each_figure(figure, change)
		EXPECT_STATUS(figure, UNAVAILABLE, NO_SAMPLE);
}

static void check_example(struct __test_metadata *_metadata, const char *command)
{
	const struct outcome outcome = run(command);
	const char *line = outcome.out;

	EXPECT_EQ(0, outcome.status);
	ASSERT_EQ(2, count_lines(outcome.out));
	for (int socket = 0; socket < 2; socket++) {
		static const char end[] = " GB/s, ok\n";
		char start[16], *rest;
		const int length = snprintf(start, sizeof(start), "socket %d: ", socket);
		double rate;

		ASSERT_EQ(0, strncmp(start, line, length));
		rate = strtod(line + length, &rest) * 1e9;
		EXPECT_RATE(true_rate("ddr.read", socket, -1), rate, SECOND);
		ASSERT_EQ(0, strncmp(end, rest, strlen(end)));
		line = rest + strlen(end);
	}
}

TEST_F(library, the_example_works)
{
	check_example(_metadata, "bandwidth");
}

TEST_F(library, the_example_without_the_library_works)
{
	/* Whether die ids start anew on each socket depends on the kernel. */
	check_example(_metadata, "raw_ioctl >/tmp/out && sed 's/, die [01]:/:/' /tmp/out");
}

TEST_HARNESS_MAIN
