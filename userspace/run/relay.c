// SPDX-License-Identifier: GPL-2.0
/* Passes the command's output on unchanged, and looks for markers in its lines. */

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "relay.h"

/* A terminal gets a terminal, so that the command keeps its colours and flushes its lines. */
static int open_relay(struct relay *relay, int to)
{
	struct termios settings;
	struct winsize size;
	int ends[2];

	if (!tcgetattr(to, &settings) && !ioctl(to, TIOCGWINSZ, &size)) {
		/* The real terminal will do this. */
		settings.c_oflag &= ~OPOST;
		if (openpty(&ends[0], &ends[1], NULL, &settings, &size))
			err(EXIT_FAILURE,
			    "cannot make a terminal for the command; try --no-phases");
	} else if (pipe(ends)) {
		err(EXIT_FAILURE, "cannot make a pipe");
	}
	fcntl(ends[0], F_SETFD, FD_CLOEXEC);
	fcntl(ends[1], F_SETFD, FD_CLOEXEC);
	fcntl(ends[0], F_SETFL, O_NONBLOCK);
	relay->from = ends[0];
	relay->to = to;
	return ends[1];
}

/* Sets @ends to what the command writes to, or to -1 if its outputs are left alone. */
void open_relays(struct relay relays[NR_STREAMS], int ends[NR_STREAMS], bool wanted)
{
	struct stat out, error;

	for (int i = 0; i < NR_STREAMS; i++) {
		relays[i] = (struct relay){ .from = -1, .to = -1 };
		ends[i] = -1;
	}
	if (!wanted || fstat(STDOUT_FILENO, &out) || fstat(STDERR_FILENO, &error))
		return;
	ends[0] = open_relay(&relays[0], STDOUT_FILENO);
	/* One relay for both keeps their order. */
	if (out.st_dev == error.st_dev && out.st_ino == error.st_ino)
		ends[1] = fcntl(ends[0], F_DUPFD_CLOEXEC, 0);
	else
		ends[1] = open_relay(&relays[1], STDERR_FILENO);
}

void resize_relays(const struct relay relays[NR_STREAMS])
{
	struct winsize size;

	for (int i = 0; i < NR_STREAMS; i++) {
		if (relays[i].from >= 0 && !ioctl(relays[i].to, TIOCGWINSZ, &size))
			ioctl(relays[i].from, TIOCSWINSZ, &size);
	}
}

static bool write_all(int fd, const char *bytes, size_t size)
{
	while (size) {
		ssize_t written = write(fd, bytes, size);

		if (written >= 0) {
			bytes += written;
			size -= written;
		} else if (errno != EAGAIN || poll(&(struct pollfd){ fd, POLLOUT, 0 }, 1, -1) < 0) {
			return false;
		}
	}
	return true;
}

/* The marker is the pattern's first group, if it has one. */
static bool search_line(struct relay *relay, const regex_t *pattern, bool late,
			marker_handler_t handle, void *context)
{
	regmatch_t matches[2];
	const regmatch_t *match;

	relay->line[relay->length] = '\0';
	relay->length = 0;
	if (regexec(pattern, relay->line, 2, matches, 0))
		return false;
	match = &matches[matches[1].rm_so >= 0];
	handle(relay->line + match->rm_so, match->rm_eo - match->rm_so, late, context);
	return true;
}

/* Passes on some of what is waiting. Returns false if nothing was. @pattern may be NULL. */
bool run_relay(struct relay *relay, const regex_t *pattern, marker_handler_t handle, void *context)
{
	char bytes[65536];
	ssize_t size = relay->from < 0 ? 0 : read(relay->from, bytes, sizeof(bytes));
	bool found = false;

	if (relay->from < 0 || (size < 0 && errno == EAGAIN))
		return false;
	/* Markers come first, since writing can block. */
	for (ssize_t i = 0; pattern && i < size; i++) {
		if (bytes[i] == '\n' || bytes[i] == '\r')
			found |= search_line(relay, pattern, found, handle, context);
		else if (relay->length < sizeof(relay->line) - 1)
			relay->line[relay->length++] = bytes[i] ? bytes[i] : ' ';
	}
	if (size > 0 && write_all(relay->to, bytes, size))
		return true;

	if (size > 0 && errno != EPIPE)
		warn("cannot pass on the command's output");
	/* The command then finds its own output broken, as it would have without us. */
	close(relay->from);
	relay->from = -1;
	return false;
}

/* What the command has left running can go on writing, through a process of its own. */
void end_relay(struct relay *relay)
{
	sigset_t none;

	if (relay->from < 0)
		return;
	if (fork()) {
		close(relay->from);
		return;
	}
	/* It must hold neither the device nor the counters, nor the other output. */
	dup2(relay->from, STDIN_FILENO);
	dup2(relay->to, STDOUT_FILENO);
	closefrom(STDERR_FILENO);
	*relay = (struct relay){ .from = STDIN_FILENO, .to = STDOUT_FILENO };
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	while (relay->from >= 0 && poll(&(struct pollfd){ relay->from, POLLIN, 0 }, 1, -1) > 0)
		run_relay(relay, NULL, NULL, NULL);
	_exit(EXIT_SUCCESS);
}
