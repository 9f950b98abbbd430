/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MC_TEST_SUITES_H
#define MC_TEST_SUITES_H

#include <kunit/test.h>

extern struct kunit_suite mc_arith_suite;
extern struct kunit_suite mc_cadence_suite;
extern struct kunit_suite mc_catalog_suite;
extern struct kunit_suite mc_counter_suite;
extern struct kunit_suite mc_estimate_suite;
extern struct kunit_suite mc_parse_suite;
extern struct kunit_suite mc_ring_suite;
extern struct kunit_suite mc_series_suite;

#define MS	((u64)NSEC_PER_MSEC)
#define SECOND	((u64)NSEC_PER_SEC)

#endif /* MC_TEST_SUITES_H */
