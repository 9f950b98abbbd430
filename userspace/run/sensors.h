/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RUN_SENSORS_H
#define RUN_SENSORS_H

#include <glob.h>
#include <stdint.h>

enum sensor { FREQUENCY, TEMPERATURE, NR_SENSORS };

struct sensors {
	glob_t files[NR_SENSORS];
	/* How long one file may take, and how many readings in a row had one that took longer. */
	uint64_t patience_ns;
	unsigned int nr_slow[NR_SENSORS];
};

void find_sensors(struct sensors *sensors, const char *sysfs);
void forget_sensors(struct sensors *sensors);
double read_sensor(struct sensors *sensors, enum sensor sensor);
double read_busy_ns(const char *stat_path, const int *cpus, size_t nr_cpus);

#endif /* RUN_SENSORS_H */
