/* SPDX-License-Identifier: GPL-2.0 */
/* The two ways in which metrics leave. */
#ifndef EXPORTER_OUTLETS_H
#define EXPORTER_OUTLETS_H

#include "collector.h"

struct MHD_Daemon;

/* http.c */
int listen_on(const char *address);
struct MHD_Daemon *start_server(int listener, struct collector *collector);
int server_fd(struct MHD_Daemon *server);
int run_server(struct MHD_Daemon *server);
void stop_server(struct MHD_Daemon *server);

/* textfile.c */
bool write_textfile(const char *path, struct collector *collector);

#endif /* EXPORTER_OUTLETS_H */
