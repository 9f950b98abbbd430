/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RUN_EVENTS_H
#define RUN_EVENTS_H

#include <stddef.h>
#include <stdint.h>

#define MAX_EVENTS 64

/* A core event, as perf_event_open() names it. */
struct event {
	char name[48];
	uint32_t type;
	uint64_t config;
};

struct events {
	struct event all[MAX_EVENTS];
	size_t count;
};

void add_events(struct events *events, const char *list);
_Noreturn void list_events(void);

#endif /* RUN_EVENTS_H */
