/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <memcounters.h>

#include "output.h"
#include "words.h"

#define EXIT_USAGE 2

struct options {
	uint64_t interval_ns;
	/* 0 for no limit. */
	uint64_t count;
	/* NULL for all series. */
	const char *selection;
	enum memcounters_grouping grouping;
	enum format format;
	const char *output_path;
	/* What follows the options. */
	char **words;
	int nr_words;
};

void parse_options(int argc, char **argv, const char *command, const char *allowed,
		   struct options *options);
uint64_t duration_or_exit(const char *what, const char *text);
_Noreturn void show_help(void);
_Noreturn void usage_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif /* CLI_OPTIONS_H */
