// SPDX-License-Identifier: GPL-2.0
/*
 * What can be counted, and how each platform counts it. The drivers accept any
 * event code and count something else without complaint, so a raw code must
 * name the platforms whose event lists have it.
 */

#include <linux/ctype.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/processor.h>
#include <linux/string.h>

#include "arith.h"
#include "catalog.h"

#define TRAFFIC(name, text, flags) \
	{ name, text, MEMCOUNTERS_KIND_SUM, MEMCOUNTERS_UNIT_BYTES, flags }
#define ENERGY(name, text, flags) \
	{ name, text, MEMCOUNTERS_KIND_SUM, MEMCOUNTERS_UNIT_MICROJOULES, flags }
#define LATENCY(name, text, flags) \
	{ name, text, MEMCOUNTERS_KIND_RATIO, MEMCOUNTERS_UNIT_NANOSECONDS, flags }

const struct mc_quantity mc_quantities[MC_NR_QUANTITIES] = {
	[MEMCOUNTERS_DDR_READ] =
	TRAFFIC("ddr.read", "Data read from DRAM", MC_QUANTITY_EXPECTED | MC_QUANTITY_LOCAL_NODE),
	[MEMCOUNTERS_DDR_WRITE] =
	TRAFFIC("ddr.write", "Data written to DRAM", MC_QUANTITY_EXPECTED | MC_QUANTITY_LOCAL_NODE),
	[MEMCOUNTERS_PMM_READ] =
	TRAFFIC("pmm.read", "Data read from persistent memory", 0),
	[MEMCOUNTERS_PMM_WRITE] =
	TRAFFIC("pmm.write", "Data written to persistent memory", 0),
	[MEMCOUNTERS_ENERGY_PKG] =
	ENERGY("energy.pkg", "Energy of the processor package", MC_QUANTITY_EXPECTED),
	[MEMCOUNTERS_ENERGY_CORES] =
	ENERGY("energy.cores", "Energy of the cores, part of energy.pkg", 0),
	[MEMCOUNTERS_ENERGY_RAM] =
	ENERGY("energy.ram", "Energy of the memory", 0),
	[MEMCOUNTERS_ENERGY_GPU] =
	ENERGY("energy.gpu", "Energy of the graphics, part of energy.pkg", 0),
	[MEMCOUNTERS_ENERGY_PSYS] =
	ENERGY("energy.psys", "Energy of the platform, packages included", MC_QUANTITY_PLATFORM),
	[MEMCOUNTERS_DDR_LATENCY] =
	LATENCY("ddr.latency", "Time that a DRAM read spends in the controller's read queue",
		MC_QUANTITY_OPT_IN | MC_QUANTITY_LOCAL_NODE),
	[MEMCOUNTERS_PMM_LATENCY] =
	LATENCY("pmm.latency", "Time that a PMM read spends in the controller's read queue",
		MC_QUANTITY_OPT_IN),
};

#define SKYLAKE_SP	BIT(0)
#define CASCADE_LAKE	BIT(1)

static const struct mc_platform platforms[] = {
	{ "Skylake-SP",   SKYLAKE_SP,   { MC_VENDOR_INTEL, 6, 0x55, 0 },  4 },
	{ "Cascade Lake", CASCADE_LAKE, { MC_VENDOR_INTEL, 6, 0x55, 5 },  9 },
	{ "Cooper Lake",  CASCADE_LAKE, { MC_VENDOR_INTEL, 6, 0x55, 10 }, 15 },
};

static const struct mc_family imc = { "uncore_imc", "intel_uncore", .per_channel = true };
static const struct mc_family rapl = { "power", "rapl" };

#define LINE_BYTES	64
/*
 * 200 GB/s is several times any channel's peak, and below the 2^32 counts by
 * which a torn read of the register's halves errs, even over a whole second.
 */
#define MAX_LINES	(200ULL * 1000 * 1000 * 1000 / LINE_BYTES)
/* 20 kW, in the 2^-32 J that perf counts. */
#define MAX_ENERGY	(20000ULL << 32)

/* Ten times any memory clock, and a queue that is always full at that clock. */
#define MAX_CYCLES	(20ULL * 1000 * 1000 * 1000)
#define MAX_OCCUPANCY	(256 * MAX_CYCLES)

#define LINES(quantity, platforms, family, terms) \
	{ quantity, platforms, family, MC_SCALE(LINE_BYTES), { { terms, MAX_LINES } } }
/* Event 0xff is the fixed counter, which leaves the four others free. */
#define QUEUE(quantity, platforms, occupancy, inserts)			\
	{ quantity, platforms, &imc, MC_SCALE(1), {			\
		[MC_OCCUPANCY] = { occupancy, MAX_OCCUPANCY },		\
		[MC_INSERTS] = { inserts, MAX_LINES },			\
		[MC_CLOCK] = { "event=0xff", MAX_CYCLES } } }
#define RAPL(quantity, alias, must_advance) \
	{ quantity, 0, &rapl, 0, { { alias, MAX_ENERGY, must_advance } } }

