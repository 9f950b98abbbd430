// SPDX-License-Identifier: GPL-2.0
/* The device, for a program that ends at the first error. */

#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

void check(int result, const struct memcounters_error *error)
{
	if (result < 0)
		errx(EXIT_FAILURE, "%s", error->message);
}

struct memcounters *open_device(unsigned int flags)
{
	struct memcounters_error error;
	struct memcounters *device = memcounters_open(NULL, flags, &error);

	if (!device)
		errx(EXIT_FAILURE, "%s", error.message);
	return device;
}

struct memcounters_snapshot *new_snapshot(void)
{
	struct memcounters_snapshot *snapshot = memcounters_snapshot_new();

	if (!snapshot)
		errx(EXIT_FAILURE, "out of memory");
	return snapshot;
}

/* Refuses a word that selects nothing, which is likely to be a slip. */
void check_selection(const struct memcounters *device, const char *selection)
{
	const struct memcounters_series *series;
	struct word word;
	size_t i;

	if (!selection)
		return;
	if (!next_word(&selection, &word))
		usage_error("--series needs a name, such as ddr.read");
	do {
		for (i = 0; (series = memcounters_get_series(device, i)); i++) {
			if (word_selects(word, series->name))
				break;
		}
		if (!series)
			errx(EXIT_FAILURE,
			     "no series '%.*s' is counted here; 'memcounters list' shows those that are",
			     (int)word.length, word.start);
	} while (next_word(&selection, &word));
}

/* Whether a series is not OK, and the first of its name to be so for its reason. */
bool is_first_with_problem(const struct memcounters *device, size_t index)
{
	const struct memcounters_series *series = memcounters_get_series(device, index);

	for (size_t i = 0; i < index; i++) {
		const struct memcounters_series *earlier = memcounters_get_series(device, i);

		if (earlier->status && reason_of(earlier) == reason_of(series) &&
		    !strcmp(earlier->name, series->name))
			return false;
	}
	return series->status != MEMCOUNTERS_STATUS_OK;
}

/* A register that misbehaved, or a ring's very first sample, passes by itself. */
static bool can_measure(const struct memcounters_series *series)
{
	return series->status != MEMCOUNTERS_STATUS_UNAVAILABLE ||
	       reason_of(series) == MEMCOUNTERS_REASON_REJECTED ||
	       reason_of(series) == MEMCOUNTERS_REASON_NO_SAMPLE;
}

/* Returns true, after saying why on stderr, if no selected series has figures. */
bool complain_if_nothing_measured(const struct memcounters *device, const char *selection)
{
	const struct memcounters_series *series;
	char why[PHRASE_SIZE];
	size_t i;

	for (i = 0; (series = memcounters_get_series(device, i)); i++) {
		if (is_selected(selection, series->name) && can_measure(series))
			return false;
	}

	warnx("nothing can be measured%s",
	      i ? ":" : "; check the module's cpus= and series= parameters");
	for (i = 0; (series = memcounters_get_series(device, i)); i++) {
		if (is_selected(selection, series->name) && is_first_with_problem(device, i))
			fprintf(stderr, "  %s: %s\n", series->name,
				memcounters_explain(series, reason_of(series), why, sizeof(why)));
	}
	return true;
}

/* The reason for a listed series' present status. */
enum memcounters_reason reason_of(const struct memcounters_series *series)
{
	if (series->status == MEMCOUNTERS_STATUS_OK)
		return MEMCOUNTERS_REASON_NONE;
	if (series->status == MEMCOUNTERS_STATUS_ESTIMATED)
		return MEMCOUNTERS_REASON_SHARED;
	return series->reason ? series->reason : MEMCOUNTERS_REASON_NO_SAMPLE;
}

/* Puts the status and its reason; a table has the reason in plain words. */
void put_status(json_object *row, enum format format, const struct memcounters_series *series,
		enum memcounters_status status, enum memcounters_reason reason)
{
	char why[PHRASE_SIZE];

	put_text(row, "status", memcounters_status_name(status));
	if (status == MEMCOUNTERS_STATUS_OK)
		return;
	put_text(row, "reason",
		 format == FORMAT_TABLE ? memcounters_explain(series, reason, why, sizeof(why)) :
					  memcounters_reason_name(reason));
}
