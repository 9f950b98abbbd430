// SPDX-License-Identifier: GPL-2.0
/* read(), poll() and SIGIO, used with no library. */

#include <poll.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "support/harness.h"

static struct {
	struct memcounters_record header;
	struct memcounters_reading readings[SERIES_PER_SOCKET];
} records[4200];

/* These tests count samples exactly. In so long a period, waking a little late adds none. */
#define JIFFIES_PER_TICK 10

static uint64_t tick_ns;

static void load_with_tick(unsigned int jiffies)
{
	char parameters[32];

	tick_ns = jiffies * jiffy_ns();
	snprintf(parameters, sizeof(parameters), "period=%lluns", (unsigned long long)tick_ns);
	reload(parameters);
}

/* Returns the number of records read, or a negative errno. */
static long read_records(int fd, size_t count)
{
	ssize_t size = read(fd, records, count * RECORD_SIZE);

	if (size > 0 && size % RECORD_SIZE)
		fail("read %zd bytes, which is no whole number of records", size);
	return size < 0 ? -errno : size / (long)RECORD_SIZE;
}

static void set_batch(int fd, uint32_t batch)
{
	must(-call(fd, MEMCOUNTERS_IOC_SET_READER, &(struct memcounters_reader){ 0, batch }), NULL);
}

static void seek(int fd, uint64_t time_ns)
{
	must(-call(fd, MEMCOUNTERS_IOC_SEEK, &(struct memcounters_seek){ time_ns }), NULL);
}

/* Sleeps until a moment between two samples, and skips all earlier samples. */
static void seek_between_ticks(int fd)
{
	/* This file stays open, because close() would take an unknown time. */
	const int clock = open_device(O_RDONLY);

	/* Let the kernel finish the work that loading the module left behind. */
	sleep_ns(10 * tick_ns);
	/* Not every kernel ticks at whole multiples of a jiffy, so wait for a sample. */
	seek(clock, MEMCOUNTERS_SEEK_END);
	read_records(clock, 1);
	sleep_ns(tick_ns / 4);
	seek(fd, MEMCOUNTERS_SEEK_END);
}

static int wait_for(int fd, short events, int timeout_ms)
{
	struct pollfd request = { fd, events, 0 };

	return poll(&request, 1, timeout_ms) < 0 ? -1 : request.revents;
}

/* clang-format off */
FIXTURE(stream) { bool unused; };
FIXTURE_SETUP(stream) { reset_machine(); load_with_tick(JIFFIES_PER_TICK); }
FIXTURE_TEARDOWN(stream) { }
/* clang-format on */

TEST_F(stream, gives_whole_samples_in_order_with_their_rates)
{
	int fd = open_device(O_RDONLY);
	uint64_t last[NR_SOCKETS] = { 0 };

	seek_between_ticks(fd);
	sleep_ns(10 * tick_ns);
	ASSERT_EQ(20, read_records(fd, 100));
	for (int i = 0; i < 20; i++) {
		const struct memcounters_record *record = &records[i].header;

		ASSERT_LT(record->ring, NR_SOCKETS);
		EXPECT_EQ(RECORD_SIZE, record->size);
		EXPECT_EQ(records[0].header.tick + i / 2, record->tick);
		EXPECT_TRUE(!last[record->ring] || record->sequence == last[record->ring] + 1);
		EXPECT_EQ(0, record->lost);
		EXPECT_EQ(1, record->samples);
		EXPECT_RATE(true_rate("ddr.read", (int)record->ring, -1),
			    records[i].readings[0].rate, tick_ns);
		last[record->ring] = record->sequence;
	}
}

