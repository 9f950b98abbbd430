/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The interface of Ambix's perf_counters.c, served by memcounters. Figures are
 * summed over the counted sockets. The four calls that change state may sleep,
 * and may be repeated; the others never sleep, and are for process context.
 */
#ifndef PERF_COUNTERS_H
#define PERF_COUNTERS_H

#include <linux/types.h>

/**
 * struct counter_t - what an event counts
 * @event: its code on Cascade Lake, for display only
 * @mult: bytes in one event
 * @fact: bytes in one @unit
 * @name: its name
 * @unit: the name of the unit
 */
struct counter_t {
	u64 event;
	u32 mult;
	u32 fact;
	char *name;
	char *unit;
};

/* The number of events: 4 once initialised, else 0. */
extern size_t EVENTs_size;

/**
 * perf_counters_init() - get ready to measure
 *
 * Return: 0, -ENOMEM, or -ENODEV unless memcounters has all four series.
 */
int perf_counters_init(void);

/**
 * perf_counters_cleanup() - disable, and undo perf_counters_init()
 */
void perf_counters_cleanup(void);

/**
 * perf_counters_enable() - hold the samplers' full rate, and measure from now
 */
void perf_counters_enable(void);

/**
 * perf_counters_disable() - release that hold; other readers are not affected
 */
void perf_counters_disable(void);

/*
 * Each returns MiB/s since it was last called, or since the enable. These have
 * no way to give a status, so they log a warning for a partial figure, and for an
 * unavailable or stale one, which they return as 0.
 */
unsigned long long perf_counters_ddr_reads(void);
unsigned long long perf_counters_ddr_writes(void);
unsigned long long perf_counters_pmm_reads(void);
unsigned long long perf_counters_pmm_writes(void);

/**
 * perf_counters_read_change() - count an event since this was last called for it
 * @idx: the event, below %EVENTs_size
 * @value: set to the number of events
 * @elapsed: set to the jiffies that they took
 *
 * This does not disturb the four getters.
 *
 * Return: whether anything was measured.
 */
bool perf_counters_read_change(size_t idx, u64 *value, u64 *elapsed);

/**
 * perf_counters_info() - describe an event
 * @idx: the event
 *
 * Return: its description, or NULL if there is no such event.
 */
struct counter_t *perf_counters_info(size_t idx);

/**
 * jiffies_to_sec() - convert jiffies to the nearest whole second
 * @jf: the jiffies
 *
 * Return: the seconds, but at least 1, since callers divide by them.
 */
u64 jiffies_to_sec(const u64 jf);

#endif /* PERF_COUNTERS_H */
