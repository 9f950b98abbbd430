// SPDX-License-Identifier: GPL-2.0
/* Shell commands, and their output. */

#include <sys/mman.h>
#include <sys/wait.h>

#include "support.h"

static char *contents(int fd)
{
	off_t size = lseek(fd, 0, SEEK_END);
	char *text = calloc(1, size + 1);

	if (!text || pread(fd, text, size, 0) != size)
		fail("cannot read a command's output: %m");
	close(fd);
	return text;
}

struct outcome run(const char *command)
{
	int out = memfd_create("out", MFD_CLOEXEC), err = memfd_create("err", MFD_CLOEXEC), status;
	pid_t child = fork();

	if (!child) {
		dup2(out, STDOUT_FILENO);
		dup2(err, STDERR_FILENO);
		execl("/bin/sh", "sh", "-c", command, NULL);
		_exit(127);
	}
	if (out < 0 || err < 0 || child < 0 || waitpid(child, &status, 0) < 0)
		fail("cannot run %s: %m", command);
	status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	return (struct outcome){ status, contents(out), contents(err) };
}

int count_lines(const char *text)
{
	int count = 0;

	for (; *text; text++)
		count += *text == '\n';
	return count;
}

/* Parses one line, counted from 0, as strict JSON. */
json_object *parse_line(const char *text, int line)
{
	json_tokener *tokener = json_tokener_new();
	json_object *object;

	if (line >= count_lines(text))
		fail("there is no line %d in: %s", line, text);
	while (line--)
		text = strchr(text, '\n') + 1;
	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
	object = json_tokener_parse_ex(tokener, text, (int)strcspn(text, "\n"));
	if (!object)
		fail("this is not JSON: %s", text);
	json_tokener_free(tokener);
	return object;
}

static json_object *member(json_object *object, const char *key)
{
	json_object *value;

	if (!json_object_object_get_ex(object, key, &value))
		fail("there is no \"%s\" in %s", key, json_object_to_json_string(object));
	return value;
}

/* null is NaN. */
double number_in(json_object *object, const char *key)
{
	json_object *value = member(object, key);

	if (json_object_is_type(value, json_type_string))
		fail("\"%s\" is a string", key);
	return value ? json_object_get_double(value) : NAN;
}

const char *text_in(json_object *object, const char *key)
{
	json_object *value = member(object, key);

	return value ? json_object_get_string(value) : "null";
}
