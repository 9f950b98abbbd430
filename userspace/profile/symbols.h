/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PROFILE_SYMBOLS_H
#define PROFILE_SYMBOLS_H

#include <stdint.h>

/* What a function or a stack has been given. */
struct share {
	double bytes;
	double microjoules;
	uint64_t samples;
};

/* Functions and files last until the program ends. */
struct function {
	const char *name;
	const char *file;
	struct share self;
};

struct file;

struct file *file_called(const char *path);
struct function *function_at(struct file *file, uint64_t offset);
struct function *function_called(const char *name, const char *file);
struct function **all_functions(size_t *count);

#endif /* PROFILE_SYMBOLS_H */
