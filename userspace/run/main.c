// SPDX-License-Identifier: GPL-2.0
/* memcounters-run: what a command costs in memory traffic and energy, phase by phase. */

#include <stdlib.h>

#include "alloc.h"
#include "child.h"
#include "measure.h"
#include "problems.h"
#include "program.h"
#include "render.h"
#include "repeat.h"

static void plot(const char *path, const struct timeline *timeline, json_object *report)
{
	struct output output = open_output(path, FORMAT_TABLE);

	write_plot(output.file, timeline, report);
	close_output(&output);
}

int main(int argc, char **argv)
{
	static struct run_options options;
	struct timeline timeline = { 0 };
	struct memcounters *device;
	json_object **reports = NULL;
	int signals, status = 0;
	bool signalled = false;
	struct output output;
	size_t count = 0;

	parse_run_options(argc, argv, &options);
	device = open_device(0);
	check_selection(device, options.selection);
	/* Core events are still worth counting, as in a virtual machine. */
	if (complain_if_nothing_measured(device, options.selection) && !options.events.count)
		exit(EXIT_FAILURE);

	signals = become_parent();
	do {
		json_object *report = measure_run(device, &options, signals, &timeline, &signalled);

		*APPEND(reports, count) = report;
		status = json_object_get_int(json_object_object_get(report, "exit_status"));
	} while (count < options.nr_runs && !status && !signalled);
	memcounters_close(device);

	/* First, while the last report is still that of one run. */
	if (options.plot_path)
		plot(options.plot_path, &timeline, reports[count - 1]);
	merge_runs(reports, count);
	output = open_report(options.output_path, options.format);
	render_run(&output, reports[count - 1]);
	close_output(&output);

	while (count)
		json_object_put(reports[--count]);
	free(reports);
	free(timeline.tracks);
	exit_as(status);
}
