/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MC_VET_H
#define MC_VET_H

#include "added.h"

int mc_vet(struct mc_added *added, const char *text, bool pmu_may_come_later,
	   struct mc_complaint *complaint);

#endif /* MC_VET_H */
