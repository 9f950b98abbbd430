/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RUN_RELAY_H
#define RUN_RELAY_H

#include <regex.h>
#include <stdbool.h>
#include <stddef.h>

#define NR_STREAMS 2

/* One of the command's outputs, on its way to ours. */
struct relay {
	/* Either is -1 when not in use. */
	int from;
	int to;
	/* As much of the unfinished line as is searched. */
	char line[4096];
	size_t length;
};

typedef void (*marker_handler_t)(const char *marker, size_t length, bool late, void *context);

void open_relays(struct relay relays[NR_STREAMS], int ends[NR_STREAMS], bool wanted);
bool run_relay(struct relay *relay, const regex_t *pattern, marker_handler_t handle, void *context);
void resize_relays(const struct relay relays[NR_STREAMS]);
void end_relay(struct relay *relay);

#endif /* RUN_RELAY_H */
