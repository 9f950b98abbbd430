// SPDX-License-Identifier: GPL-2.0
/* Every command builds a report as a JSON object, which output.c then renders. */

#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "output.h"

static json_object *made(json_object *object)
{
	if (!object)
		errx(EXIT_FAILURE, "out of memory");
	return object;
}

static void put(json_object *object, const char *key, json_object *value)
{
	if (json_object_object_add(object, key, value))
		errx(EXIT_FAILURE, "out of memory");
}

json_object *new_report(void)
{
	return made(json_object_new_object());
}

json_object *add_rows(json_object *report, const char *key)
{
	json_object *rows = made(json_object_new_array());

	put(report, key, rows);
	return rows;
}

json_object *add_row(json_object *rows)
{
	json_object *row = new_report();

	return made(json_object_array_add(rows, row) ? NULL : row);
}

/* NULL is null. */
void put_text(json_object *object, const char *key, const char *text)
{
	put(object, key, text ? made(json_object_new_string(text)) : NULL);
}

void put_count(json_object *object, const char *key, uint64_t count)
{
	put(object, key, made(json_object_new_uint64(count)));
}

void put_flag(json_object *object, const char *key, bool flag)
{
	put(object, key, made(json_object_new_boolean(flag)));
}

/* Nowhere is null. */
void put_place(json_object *object, const char *key, int place)
{
	put(object, key, place < 0 ? NULL : made(json_object_new_int(place)));
}

/* NaN is null. Other numbers never have an exponent, or needless zeros. */
void put_number(json_object *object, const char *key, double number, int decimals)
{
	char text[64];
	size_t length;

	if (!isfinite(number)) {
		put(object, key, NULL);
		return;
	}
	snprintf(text, sizeof(text), "%.*f", decimals, number);
	length = strlen(text);
	while (decimals && text[length - 1] == '0' && text[length - 2] != '.')
		text[--length] = '\0';
	put(object, key, made(json_object_new_double_s(number, text)));
}
