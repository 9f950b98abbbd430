// SPDX-License-Identifier: GPL-2.0
/* Invalid calls fail with the right errno and change nothing. Readers cannot harm each other. */

#include <poll.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "support/client.h"
#include "support/harness.h"

#define SPARE_EVENT "spare=power/energy-pkg/"
#define MAX_RETIRED_RINGS 64
#define WORKERS_CPUS "/sys/devices/virtual/workqueue/cpumask"

union argument {
	struct memcounters_list list;
	struct memcounters_snapshot_request snapshot;
	struct memcounters_reader reader;
	struct memcounters_seek seek;
	struct memcounters_period period;
	struct memcounters_event event;
	char bytes[1024];
};

/* A valid call. Where the ioctl can change state, the argument is one that does. */
struct good_call {
	unsigned long request;
	bool privileged;
	union argument argument;
};

static char answer[NR_SERIES * sizeof(struct memcounters_series)];

static const struct good_call *good_calls(int fd)
{
	const uint32_t generation = get_info(fd).generation;
	const uint64_t address = (uintptr_t)answer;
	const struct good_call calls[] = {
		{ MEMCOUNTERS_IOC_GET_INFO },
		{ MEMCOUNTERS_IOC_GET_RINGS, .argument.list = { generation, 0, 2, 8, address } },
		{ MEMCOUNTERS_IOC_GET_SERIES, .argument.list = { generation, 0, 99, 8, address } },
		{ MEMCOUNTERS_IOC_SNAPSHOT,
		  .argument.snapshot = { generation, 0, 0, address, sizeof(answer) } },
		{ MEMCOUNTERS_IOC_SET_READER,
		  .argument.reader = { MEMCOUNTERS_READER_PASSIVE, 1 } },
		{ MEMCOUNTERS_IOC_SEEK, .argument.seek = { MEMCOUNTERS_SEEK_END } },
		{ MEMCOUNTERS_IOC_SET_PERIOD, true, .argument.period = { 10 * MS } },
		{ MEMCOUNTERS_IOC_ADD_EVENT, true,
		  .argument.event = { "other=power/energy-ram/" } },
		{ MEMCOUNTERS_IOC_REMOVE_EVENT, true, .argument.event = { "spare" } },
		{ MEMCOUNTERS_IOC_SET_SERIES, true, .argument.event = { "default" } },
		{ MEMCOUNTERS_IOC_REQUEST_SERIES, true, .argument.event = { "ddr" } },
		{ MEMCOUNTERS_IOC_STOP, true },
		{ MEMCOUNTERS_IOC_START, true },
		{ 0 },
	};

	return memcpy(malloc(sizeof(calls)), calls, sizeof(calls));
}

/* Waits until @fd has a sample to read. Returns a time that is later than that sample's. */
static uint64_t wait_for_sample(int fd)
{
	if (poll(&(struct pollfd){ fd, POLLIN, 0 }, 1, 5000) != 1)
		fail("no sample came");
	return now_ns();
}

/* Reads what @fd has. The first record need not be the oldest: either ring can sweep first. */
static uint64_t oldest_unread_ns(int fd)
{
	const ssize_t size = read(fd, answer, sizeof(answer));
	const struct memcounters_record *record;
	uint64_t oldest_ns = UINT64_MAX;

	for (ssize_t at = 0; at < size; at += record->size) {
		record = (const void *)&answer[at];
		if (record->time_ns < oldest_ns)
			oldest_ns = record->time_ns;
	}
	return oldest_ns;
}

/* Fails if the device has changed, or @fd has skipped its sample from before @sampled_ns. */
static void check_unchanged(int fd, const struct memcounters_info *before, uint64_t sampled_ns)
{
	struct memcounters_info after = get_info(fd);

	after.now_ns = before->now_ns;
	if (memcmp(before, &after, sizeof(after)) != 0)
		fail("a refused call changed the device");
	if (oldest_unread_ns(fd) > sampled_ns)
		fail("a refused call moved the position");
}