/* Of the rows that suit a machine, the first whose events exist is used. */
static const struct mc_recipe recipes[] = {
	LINES(MEMCOUNTERS_DDR_READ,  SKYLAKE_SP | CASCADE_LAKE, &imc, "event=0x04,umask=0x03"),
	LINES(MEMCOUNTERS_DDR_WRITE, SKYLAKE_SP | CASCADE_LAKE, &imc, "event=0x04,umask=0x0c"),
	LINES(MEMCOUNTERS_PMM_READ,  CASCADE_LAKE, &imc, "event=0xe3"),
	LINES(MEMCOUNTERS_PMM_WRITE, CASCADE_LAKE, &imc, "event=0xe7"),
	QUEUE(MEMCOUNTERS_DDR_LATENCY, SKYLAKE_SP | CASCADE_LAKE, "event=0x80", "event=0x10"),
	QUEUE(MEMCOUNTERS_PMM_LATENCY, CASCADE_LAKE, "event=0xe0,umask=0x01", "event=0xe3"),

	/* Cores and graphics can be powered off, and then truly use nothing. */
	RAPL(MEMCOUNTERS_ENERGY_PKG,   "energy-pkg",   true),
	RAPL(MEMCOUNTERS_ENERGY_CORES, "energy-cores", false),
	RAPL(MEMCOUNTERS_ENERGY_RAM,   "energy-ram",   true),
	RAPL(MEMCOUNTERS_ENERGY_GPU,   "energy-gpu",   false),
	RAPL(MEMCOUNTERS_ENERGY_PSYS,  "energy-psys",  true),
};

/* Returns NULL for a CPU that the catalog does not know. */
const struct mc_platform *mc_catalog_platform(const struct mc_cpu_model *cpu)
{
	const struct mc_platform *platform;

	for (platform = platforms; platform < platforms + ARRAY_SIZE(platforms); platform++) {
		if (cpu->vendor == platform->first.vendor &&
		    cpu->family == platform->first.family &&
		    cpu->model == platform->first.model &&
		    cpu->stepping >= platform->first.stepping &&
		    cpu->stepping <= platform->last_stepping)
			return platform;
	}
	return NULL;
}

const struct mc_platform *mc_catalog_this_platform(void)
{
	struct mc_cpu_model cpu = { MC_VENDOR_OTHER };

#ifdef CONFIG_X86
	if (boot_cpu_data.x86_vendor == X86_VENDOR_INTEL)
		cpu.vendor = MC_VENDOR_INTEL;
	cpu.family = boot_cpu_data.x86;
	cpu.model = boot_cpu_data.x86_model;
	cpu.stepping = boot_cpu_data.x86_stepping;
#endif
	return mc_catalog_platform(&cpu);
}

/**
 * mc_catalog_next() - step through the ways to count a quantity, best first
 * @platform: the platform, or NULL for an unknown one
 * @quantity: the quantity
 * @previous: the last result, or NULL to start
 *
 * Return: the next recipe, or NULL.
 */
const struct mc_recipe *mc_catalog_next(const struct mc_platform *platform,
					enum memcounters_quantity quantity,
					const struct mc_recipe *previous)
{
	const struct mc_recipe *recipe = previous ? previous + 1 : recipes;
	unsigned int bit = platform ? platform->bit : 0;

	for (; recipe < recipes + ARRAY_SIZE(recipes); recipe++) {
		if (recipe->quantity == quantity &&
		    (!recipe->platforms || recipe->platforms & bit))
			return recipe;
	}
	return NULL;
}

/**
 * mc_catalog_box() - tell whether a PMU belongs to a family
 * @family: the family
 * @pmu_name: the PMU's name
 *
 * A prefix is not enough: uncore_imc_free_running_0 sees the same traffic as
 * uncore_imc_0, and would count it twice.
 *
 * Return: its number in the family, 0 if it has none, or -ENOENT.
 */
int mc_catalog_box(const struct mc_family *family, const char *pmu_name)
{
	size_t length = str_has_prefix(pmu_name, family->name);
	const char *rest = pmu_name + length;
	u16 box;

	if (!length)
		return -ENOENT;
	if (!*rest)
		return 0;
	if (family->per_channel && rest[0] == '_' && isdigit(rest[1]) &&
	    !kstrtou16(rest + 1, 10, &box))
		return box;
	return -ENOENT;
}

static bool select_word(const char *word, struct mc_selection *selection)
{
	bool everything = !strcasecmp(word, "default");
	size_t length = strlen(word);
	bool known = false;
	const char *name;
	unsigned int id;

	for (id = 0; id < MC_NR_QUANTITIES; id++) {
		name = mc_quantities[id].name;
		if (!strcasecmp(name, word))
			selection->named |= BIT(id);
		else if (mc_quantities[id].flags & MC_QUANTITY_OPT_IN)
			continue;
		else if (!everything && (strncasecmp(name, word, length) || name[length] != '.'))
			continue;
		selection->wanted |= BIT(id);
		known = true;
	}
	return known;
}

/**
 * mc_catalog_select() - parse a list of series
 * @list: names such as "ddr.read", groups such as "energy", and "default",
 *	between commas or spaces; it is overwritten
 * @selection: the result
 * @unknown: on failure, the word at fault; empty if there was no word
 *
 * Return: 0 or -EINVAL.
 */
int mc_catalog_select(char *list, struct mc_selection *selection, const char **unknown)
{
	char *word;

	*selection = (struct mc_selection){};
	while ((word = strsep(&list, ", \t\n"))) {
		*unknown = word;
		if (*word && !select_word(word, selection))
			return -EINVAL;
	}
	return selection->wanted ? 0 : -EINVAL;
}
