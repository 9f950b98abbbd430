/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MC_ARITH_H
#define MC_ARITH_H

#include <linux/types.h>

/* A scale is the worth of one count, with this many binary places. */
#define MC_SCALE_SHIFT	32
#define MC_SCALE(n)	((u64)(n) << MC_SCALE_SHIFT)
/* A smaller scale would be rounded by more than 0.02 %. */
#define MC_MIN_SCALE	4096

u64 mc_scale_apply(u64 count, u64 scale, u32 *remainder);
u64 mc_mul_div(u64 value, u64 mul, u64 div);

#endif /* MC_ARITH_H */
