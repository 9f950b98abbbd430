// SPDX-License-Identifier: LGPL-2.1-or-later
/* Errors, as a code and a message. */

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "internal.h"

int mcl_fail(struct memcounters_error *error, int code, const char *format, ...)
{
	va_list args;

	if (error) {
		error->code = code;
		va_start(args, format);
		vsnprintf(error->message, sizeof(error->message), format, args);
		va_end(args);
	}
	errno = code;
	return -code;
}

int mcl_fail_errno(struct memcounters_error *error, const char *action)
{
	int code = errno;

	return mcl_fail(error, code, "cannot %s: %s", action, strerror(code));
}

int mcl_fail_memory(struct memcounters_error *error)
{
	return mcl_fail(error, ENOMEM, "out of memory");
}