TEST_F(stream, a_refused_read_loses_nothing)
{
	int fd = open_device(O_RDONLY | O_NONBLOCK);
	uint64_t next;

	seek_between_ticks(fd);
	next = get_ring(fd, 0).samples + 1;
	EXPECT_EQ(-EAGAIN, read_records(fd, 1));
	sleep_ns(3 * tick_ns);

	EXPECT_EQ(-1, read(fd, records, RECORD_SIZE - 1));
	EXPECT_EQ(EINVAL, errno);
	EXPECT_EQ(-1, syscall(SYS_read, fd, 8, RECORD_SIZE));
	EXPECT_EQ(EFAULT, errno);
	EXPECT_EQ(RECORD_SIZE, read(fd, records, 2 * RECORD_SIZE - 1));
	EXPECT_EQ(next, records[0].header.sequence);
	EXPECT_EQ(5, read_records(fd, 100));
}

TEST_F(stream, each_file_has_its_own_position)
{
	int early = open_device(O_RDONLY | O_NONBLOCK), late = open_device(O_RDONLY | O_NONBLOCK);

	seek_between_ticks(early);
	sleep_ns(4 * tick_ns);
	seek(late, MEMCOUNTERS_SEEK_END);
	sleep_ns(2 * tick_ns);
	EXPECT_EQ(4, read_records(late, 100));
	EXPECT_EQ(12, read_records(early, 100));
}

TEST_F(stream, can_start_in_the_history)
{
	int fd = open_device(O_RDONLY);
	uint64_t since_ns;

	sleep_ns(2100 * MS);
	since_ns = now_ns() - 2 * SECOND;
	seek(fd, since_ns);
	EXPECT_NEAR(NR_SOCKETS * 2.0 * SECOND / tick_ns, read_records(fd, ARRAY_SIZE(records)),
		    4 * NR_SOCKETS);
	EXPECT_GT(records[0].header.time_ns, since_ns);
	EXPECT_LE(records[0].header.time_ns - records[0].header.span_ns, since_ns);

	seek(fd, MEMCOUNTERS_SEEK_OLDEST);
	ASSERT_EQ(1, read_records(fd, 1));
	EXPECT_EQ(2, records[0].header.sequence);
	EXPECT_EQ(0, records[0].header.lost);
	EXPECT_EQ(MEMCOUNTERS_STATUS_OK, records[0].readings[0].status);
}

TEST_F_TIMEOUT(stream, a_slow_reader_learns_exactly_what_it_lost, 300)
{
	int fd = open_device(O_RDONLY);
	uint64_t last[NR_SOCKETS], lost = 0;
	long count;

	seek_between_ticks(fd);
	for (int i = 0; i < NR_SOCKETS; i++)
		last[i] = get_ring(fd, i).samples;
	sleep_ns(get_info(fd).history_ns + 100 * tick_ns);

	count = read_records(fd, ARRAY_SIZE(records));
	ASSERT_GT(count, 4000);
	for (long i = 0; i < count; i++) {
		const struct memcounters_record *record = &records[i].header;

		ASSERT_EQ(record->sequence - last[record->ring] - 1, record->lost);
		ASSERT_EQ(1, record->samples);
		last[record->ring] = record->sequence;
		lost += record->lost;
	}
	EXPECT_NEAR(NR_SOCKETS * 100, lost, 4);
}

/* The guest's CPUs take turns, so other work can make a wake-up a tick late, but never early. */
static double fewest_records_read(int fd)
{
	double fewest = INFINITY;

	for (int i = 0; i < 3; i++) {
		seek_between_ticks(fd);
		fewest = fmin(fewest, (double)read_records(fd, 100));
	}
	return fewest;
}

TEST_F(stream, a_blocked_read_wakes_for_its_batch)
{
	int fd;

	/* The shortest period shows that the module itself does not wake a reader late. */
	load_with_tick((unsigned int)slack());
	fd = open_device(O_RDONLY);
	EXPECT_NEAR(1.5, fewest_records_read(fd), 0.5);
	set_batch(fd, 25);
	EXPECT_NEAR(49.5, fewest_records_read(fd), 0.5);
}

