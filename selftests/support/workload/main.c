// SPDX-License-Identifier: GPL-2.0
/*
 * A program to measure. Its arguments are steps, taken in order:
 *
 *	rate=GB/S   say=TEXT   sleep=MS   touch=PAGES   spin=TURNS   thread=PAGES
 *	light=TURNS   heavy=TURNS   library=TURNS   starve=MS   fork
 *	rust=TURNS   rust_v0=TURNS   cxx=TURNS   until=MS
 *
 * After a fork the child takes the steps, and the parent only waits. A thread
 * touches its pages once /tmp/go exists. From starve= on, it runs on the first
 * sampler's CPU and ahead of it; the step itself spins.
 *
 * These steps cause traffic that belongs to the thread, after to=SOCKET has chosen the memory.
 * for=MS sets how long each lasts, and step=MS how often the board gets its bytes.
 *
 *	stream=GB/S   aside=GB/S   relay=GB/S   own_light   own_heavy
 *
 * aside= streams in a new thread, and relay= in threads that each start the next and end.
 * The last two spin, at 1 and 9 GB/s. idle=COUNT starts threads that do nothing.
 */

#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "workload.h"

#define LIGHT_TRAFFIC 5
#define HEAVY_TRAFFIC 45
#define TURNS_BETWEEN_PAUSES 10000

static void rate(const char *value)
{
	set_traffic(strtod(value, NULL));
}

static void say(const char *value)
{
	puts(value);
	fflush(stdout);
}

static void sleep_ms(const char *value)
{
	usleep(1000 * strtoul(value, NULL, 10));
}

static void touch(const char *value)
{
	const size_t page = getpagesize(), size = page * strtoul(value, NULL, 10);
	char *memory = mmap(NULL, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(memory, size, MADV_NOHUGEPAGE);
	for (size_t offset = 0; offset < size; offset += page)
		memory[offset] = 1;
}

/*
 * When QEMU counts instructions, a CPU gives way to the next only at a HLT or a PAUSE. Without
 * one, a sampler that lost its turn during a sweep is charged for all of the spinning.
 */
static void spin(const char *value)
{
	for (int64_t left = strtoll(value, NULL, 10); left > 0; left -= TURNS_BETWEEN_PAUSES) {
		SPIN(TURNS_BETWEEN_PAUSES);
		__builtin_ia32_pause();
	}
}

/*
 * Spins until this process has had @value milliseconds of CPU time. A task's clock also runs
 * during other CPUs' turns, so a fixed number of instructions would take a varying time.
 */
static void spin_until(const char *value)
{
	const clock_t end = strtol(value, NULL, 10) * (CLOCKS_PER_SEC / 1000);

	while (clock() < end)
		spin("1");
}

static void starve(const char *value)
{
	const uint64_t end_ns = clock_ns() + strtoull(value, NULL, 10) * 1000000;
	cpu_set_t first;

	CPU_ZERO(&first);
	CPU_SET(0, &first);
	if (sched_setaffinity(0, sizeof(first), &first) ||
	    sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 50 }))
		err(EXIT_FAILURE, "cannot get ahead of the sampler");
	while (clock_ns() < end_ns)
		spin("50000");
}

static void *touch_later(void *value)
{
	while (access("/tmp/go", F_OK))
		usleep(10000);
	touch(value);
	return NULL;
}

static void thread(const char *value)
{
	pthread_t id;

	pthread_create(&id, NULL, touch_later, (void *)value);
	pthread_join(id, NULL);
}

static void light(const char *value)
{
	const uint64_t turns = strtoull(value, NULL, 10);

	set_traffic(LIGHT_TRAFFIC);
	SPIN(turns);
}

static void heavy(const char *value)
{
	const uint64_t turns = strtoull(value, NULL, 10);

	set_traffic(HEAVY_TRAFFIC);
	SPIN(turns);
}

/* As rustc names mycrate::sum::heavy, in its older scheme. */
static void rust(const char *value) __asm__("_ZN7mycrate3sum5heavy17h0123456789abcdefE");
static void rust(const char *value)
{
	const uint64_t turns = strtoull(value, NULL, 10);

	SPIN(turns);
}

/* And mycrate::foo, in its newer one. */
static void rust_v0(const char *value) __asm__("_RNvCs1234_7mycrate3foo");
static void rust_v0(const char *value)
{
	const uint64_t turns = strtoull(value, NULL, 10);

	SPIN(turns);
}

static void cxx(const char *value) __asm__("_ZN4grid5solveEi");
static void cxx(const char *value)
{
	const uint64_t turns = strtoull(value, NULL, 10);

	SPIN(turns);
}

static void library(const char *value)
{
	set_traffic(HEAVY_TRAFFIC);
	heavy_in_library(strtoull(value, NULL, 10));
}

static inline __attribute__((always_inline)) void spin_with_traffic(double rate)
{
	struct stream stream = { rate, clock_ns() };
	const uint64_t end_ns = stream.done_ns + length_ns;

	while (stream.done_ns < end_ns) {
		SPIN(10ULL * TURNS_BETWEEN_PAUSES);
		__builtin_ia32_pause();
		catch_up(&stream, end_ns);
	}
}

static void own_light(const char *value __attribute__((unused)))
{
	spin_with_traffic(1);
}

static void own_heavy(const char *value __attribute__((unused)))
{
	spin_with_traffic(9);
}

static void continue_in_child(const char *value __attribute__((unused)))
{
	if (fork())
		exit(wait(NULL) < 0);
}

static const struct {
	const char *name;
	void (*take)(const char *value);
} steps[] = {
	{ "rate=", rate },
	{ "say=", say },
	{ "sleep=", sleep_ms },
	{ "touch=", touch },
	{ "spin=", spin },
	{ "until=", spin_until },
	{ "thread=", thread },
	{ "light=", light },
	{ "heavy=", heavy },
	{ "library=", library },
	{ "rust=", rust },
	{ "rust_v0=", rust_v0 },
	{ "cxx=", cxx },
	{ "fork", continue_in_child },
	{ "starve=", starve },
	{ "to=", use_memory_of },
	{ "for=", set_length },
	{ "step=", set_step },
	{ "stream=", stream_here },
	{ "aside=", stream_aside },
	{ "relay=", stream_in_relay },
	{ "own_light", own_light },
	{ "own_heavy", own_heavy },
	{ "idle=", start_idle_threads },
	{ NULL, NULL },
};

int main(int argc, char **argv)
{
	for (argv++; --argc; argv++) {
		size_t i = 0;

		while (steps[i].name && strncmp(*argv, steps[i].name, strlen(steps[i].name)) != 0)
			i++;
		if (!steps[i].name)
			errx(EXIT_FAILURE, "unknown step %s", *argv);
		steps[i].take(*argv + strlen(steps[i].name));
	}
	return EXIT_SUCCESS;
}
