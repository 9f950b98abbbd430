// SPDX-License-Identifier: GPL-2.0

#include <signal.h>
#include <stdarg.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "fixture.h"

/* Runs a command that must succeed, and returns its output. */
const char *shell(const char *format, ...)
{
	struct outcome outcome;
	char command[1024];
	va_list args;

	va_start(args, format);
	vsnprintf(command, sizeof(command), format, args);
	va_end(args);
	outcome = run(command);
	if (outcome.status)
		fail("%s: status %d: %s", command, outcome.status, outcome.err);
	return outcome.out;
}

bool is_amd(void)
{
	return !strncmp(board_text("name"), "zen", 3);
}

/* Undoes whatever an earlier test did, even one that failed halfway. */
void tear_down_resctrl(void)
{
	run("killall -9 memcounters-who memcounters-run memcounters-exporter workload;"
	    "for i in $(seq 100); do pgrep workload || break; sleep 0.05; done;"
	    "find " CGROUPS " -mindepth 1 -depth -type d -exec rmdir {} +");
	umount2(RESCTRL, MNT_DETACH);
	umount2(CGROUPS, MNT_DETACH);
}

/*
 * With no PMM traffic, the module releases PMM's counters soon after the load. With PREEMPT_RT
 * that takes long enough to delay a reading, and who then rightly calls its total scaled. An open
 * file makes it happen within this wait: an idle module takes seconds to gather the samples.
 */
void load_and_settle(const char *parameters)
{
	int fd;

	reload(parameters);
	fd = open_device(O_RDONLY);
	sleep_ns(SECOND);
	close(fd);
}

void set_up_resctrl(void)
{
	char *events = board_text("events"), *line, file[64];

	tear_down_resctrl();
	reset_machine();
	while ((line = strsep(&events, "\n"))) {
		line[strcspn(line, " ")] = '\0';
		for (int socket = 0; socket < NR_SOCKETS; socket++) {
			snprintf(file, sizeof(file), "socket%d/%s", socket, line);
			board_set(file, 0);
		}
	}
	board_set("socket0/ddr.read", DEVICE_RATE / 3);
	board_set("socket1/ddr.write", DEVICE_RATE * 2 / 3);
	load_and_settle("");
	if (mount("resctrl", RESCTRL, "resctrl", 0, NULL) ||
	    mount("none", CGROUPS, "cgroup2", 0, NULL))
		fail("cannot mount resctrl and the cgroups: %m");
}

/* Starts the workload in a cgroup, which it makes if need be. It uses its socket's own memory. */
pid_t start_job(const char *cgroup, int cpu, const char *steps)
{
	const pid_t pid = (pid_t)strtol(shell("mkdir -p '" CGROUPS "%s';"
					      "echo 0 >'" CGROUPS "%s/cgroup.procs';"
					      "taskset -c %d workload to=%d %s & echo $!",
					      cgroup, cgroup, cpu, cpu / 2, steps),
					NULL, 10);

	sleep_ns(20 * MS);
	return pid;
}

int count_monitors(void)
{
	return count_lines(run("ls -d " RESCTRL "/mon_groups/* " RESCTRL "/*/mon_groups/*").out);
}

struct watcher start_who(const char *arguments)
{
	struct watcher who;
	char command[512];
	int ends[2];

	snprintf(command, sizeof(command), "exec memcounters who -f json -i 500ms %s 2>/tmp/errors",
		 arguments);
	if (pipe2(ends, O_CLOEXEC))
		fail("cannot make a pipe: %m");
	who.pid = fork();
	if (!who.pid) {
		prctl(PR_SET_PDEATHSIG, SIGTERM);
		dup2(ends[1], STDOUT_FILENO);
		execl("/bin/sh", "sh", "-c", command, NULL);
		_exit(127);
	}
	close(ends[1]);
	who.output = fdopen(ends[0], "r");
	return who;
}

/* What the test does next falls into the start of the following interval. */
json_object *next_report(const struct watcher *who)
{
	json_object *report;
	char *line = NULL;
	size_t size = 0;

	if (getline(&line, &size, who->output) <= 0)
		fail("memcounters who has ended: %s", run("cat /tmp/errors").out);
	report = parse_line(line, 0);
	free(line);
	return report;
}

/* Returns the status as a shell would. With a @signal_number of 0, this only waits. */
int stop_who(const struct watcher *who, int signal_number)
{
	int status;

	kill(who->pid, signal_number);
	waitpid(who->pid, &status, 0);
	fclose(who->output);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

json_object *last_report(const char *arguments)
{
	const char *text = shell("memcounters who -f json -i 500ms -c 1 %s", arguments);

	return parse_line(text, count_lines(text) - 1);
}

/* @who is a row's cgroup, name or kind. A row that is on no socket matches any. */
json_object *try_row(json_object *report, const char *who, int socket)
{
	for (size_t i = 0; i < count_rows(report, "groups"); i++) {
		json_object *row = row_of(report, "groups", i);

		if ((!strcmp(text_in(row, "cgroup"), who) || !strcmp(text_in(row, "name"), who) ||
		     !strcmp(text_in(row, "kind"), who)) &&
		    (!member(row, "socket") || number_in(row, "socket") == socket))
			return row;
	}
	return NULL;
}

json_object *row_for(json_object *report, const char *who, int socket)
{
	json_object *row = try_row(report, who, socket);

	if (!row)
		fail("no row for %s on socket %d: %.3000s", who, socket,
		     json_object_to_json_string(report));
	return row;
}

/* Returns the status, followed by the reason if there is one. */
const char *state_in(json_object *row)
{
	static char text[64];

	if (!json_object_object_get(row, "reason"))
		return text_in(row, "status");
	snprintf(text, sizeof(text), "%s %s", text_in(row, "status"), text_in(row, "reason"));
	return text;
}

const char *state_of(json_object *report, const char *who, int socket)
{
	return state_in(row_for(report, who, socket));
}

/* Fails unless the row is OK. */
double rate_of(json_object *report, const char *who, int socket)
{
	if (strcmp(state_of(report, who, socket), "ok") != 0)
		fail("%s is %s: %.3000s", who, state_of(report, who, socket),
		     json_object_to_json_string(report));
	return number_in(row_for(report, who, socket), "rate");
}
