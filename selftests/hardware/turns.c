// SPDX-License-Identifier: GPL-2.0
/*
 * When QEMU counts instructions, a CPU gives way to the next only at a HLT or a
 * PAUSE. Linux 6.1 waits for a starting CPU in a loop that has neither, and so
 * would wait for ever. While a CPU starts, a timer supplies the PAUSE.
 */

#include <linux/cpuhotplug.h>
#include <linux/hrtimer.h>
#include <linux/version.h>

#include "board.h"

#define TURN_NS (200 * NSEC_PER_USEC)

static struct hrtimer timer;

static enum hrtimer_restart give_way(struct hrtimer *unused)
{
	hrtimer_forward_now(&timer, TURN_NS);
	cpu_relax();
	return HRTIMER_RESTART;
}

static int cpu_starting(unsigned int cpu)
{
	hrtimer_start(&timer, TURN_NS, HRTIMER_MODE_REL_PINNED_HARD);
	return 0;
}

static int cpu_started(unsigned int cpu)
{
	hrtimer_cancel(&timer);
	return 0;
}

int __init turns_init(void)
{
	int state;

#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 13, 0)
	hrtimer_setup(&timer, give_way, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
#else
	hrtimer_init(&timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	timer.function = give_way;
#endif
	state = cpuhp_setup_state_nocalls(CPUHP_BP_PREPARE_DYN, "board:start", cpu_starting, NULL);
	if (state >= 0)
		state = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "board:online",
						  cpu_started, NULL);
	return min(state, 0);
}
