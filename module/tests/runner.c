// SPDX-License-Identifier: GPL-2.0
/* Runs the suites. A kernel built without KUnit does not look for them itself. */

#include <linux/module.h>

#include "suites.h"

static char *only;
module_param(only, charp, 0);
MODULE_PARM_DESC(only, "Run only the suite of this name");

static struct kunit_suite *suites[] = {
	&mc_arith_suite, &mc_cadence_suite, &mc_catalog_suite, &mc_counter_suite,
	&mc_estimate_suite, &mc_parse_suite, &mc_ring_suite, &mc_series_suite,
};

static unsigned int nr_chosen;

static int __init runner_init(void)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(suites); i++) {
		if (!only || !strcmp(only, suites[i]->name))
			suites[nr_chosen++] = suites[i];
	}
	/* KUnit leaves the plan to its executor, which is not in use. */
	pr_info("KTAP version 1\n");
	pr_info("1..%u\n", nr_chosen);
	return __kunit_test_suites_init(suites, nr_chosen);
}

static void __exit runner_exit(void)
{
	__kunit_test_suites_exit(suites, nr_chosen);
}

module_init(runner_init);
module_exit(runner_exit);

MODULE_DESCRIPTION("KUnit suites for memcounters");
MODULE_LICENSE("GPL");
