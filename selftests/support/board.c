// SPDX-License-Identifier: GPL-2.0
/* The simulated board's controls, and checks of figures against its rates. */

#include <inttypes.h>

#include "support.h"

int nr_channels = NR_CHANNELS;

static const char *board_path(const char *file)
{
	static char path[128];

	snprintf(path, sizeof(path), "/sys/kernel/debug/board/%s", file);
	return path;
}

uint64_t board_get(const char *file)
{
	int fd = open(board_path(file), O_RDONLY);
	char text[32] = "";

	if (fd < 0 || read(fd, text, sizeof(text) - 1) <= 0)
		fail("cannot read the board's %s: %m", file);
	close(fd);
	return strtoull(text, NULL, 10);
}

void board_set(const char *file, uint64_t value)
{
	char text[32];

	snprintf(text, sizeof(text), "%" PRIu64, value);
	write_file(board_path(file), text);
}

static double socket_rate(const char *name, int socket)
{
	char file[64];

	snprintf(file, sizeof(file), "socket%d/%s", socket, name);
	return (double)board_get(file);
}

/* In the module's units. A place of MEMCOUNTERS_NOWHERE means all of them. */
double true_rate(const char *name, int socket, int channel)
{
	double rate = socket_rate(name, socket < 0 ? 0 : socket);

	if (strstr(name, ".latency"))
		return rate;
	if (socket < 0 && strcmp(name, "energy.psys") != 0)
		rate += socket_rate(name, 1);
	/* Channel N has N + 5 shares. */
	return channel < 0 ? rate : rate * (channel + 5) * 2 / (nr_channels * (nr_channels + 9));
}

double error_of(const struct memcounters_figure *figure)
{
	return fabs(figure->rate /
			    true_rate(figure->series->name, figure->socket, figure->channel) -
		    1);
}

/* Fails unless the figure has the status and is right to 1 %. Returns its error. */
double check_figure(const struct memcounters_figure *figure, enum memcounters_status status)
{
	double error = error_of(figure), tolerance = 0.01 * slack();

	/* Energy moves once a millisecond, so it can be one step further off. */
	if (figure->series->unit == MEMCOUNTERS_UNIT_MICROJOULES)
		tolerance += MS / (double)figure->span_ns;
	if (figure->status != status || !(error <= tolerance))
		fail("%s on socket %d, channel %d: %.6g over %" PRIu64 " ns is %.3f %% off; %s, %s",
		     figure->series->name, figure->socket, figure->channel, figure->rate,
		     figure->span_ns, 100 * error, memcounters_status_name(figure->status),
		     memcounters_reason_name(figure->reason));
	return error;
}

/* Fails unless there are @count figures, all OK and right. Returns the worst error. */
double check_figures(const struct memcounters_snapshot *snapshot, size_t count)
{
	const struct memcounters_figure *figure;
	double worst = 0;
	size_t seen = 0;

	for_each_figure(figure, snapshot) {
		worst = fmax(worst, check_figure(figure, MEMCOUNTERS_STATUS_OK));
		seen++;
	}
	if (seen != count)
		fail("there are %zu figures, not %zu", seen, count);
	return worst;
}

/*
 * Fails if, in the samples not yet read, a total falls, a rate spikes, or one dips
 * unmarked. The board's rates must not have changed meanwhile.
 */
void check_stream(struct memcounters *handle, double tolerance)
{
	struct memcounters_snapshot *sample = memcounters_snapshot_new();
	struct {
		double truth;
		uint64_t total;
	} seen[512] = { 0 }, *known;
	const struct memcounters_figure *figure;
	const uint64_t end_ns = now_ns();
	unsigned int sockets = 0;

	while (memcounters_next(handle, sample, 0, NULL) == 1 &&
	       memcounters_snapshot_get(sample, 0)->time_ns <= end_ns) {
		for_each_figure(figure, sample) {
			double share, margin = fmin(tolerance * slack(), fmax(tolerance, 0.5));

			known = &seen[figure->series->id % 512];
			if (!known->truth)
				known->truth = true_rate(figure->series->name, figure->socket,
							 figure->channel);
			if (figure->series->unit == MEMCOUNTERS_UNIT_MICROJOULES)
				margin += MS / (double)figure->span_ns;
			share = figure->rate / known->truth;
			if (figure->value.total < known->total || share > 1 + margin ||
			    (share < 1 - margin && figure->status == MEMCOUNTERS_STATUS_OK))
				fail("sample %" PRIu64 " has %.3f of the true %s on %d, channel %d",
				     figure->sequence, share, figure->series->name, figure->socket,
				     figure->channel);
			known->total = figure->value.total;
			sockets |= 1U << figure->socket;
		}
	}
	if (sockets != 3)
		fail("a socket has no samples");
}
