/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MC_CATALOG_H
#define MC_CATALOG_H

#include <linux/bits.h>
#include <linux/types.h>

#include <memcounters/figure.h>

#define MC_NR_QUANTITIES (MEMCOUNTERS_PMM_LATENCY + 1)

/* Every machine has it, so it is listed as unavailable when it is not found. */
#define MC_QUANTITY_EXPECTED	BIT(0)
/* Every die reports the same platform-wide figure. */
#define MC_QUANTITY_PLATFORM	BIT(1)
/* It measures the memory in the NUMA node of the die's own CPUs. */
#define MC_QUANTITY_LOCAL_NODE	BIT(2)
/* It competes for counters, so only its full name selects it. */
#define MC_QUANTITY_OPT_IN	BIT(3)

/* What a series measures, whatever the platform and the place. */
struct mc_quantity {
	const char *name;
	const char *description;
	enum memcounters_kind kind;
	enum memcounters_unit unit;
	unsigned int flags;
};

/**
 * struct mc_family - PMUs of one kind
 * @name: their name, up to any "_N"
 * @driver: the module that registers them
 * @per_channel: whether each is one memory channel, rather than a whole die
 */
struct mc_family {
	const char *name;
	const char *driver;
	bool per_channel;
};

/**
 * struct mc_event - an event of a recipe
 * @text: perf's terms or an alias
 * @max_per_second: more counts than this mean that the register misbehaved
 * @must_advance: standing still means that it is not implemented
 */
struct mc_event {
	const char *text;
	u64 max_per_second;
	bool must_advance;
};

#define MC_MAX_EVENTS 4

/* The events of a latency, in order. */
enum { MC_OCCUPANCY, MC_INSERTS, MC_CLOCK };

/**
 * struct mc_recipe - how some platforms count a quantity
 * @quantity: the quantity
 * @platforms: a mask of &mc_platform.bit, or 0 for any machine
 * @family: the PMUs to count on
 * @scale: the worth of a count, or 0 to ask the PMU about the first alias
 * @events: the events to add up on each PMU, or those of a latency
 */
struct mc_recipe {
	enum memcounters_quantity quantity;
	unsigned int platforms;
	const struct mc_family *family;
	u64 scale;
	struct mc_event events[MC_MAX_EVENTS];
};

enum mc_vendor {
	MC_VENDOR_OTHER,
	MC_VENDOR_INTEL,
};

struct mc_cpu_model {
	enum mc_vendor vendor;
	u8 family;
	u8 model;
	u8 stepping;
};

/* The steppings from that of @first to @last_stepping of one CPU model. */
struct mc_platform {
	const char *name;
	unsigned int bit;
	struct mc_cpu_model first;
	u8 last_stepping;
};

/* Masks of quantities: those to count, and those asked for by their full name. */
struct mc_selection {
	unsigned long wanted;
	unsigned long named;
};

extern const struct mc_quantity mc_quantities[MC_NR_QUANTITIES];

const struct mc_platform *mc_catalog_platform(const struct mc_cpu_model *cpu);
const struct mc_platform *mc_catalog_this_platform(void);
const struct mc_recipe *mc_catalog_next(const struct mc_platform *platform,
					enum memcounters_quantity quantity,
					const struct mc_recipe *previous);
int mc_catalog_box(const struct mc_family *family, const char *pmu_name);
int mc_catalog_select(char *list, struct mc_selection *selection, const char **unknown);

#endif /* MC_CATALOG_H */
