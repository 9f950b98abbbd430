/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RUN_RELAY_H
#define RUN_RELAY_H

#include <limits.h>
#include <poll.h>
#include <regex.h>
#include <stdbool.h>
#include <stddef.h>

#define NR_STREAMS 2
/* Enough to empty the largest pipe, so that all which the command itself wrote is passed on. */
#define MAX_FINAL_STEPS 1024

/* One of the command's outputs, on its way to ours. */
struct relay {
	/* Either is -1 when not in use. */
	int from;
	int to;
	/* As much of the unfinished line as is searched. */
	char line[4096];
	size_t length;
	/* What has been read and not yet passed on. A pipe with any room takes this much. */
	char bytes[PIPE_BUF];
	size_t nr_pending;
	/* Our reader has held the output up, and a marker was in what had to wait. */
	bool backlog, delayed_marker;
};

typedef void (*marker_handler_t)(const char *marker, size_t length, bool late, void *context);

void open_relays(struct relay relays[NR_STREAMS], int ends[NR_STREAMS], bool wanted);
struct pollfd relay_event(const struct relay *relay);
bool run_relay(struct relay *relay, const regex_t *pattern, marker_handler_t handle, void *context);
void resize_relays(const struct relay relays[NR_STREAMS]);
void end_relay(struct relay *relay, const regex_t *pattern, int signals, bool *signalled);

#endif /* RUN_RELAY_H */
