/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include <json.h>

enum format {
	FORMAT_TABLE,
	FORMAT_CSV,
	FORMAT_JSON,
};

struct output {
	FILE *file;
	const char *name;
	enum format format;
	bool header_written;
};

/* A key to print. A list of columns ends with an empty one. */
struct column {
	const char *key;
	/* A table shows only the columns that have a heading and some value. */
	const char *heading;
	bool numeric;
};

/* These exit with a message if they fail. */
struct output open_output(const char *path, enum format format);
void flush_output(const struct output *output);
void close_output(const struct output *output);
void write_report(struct output *output, json_object *report, json_object *rows,
		  const struct column *columns);

json_object *new_report(void);
json_object *add_rows(json_object *report, const char *key);
json_object *add_row(json_object *rows);
void put_text(json_object *object, const char *key, const char *text);
void put_count(json_object *object, const char *key, uint64_t count);
void put_flag(json_object *object, const char *key, bool flag);
void put_place(json_object *object, const char *key, int place);
void put_number(json_object *object, const char *key, double number, int decimals);

#endif /* CLI_OUTPUT_H */
