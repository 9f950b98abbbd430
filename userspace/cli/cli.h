/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CLI_H
#define CLI_H

#include <memcounters.h>

#include "options.h"

#define PHRASE_SIZE 160

/* The commands: each returns the exit status. */
int watch_command(const struct options *options);
int list_command(const struct options *options);
int status_command(const struct options *options);
int ctl_command(const struct options *options);

/* problems.c */
bool complain_if_nothing_measured(const struct memcounters *device, const char *selection);
bool is_first_with_problem(const struct memcounters *device, size_t index);
enum memcounters_reason reason_of(const struct memcounters_series *series);
void put_status(json_object *row, enum format format, const struct memcounters_series *series,
		enum memcounters_status status, enum memcounters_reason reason);

#endif /* CLI_H */
