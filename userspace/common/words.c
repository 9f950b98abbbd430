// SPDX-License-Identifier: GPL-2.0
/* What people type: times, counts, choices and lists, in any case and spacing. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "words.h"

#define SPACES " \t\r\n"
#define DIGITS "0123456789"
#define MAX_DURATION_NS (24 * 3600 * 1e9)

static const struct {
	const char *name;
	double ns;
} time_units[] = {
	{ "", 1e9 },  { "ns", 1 },    { "us", 1e3 }, { "µs", 1e3 },   { "ms", 1e6 },
	{ "s", 1e9 }, { "sec", 1e9 }, { "m", 60e9 }, { "min", 60e9 }, { "h", 3600e9 },
};

static bool is_word(const char *text, const char *word)
{
	size_t length = strlen(word);

	text += strspn(text, SPACES);
	return !strncasecmp(text, word, length) && !text[length + strspn(text + length, SPACES)];
}

/* Parses seconds, or a number with a unit. Returns NULL, or what is wrong. */
const char *parse_duration(const char *text, uint64_t *ns)
{
	static const char *const not_a_time = "not a time, such as 2, 0.5 or 500ms";
	char number[64], *comma, *end;
	size_t length;
	double value;

	text += strspn(text, SPACES);
	length = strspn(text, DIGITS ".,eE+-");
	if (length >= sizeof(number))
		return not_a_time;
	memcpy(number, text, length);
	number[length] = '\0';

	comma = strchr(number, ',');
	if (comma && comma > number && number[0] != '0' && strspn(comma + 1, DIGITS) == 3)
		return "the comma could mark decimals or thousands; use a point, or no comma";
	if (comma)
		*comma = '.';
	value = strtod(number, &end);
	if (end == number || *end)
		return not_a_time;

	for (size_t i = 0; i < ARRAY_SIZE(time_units); i++) {
		if (!is_word(text + length, time_units[i].name))
			continue;
		value = value * time_units[i].ns + 0.5;
		if (value < 1 || value > MAX_DURATION_NS + 1)
			return "must be more than zero, and at most 24 hours";
		*ns = (uint64_t)value;
		return NULL;
	}
	return "unknown unit; use ns, us, ms, s, min or h";
}

bool parse_count(const char *text, uint64_t *count)
{
	char *end;

	text += strspn(text, SPACES);
	if (!strspn(text, DIGITS))
		return false;
	errno = 0;
	*count = strtoull(text, &end, 10);
	return !errno && *count && is_word(end, "");
}

/* Returns the index of the choice, or -1. */
int parse_choice(const char *text, const char *const *choices, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (is_word(text, choices[i]))
			return (int)i;
	}
	return -1;
}

/* Steps through a list whose words lie between commas or spaces. */
bool next_word(const char **list, struct word *word)
{
	word->start = *list + strspn(*list, "," SPACES);
	word->length = strcspn(word->start, "," SPACES);
	*list = word->start + word->length;
	return word->length > 0;
}

/* A word selects the series of that name, or all whose names go on with a dot. */
bool word_selects(struct word word, const char *name)
{
	return !strncasecmp(name, word.start, word.length) &&
	       (!name[word.length] || name[word.length] == '.');
}

bool is_selected(const char *selection, const char *name)
{
	struct word word;

	while (selection && next_word(&selection, &word)) {
		if (word_selects(word, name))
			return true;
	}
	return !selection;
}
