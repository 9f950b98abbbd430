// SPDX-License-Identifier: GPL-2.0
/* Figures for people: decimal prefixes, so that 1 GB/s is 10^9 bytes a second. */

#include <stdio.h>

#include "units.h"
#include "words.h"

static const struct unit units[] = {
	[MEMCOUNTERS_UNIT_COUNTS] = { "counts", 1, "/s", "", true },
	[MEMCOUNTERS_UNIT_BYTES] = { "bytes", 1, "B/s", "B", true },
	[MEMCOUNTERS_UNIT_MICROJOULES] = { "joules", 1e6, "W", "J", false },
	[MEMCOUNTERS_UNIT_NANOSECONDS] = { "nanoseconds", 1, "ns/s", "ns", true },
};

const struct unit *unit_of(const struct memcounters_series *series)
{
	static const struct unit unknown = { "unknown", 1, "?/s", "?", true };

	return series->unit < ARRAY_SIZE(units) ? &units[series->unit] : &unknown;
}

/* Takes a rate as the library gives it. */
const char *format_rate(const struct memcounters_series *series, double rate, char *text,
			size_t size)
{
	static const char *const prefixes[] = { "", "k", "M", "G", "T", "P", "E" };
	const struct unit *unit = unit_of(series);
	bool ratio = series->kind == MEMCOUNTERS_KIND_RATIO;
	size_t prefix = 0;

	rate /= unit->divisor;
	/* Move up before two decimals would round to 1000.00. */
	while (!ratio && rate >= 999.995 && prefix + 1 < ARRAY_SIZE(prefixes)) {
		rate /= 1000;
		prefix++;
	}
	snprintf(text, size, "%.2f %s%s", rate, prefixes[prefix],
		 ratio ? unit->ratio_symbol : unit->rate_symbol);
	return text;
}

const char *format_duration(double ns, char *text, size_t size)
{
	static const char *const symbols[] = { "ns", "us", "ms", "s" };
	size_t symbol = 0;

	while (ns >= 999.95 && symbol + 1 < ARRAY_SIZE(symbols)) {
		ns /= 1000;
		symbol++;
	}
	snprintf(text, size, ns < 10000 ? "%.4g %s" : "%.0f %s", ns, symbols[symbol]);
	return text;
}