/* Returns a page that is followed by an inaccessible guard page. */
static char *guarded_page(void)
{
	const size_t size = getpagesize();
	char *page =
		mmap(NULL, 2 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (page == MAP_FAILED || mprotect(page + size, size, PROT_NONE))
		fail("cannot map a page: %m");
	return page;
}

static bool is_zero(const void *bytes, size_t size)
{
	return !size ||
	       (!*(const char *)bytes && !memcmp(bytes, (const char *)bytes + 1, size - 1));
}

#define ENDS_IN_ZEROS(text) is_zero((text) + strlen(text), sizeof(text) - strlen(text))

MACHINE_FIXTURE(refusals)

TEST_F(refusals, every_call_checks_its_size_padding_and_address)
{
	const size_t page_size = getpagesize();
	char *page = guarded_page(), *end = page + page_size;
	const struct good_call *good, *calls;
	struct memcounters_info before;
	uint64_t sampled_ns;
	int fd;

	reload("events=" SPARE_EVENT);
	fd = open_device(O_RDWR);
	sampled_ns = wait_for_sample(fd);
	before = get_info(fd);
	calls = good_calls(fd);

	for (good = calls; good->request; good++) {
		const unsigned long request = good->request, size = _IOC_SIZE(request);
		/* A structure that has grown is still accepted at its first size. */
		const unsigned long least = request == MEMCOUNTERS_IOC_GET_INFO ?
						    offsetof(struct memcounters_info, now_ns) :
						    size;
		union argument argument = good->argument;

		EXPECT_EQ(ENOTTY, call(fd, request ^ 1UL << _IOC_DIRSHIFT, &argument));
		EXPECT_EQ(ENOTTY, call(fd, request ^ 1UL << _IOC_TYPESHIFT, &argument));
		EXPECT_EQ(EINVAL, call(fd, RESIZED(request, size ? least - 1 : 8), &argument));
		if (!size)
			continue;
		EXPECT_EQ(EINVAL, call(fd, RESIZED(request, 0), &argument));
		EXPECT_EQ(EFAULT, call(fd, request, NULL));
		EXPECT_EQ(EFAULT, call(fd, request, MAP_FAILED));
		EXPECT_EQ(EFAULT, call(fd, request, memcpy(end - size + 1, &argument, size - 1)));
		EXPECT_EQ(EFAULT, call(fd, RESIZED(request, size + 8),
				       memcpy(end - size, &argument, size)));

		argument.bytes[size + 7] = 1;
		if (_IOC_DIR(request) & _IOC_WRITE)
			EXPECT_EQ(E2BIG, call(fd, RESIZED(request, size + 8), &argument));
		memcpy(page, &argument, size);
		mprotect(page, page_size, PROT_READ);
		if (_IOC_DIR(request) & _IOC_READ)
			EXPECT_EQ(EFAULT, call(fd, request, page));
		mprotect(page, page_size, PROT_READ | PROT_WRITE);
	}
	check_unchanged(fd, &before, sampled_ns);

	/* The unmodified calls succeed, so the refusals above were for the right reason. */
	for (good = calls; good->request; good++)
		EXPECT_EQ(0, call(fd, good->request, memcpy(page, &good->argument, 1024)));
}

TEST_F(refusals, every_unknown_flag_is_refused)
{
	int fd = open_device(O_RDWR);
	const uint64_t sampled_ns = wait_for_sample(fd);
	const struct memcounters_info before = get_info(fd);
	const struct good_call *calls = good_calls(fd);
	static const struct {
		unsigned long request;
		size_t offset;
		uint32_t known;
	} words[] = {
		{ MEMCOUNTERS_IOC_GET_RINGS, offsetof(struct memcounters_list, flags) },
		{ MEMCOUNTERS_IOC_GET_SERIES, offsetof(struct memcounters_list, flags) },
		{ MEMCOUNTERS_IOC_SNAPSHOT, offsetof(struct memcounters_snapshot_request, flags),
		  1 },
		{ MEMCOUNTERS_IOC_SNAPSHOT,
		  offsetof(struct memcounters_snapshot_request, reserved) },
		{ MEMCOUNTERS_IOC_SET_READER, offsetof(struct memcounters_reader, flags), 1 },
		{ MEMCOUNTERS_IOC_ADD_EVENT, offsetof(struct memcounters_event, flags) },
		{ MEMCOUNTERS_IOC_REMOVE_EVENT, offsetof(struct memcounters_event, flags) },
		{ MEMCOUNTERS_IOC_SET_SERIES, offsetof(struct memcounters_event, flags) },
		{ MEMCOUNTERS_IOC_REQUEST_SERIES, offsetof(struct memcounters_event, flags) },
	};
	struct memcounters_event unterminated = { .flags = 0 };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		const struct good_call *good = calls;

		while (good->request != words[i].request)
			good++;
		for (uint32_t flag = words[i].known + 1; flag; flag <<= 1) {
			union argument argument = good->argument;

			memcpy(argument.bytes + words[i].offset, &flag, sizeof(flag));
			EXPECT_EQ(EINVAL, call(fd, good->request, &argument));
		}
	}
	memset(unterminated.text, 'x', sizeof(unterminated.text));
	EXPECT_EQ(EINVAL, call(fd, MEMCOUNTERS_IOC_ADD_EVENT, &unterminated));
	EXPECT_EQ(EINVAL, call(fd, MEMCOUNTERS_IOC_REMOVE_EVENT, &unterminated));
	check_unchanged(fd, &before, sampled_ns);
}

