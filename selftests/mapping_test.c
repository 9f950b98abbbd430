// SPDX-License-Identifier: GPL-2.0
/* mmap(), used as the header describes and with no library. */

#include <poll.h>
#include <sys/mman.h>

#include "support/harness.h"

static void *try_map(int fd, size_t size, int protection, uint64_t offset)
{
	return mmap(NULL, size, protection, MAP_SHARED, fd, (off_t)offset);
}

static const volatile struct memcounters_ring_header *map_ring(int fd, unsigned int index)
{
	struct memcounters_ring_info ring = get_ring(fd, index);
	void *mapping = try_map(fd, ring.mmap_size, PROT_READ, ring.mmap_offset);

	if (mapping == MAP_FAILED)
		fail("cannot map ring %u: %m", index);
	return mapping;
}

static const struct memcounters_slot *slot_of(const volatile struct memcounters_ring_header *header,
					      uint32_t sequence)
{
	return (const void *)((const char *)header + header->slots_offset +
			      (size_t)(sequence % header->nr_slots) * header->slot_size);
}

MACHINE_FIXTURE(mapping)

TEST_F(mapping, a_ring_describes_itself_and_holds_the_totals)
{
	int fd = open_device(O_RDONLY);
	const volatile struct memcounters_ring_header *header = map_ring(fd, 1);
	const struct memcounters_series *series =
		(const void *)((const char *)header + header->series_offset);
	const struct memcounters_slot *from, *to;
	uint32_t head;

	EXPECT_EQ(MEMCOUNTERS_ABI_VERSION, header->abi_version);
	EXPECT_EQ(MEMCOUNTERS_RING_RUNNING, header->flags);
	EXPECT_EQ(get_ring(fd, 1).id, header->id);
	EXPECT_EQ(get_info(fd).generation, header->device_generation);
	ASSERT_EQ(SERIES_PER_SOCKET, header->nr_series);
	ASSERT_EQ(sizeof(*series), header->series_size);

	sleep_ns(200 * MS);
	head = header->head;
	from = slot_of(header, head - 25);
	to = slot_of(header, head);
	EXPECT_EQ(2 * head, to->guard);
	EXPECT_EQ(head, to->sequence);
	EXPECT_GT(to->sweep_ns, 0);
	for (int i = 0; i < SERIES_PER_SOCKET; i++)
		EXPECT_WITHIN_PERCENT(true_rate(series[i].name, 1, series[i].channel),
				      (double)(to->values[i].total - from->values[i].total) *
					      SECOND / (double)(to->time_ns - from->time_ns));
}

TEST_F(mapping, cannot_be_written_or_overrun)
{
	int fd = open_device(O_RDWR);
	struct memcounters_ring_info ring = get_ring(fd, 0);
	void *mapping = (void *)map_ring(fd, 0);

	EXPECT_EQ(MAP_FAILED,
		  try_map(fd, ring.mmap_size, PROT_READ | PROT_WRITE, ring.mmap_offset));
	EXPECT_EQ(EPERM, errno);
	EXPECT_EQ(MAP_FAILED, try_map(fd, ring.mmap_size + 1, PROT_READ, ring.mmap_offset));
	EXPECT_EQ(EINVAL, errno);
	EXPECT_EQ(MAP_FAILED, try_map(fd, ring.mmap_size, PROT_READ, 0));
	EXPECT_EQ(ESTALE, errno);
	EXPECT_EQ(-1, mprotect(mapping, ring.mmap_size, PROT_READ | PROT_WRITE));
	EXPECT_EQ(MAP_FAILED, mremap(mapping, ring.mmap_size, 2 * ring.mmap_size, MREMAP_MAYMOVE));
}

TEST_F(mapping, outlives_its_descriptor_and_keeps_the_module)
{
	int fd = open_device(O_RDONLY);
	const size_t size = get_ring(fd, 0).mmap_size, page = getpagesize();
	const volatile struct memcounters_ring_header *header = map_ring(fd, 0);
	uint32_t head = header->head;

	close(fd);
	/* This splits the mapping in two. */
	ASSERT_EQ(0, munmap((char *)header + page, page));
	sleep_ns(10 * jiffy_ns());
	EXPECT_NEAR(10, header->head - head, 1);
	EXPECT_EQ(EWOULDBLOCK, try_rmmod("memcounters"));
	ASSERT_EQ(0, munmap((void *)header, size));
	EXPECT_EQ(0, try_rmmod("memcounters"));
}

TEST_F(mapping, new_series_retire_the_ring_and_keep_its_history)
{
	const volatile struct memcounters_ring_header *old, *new;
	struct memcounters_ring_info ring;
	struct pollfd news;
	uint32_t head;
	int fd;

	unload();
	rmmod("rapl");
	reload("");
	fd = open_device(O_RDONLY);
	ring = get_ring(fd, 0);
	old = map_ring(fd, 0);
	news = (struct pollfd){ fd, POLLPRI, 0 };
	EXPECT_EQ(0, poll(&news, 1, 20));

	insmod("rapl", "");
	ASSERT_EQ(1, poll(&news, 1, 1000));
	sleep_ns(100 * MS);
	EXPECT_TRUE(old->flags & MEMCOUNTERS_RING_RETIRED);
	EXPECT_EQ(MAP_FAILED, try_map(fd, ring.mmap_size, PROT_READ, ring.mmap_offset));
	EXPECT_EQ(ESTALE, errno);

	new = map_ring(fd, 0);
	EXPECT_EQ(0, poll(&news, 1, 0));
	head = old->head;
	EXPECT_EQ(old->id, new->id);
	EXPECT_EQ(old->nr_series + 2, new->nr_series);
	EXPECT_GT(new->head, head);
	EXPECT_EQ(slot_of(old, head)->values[0].total, slot_of(new, head)->values[0].total);
	EXPECT_EQ(0, slot_of(new, new->head)->values[0].missing_ns);
}

TEST_HARNESS_MAIN
