// SPDX-License-Identifier: LGPL-2.1-or-later
/* Prints each socket's DRAM read bandwidth over one second. */

#include <err.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <memcounters.h>

int main(void)
{
	struct memcounters_snapshot *before = memcounters_snapshot_new();
	struct memcounters_snapshot *after = memcounters_snapshot_new();
	struct memcounters_snapshot *second = memcounters_snapshot_new();
	struct memcounters_snapshot *sockets = memcounters_snapshot_new();
	const struct memcounters_figure *figure;
	struct memcounters_error error;
	struct memcounters *device;
	char why[128];

	if (!before || !after || !second || !sockets)
		errx(1, "out of memory");

	device = memcounters_open(NULL, 0, &error);
	if (!device || memcounters_snapshot_take(device, before, 0, 0, &error))
		errx(1, "%s", error.message);
	sleep(1);
	if (memcounters_snapshot_take(device, after, 0, 0, &error) ||
	    memcounters_snapshot_diff(second, before, after, &error) ||
	    memcounters_snapshot_group(sockets, second, MEMCOUNTERS_BY_SOCKET, &error))
		errx(1, "%s", error.message);

	for (size_t i = 0; (figure = memcounters_snapshot_get(sockets, i)); i++) {
		if (strcmp(figure->series->name, "ddr.read") != 0)
			continue;
		printf("socket %d: ", figure->socket);
		if (figure->status == MEMCOUNTERS_STATUS_UNAVAILABLE)
			puts(memcounters_explain(figure->series, figure->reason, why, sizeof(why)));
		else
			printf("%.2f GB/s, %s\n", figure->rate / 1e9,
			       memcounters_status_name(figure->status));
	}

	memcounters_snapshot_free(before);
	memcounters_snapshot_free(after);
	memcounters_snapshot_free(second);
	memcounters_snapshot_free(sockets);
	memcounters_close(device);
	return 0;
}