TEST_F(stream, poll_waits_for_the_batch)
{
	int fd = open_device(O_RDONLY | O_NONBLOCK);
	uint64_t start_ns;

	set_batch(fd, 25);
	seek_between_ticks(fd);
	start_ns = now_ns();
	EXPECT_EQ(0, wait_for(fd, POLLIN | POLLPRI, 20));
	EXPECT_EQ(POLLIN, wait_for(fd, POLLIN | POLLPRI, 5000));
	EXPECT_NEAR(24.75 * tick_ns, now_ns() - start_ns, tick_ns / 2.0);
	EXPECT_EQ(POLLIN, wait_for(fd, POLLIN, 0));
	EXPECT_GE(read_records(fd, 100), 49);
	EXPECT_EQ(0, wait_for(fd, POLLIN, 0));
}

TEST_F(stream, edge_triggered_epoll_fires_for_each_batch)
{
	int fd = open_device(O_RDONLY | O_NONBLOCK), epoll = epoll_create1(0);
	struct epoll_event event = { .events = EPOLLIN | EPOLLET };

	set_batch(fd, 5);
	/* A new file can start a sample further back in one ring than in the other. */
	seek_between_ticks(fd);
	ASSERT_EQ(0, epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &event));
	for (int i = 0; i < 10; i++) {
		ASSERT_EQ(1, epoll_wait(epoll, &event, 1, 1000));
		EXPECT_GE(read_records(fd, 100), 9);
	}
}

TEST_F(stream, sigio_comes_for_each_batch)
{
	const struct timespec timeout = { 1, 0 };
	int fd = open_device(O_RDONLY | O_NONBLOCK);
	uint64_t start_ns;
	sigset_t sigio;

	sigemptyset(&sigio);
	sigaddset(&sigio, SIGIO);
	sigprocmask(SIG_BLOCK, &sigio, NULL);
	set_batch(fd, 10);
	seek_between_ticks(fd);
	start_ns = now_ns();
	ASSERT_EQ(0, fcntl(fd, F_SETOWN, getpid()));
	ASSERT_EQ(0, fcntl(fd, F_SETFL, O_NONBLOCK | O_ASYNC));

	for (int batch = 1; batch <= 5; batch++) {
		ASSERT_EQ(SIGIO, sigtimedwait(&sigio, NULL, &timeout));
		EXPECT_NEAR(batch * 10.0 * tick_ns, now_ns() - start_ns, tick_ns);
		/* The other ring's signal for the same tick follows at once. */
		sleep_ns(tick_ns / 4);
		sigtimedwait(&sigio, NULL, &(struct timespec){ 0, 0 });
		EXPECT_EQ(20, read_records(fd, 100));
	}
}

TEST_F(stream, a_stop_delivers_an_unfinished_batch)
{
	int fd = open_device(O_RDWR);

	set_batch(fd, 500);
	if (!fork()) {
		sleep_ns(15 * tick_ns);
		_exit(call(fd, MEMCOUNTERS_IOC_STOP, NULL));
	}
	EXPECT_EQ(POLLIN, wait_for(fd, POLLIN, 1500));
	wait(NULL);
	EXPECT_GE(read_records(fd, ARRAY_SIZE(records)), 20);
	EXPECT_EQ(0, wait_for(fd, POLLIN, 100));
}

TEST_F(stream, a_killed_reader_frees_the_device)
{
	pid_t child = fork();

	if (!child) {
		int fd = open_device(O_RDONLY);

		set_batch(fd, 1000);
		seek_between_ticks(fd);
		_exit((int)read_records(fd, 1));
	}
	sleep_ns(100 * MS);
	EXPECT_EQ(EWOULDBLOCK, try_rmmod("memcounters"));
	kill(child, SIGKILL);
	wait(NULL);
	EXPECT_EQ(0, try_rmmod("memcounters"));
}

TEST_HARNESS_MAIN
