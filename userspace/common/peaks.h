/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CLI_PEAKS_H
#define CLI_PEAKS_H

#include <memcounters.h>

/* What single samples showed during one interval; starts as zeros. */
struct peaks {
	void *rates;
	void *losses;
	/* The most samples that any ring lost. */
	uint64_t lost;
};

void peaks_add_rate(struct peaks *peaks, const struct memcounters_figure *figure);
void peaks_add_loss(struct peaks *peaks, uint32_t ring, uint64_t lost);
double peaks_get(const struct peaks *peaks, const struct memcounters_figure *figure);
void peaks_clear(struct peaks *peaks);

#endif /* CLI_PEAKS_H */