TEST_F(refusals, changes_need_a_writable_file_and_privilege)
{
	int reader = open_device(O_RDONLY), writer = open_device(O_RDWR);
	const uint64_t sampled_ns = wait_for_sample(reader);
	const struct memcounters_info before = get_info(reader);
	const struct good_call *good, *calls = good_calls(reader);
	union argument argument;

	for (good = calls; good->request; good++) {
		argument = good->argument;
		if (good->privileged)
			EXPECT_EQ(EBADF, call(reader, good->request, &argument));
	}
	ASSERT_EQ(0, setuid(NOBODY));
	for (good = calls; good->request; good++) {
		argument = good->argument;
		if (good->privileged)
			EXPECT_EQ(EPERM, call(writer, good->request, &argument));
	}
	EXPECT_EQ(-1, write(writer, "1", 1));
	EXPECT_EQ(EINVAL, errno);
	EXPECT_EQ(-1, lseek(reader, 0, SEEK_SET));
	EXPECT_EQ(ESPIPE, errno);
	check_unchanged(reader, &before, sampled_ns);

	for (good = calls; !good->privileged; good++) {
		argument = good->argument;
		EXPECT_EQ(0, call(reader, good->request, &argument));
	}
}

TEST_F(refusals, no_file_that_everyone_can_read_has_a_measurement)
{
	static const char everything[] =
		"find $(ls -d /dev/memc* /sys/*/memc* /sys/*/*/memc* /sys/*/*/*/memc*) "
		"! -type d ! -type l | xargs cat | md5sum";
	const char *first;

	open_device(O_RDONLY);
	ASSERT_EQ(0, setuid(NOBODY));
	first = run(everything).out;
	EXPECT_EQ(NULL, strstr(first, run("md5sum </dev/null").out));
	sleep_ns(100 * MS);
	EXPECT_STREQ(first, run(everything).out);
}

TEST_F(refusals, answers_leak_no_uninitialised_bytes)
{
	int fd = open_device(O_RDWR);
	const struct memcounters_info info = get_info(fd);
	const struct memcounters_ring_info ring = get_ring(fd, 0);
	const struct memcounters_series *series = (const void *)answer;
	const struct memcounters_reading *readings =
		(const void *)(answer + sizeof(struct memcounters_record));
	struct memcounters_list list = { info.generation, 0, NR_SERIES, sizeof(*series),
					 (uintptr_t)answer };
	struct memcounters_event event = { "x=nothing/event=1/" };
	const struct memcounters_ring_header *header;
	size_t used;

	EXPECT_TRUE(ENDS_IN_ZEROS(info.version) && ENDS_IN_ZEROS(info.platform) && !ring.reserved);
	memset(event.message, 0xff, sizeof(event.message));
	EXPECT_EQ(ENODEV, call(fd, MEMCOUNTERS_IOC_ADD_EVENT, &event));
	EXPECT_TRUE(ENDS_IN_ZEROS(event.message));

	memset(answer, 0xff, sizeof(answer));
	ASSERT_EQ(0, call(fd, MEMCOUNTERS_IOC_GET_SERIES, &list));
	for (size_t i = 0; i < NR_SERIES; i++)
		EXPECT_TRUE(!series[i].reserved && ENDS_IN_ZEROS(series[i].name) &&
			    ENDS_IN_ZEROS(series[i].source) && ENDS_IN_ZEROS(series[i].driver) &&
			    ENDS_IN_ZEROS(series[i].description));

	memset(answer, 0xff, sizeof(answer));
	ASSERT_EQ(RECORD_SIZE, read(fd, answer, RECORD_SIZE));
	for (size_t i = 0; i < SERIES_PER_SOCKET; i++)
		EXPECT_TRUE(!readings[i].reserved && !readings[i].divisor &&
			    !readings[i].divisor_amount);

	header = mmap(NULL, ring.mmap_size, PROT_READ, MAP_SHARED, fd, (off_t)ring.mmap_offset);
	ASSERT_NE(MAP_FAILED, header);
	EXPECT_TRUE(is_zero(header + 1, header->series_offset - sizeof(*header)));
	used = header->slots_offset + (size_t)header->slot_size * header->nr_slots / 2;
	EXPECT_TRUE(is_zero((const char *)header + used, ring.mmap_size - used));
}

TEST_F(refusals, retired_rings_are_limited_and_other_readers_carry_on)
{
	struct memcounters_snapshot *sample = memcounters_snapshot_new();
	struct memcounters *bystander = NULL, *control;
	struct memcounters_ring_info ring;
	void *mappings[MAX_RETIRED_RINGS + 1];
	uint64_t sequence = 0;
	int fd, count = 0;

	reload("cpus=0 series=energy.pkg");
	control = open_handle(MEMCOUNTERS_OPEN_CONTROL | MEMCOUNTERS_OPEN_NO_MMAP);
	fd = memcounters_fd(control);
	for (; count <= MAX_RETIRED_RINGS; count++) {
		/* The bystander maps the last ring that will be retired. */
		if (count == MAX_RETIRED_RINGS - 1) {
			bystander = open_handle(0);
			ASSERT_EQ(1, memcounters_next(bystander, sample, 1000, NULL));
			sequence = memcounters_snapshot_get(sample, 0)->sequence;
		}
		ring = get_ring(fd, 0);
		mappings[count] = mmap(NULL, 1, PROT_READ, MAP_SHARED, fd, (off_t)ring.mmap_offset);
		if (mappings[count] == MAP_FAILED)
			break;
		must(count % 2 ? memcounters_remove_event(control, "spare", NULL) :
				 memcounters_add_event(control, SPARE_EVENT, NULL),
		     NULL);
	}
	EXPECT_EQ(ENOBUFS, errno);
	ASSERT_EQ(MAX_RETIRED_RINGS, count);

	for (int i = 0; i < 20; i++) {
		ASSERT_EQ(1, memcounters_next(bystander, sample, 1000, NULL));
		EXPECT_EQ(++sequence, memcounters_snapshot_get(sample, 0)->sequence);
	}
	check_figures(measure(bystander, 200 * MS), 1);
	check_figures(measure(open_handle(0), 200 * MS), 1);

	munmap(mappings[0], 1);
	EXPECT_NE(MAP_FAILED, mmap(NULL, 1, PROT_READ, MAP_SHARED, fd, (off_t)ring.mmap_offset));
}

/* Returns the sampler's mean time for a sweep while @count files wait for every sample. */
static double sweep_cost(int count)
{
	int fd = open_device(O_RDONLY), epoll = epoll_create1(0);
	struct memcounters_seek end = { MEMCOUNTERS_SEEK_END };
	struct epoll_event event = { .events = EPOLLIN };
	struct memcounters_ring_info before, after;
	uint64_t busy_ns = 0, sweeps = 0;

	for (int i = 0; i < count; i++)
		must(epoll_ctl(epoll, EPOLL_CTL_ADD, open_device(O_RDONLY), &event), NULL);
	for (int round = 0; round < 3; round++) {
		/* Start just after a sample, so that every file waits for the next one. */
		sleep_ns(SECOND + 100 * MS - now_ns() % SECOND);
		for (int i = 1; i <= count; i++)
			must(-call(epoll + i, MEMCOUNTERS_IOC_SEEK, &end), NULL);
		before = get_ring(fd, 0);
		if (epoll_wait(epoll, &event, 1, 2000) != 1)
			fail("no sample woke a reader");
		sleep_ns(50 * MS);
		after = get_ring(fd, 0);
		busy_ns += after.busy_ns - before.busy_ns;
		sweeps += after.sweeps - before.sweeps;
	}
	for (int i = fd; i <= epoll + count; i++)
		close(i);
	return (double)busy_ns / (double)sweeps;
}

TEST_F(refusals, a_thousand_sleeping_readers_do_not_slow_the_sampler)
{
	const struct rlimit plenty = { 2048, 2048 };
	const char *workers_cpus = run("cat " WORKERS_CPUS).out;
	double one, many;

	ASSERT_EQ(0, setrlimit(RLIMIT_NOFILE, &plenty));
	/*
	 * The guest's CPUs share a clock, so what another does during a sweep counts as part of it.
	 * Hence there is one sampler, and the worker that wakes the readers waits for its CPU.
	 */
	reload("period=1s cpus=0");
	write_file(WORKERS_CPUS, "1");
	one = sweep_cost(1);
	many = sweep_cost(1000);
	write_file(WORKERS_CPUS, workers_cpus);
	TH_LOG("measured: a sweep takes %.0f instructions with one reader, %.0f with 1000", one,
	       many);
	EXPECT_LT(many, 1.5 * one);
}

TEST_F(refusals, a_policy_keeps_the_module_loaded)
{
	insmod("tier_policy", "");
	EXPECT_EQ(EWOULDBLOCK, try_rmmod("memcounters"));
	unload();
	check_nothing_is_left();
}

TEST_HARNESS_MAIN
