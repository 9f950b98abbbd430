# SPDX-License-Identifier: GPL-2.0

obj-m := memcounters.o

# One line for each folder. A folder uses only those above it; see docs/contributing.md.
memcounters-y := $(addprefix module/, \
	$(addprefix base/, arith.o config.o numa.o parse.o quantity.o selection.o) \
	$(addprefix ring/, memory.o ring.o wakeup.o window.o) \
	$(addprefix discovery/, catalog.o driver.o event_syntax.o event_unit.o perf.o plan.o \
		platform.o pmu.o recipes.o smbios.o spread.o sysfs.o tiers.o user_event.o \
		validate.o) \
	$(addprefix sampler/, affinity.o budget.o counter.o demand.o estimate.o holds.o \
		latency.o registry.o sampler.o series.o tick_grid.o turns.o watchdog.o) \
	$(addprefix rebuild/, bus.o event_change.o pmm_probe.o prune.o rebuild.o \
		reconcile.o removal.o report.o series_change.o topology.o triggers.o) \
	$(addprefix kapi/, callbacks.o kfunc.o read.o read_fast.o sum.o trace.o) \
	$(addprefix chardev/, device.o ioctl.o mmap.o query.o record.o stream.o summary.o) \
	params.o main.o)

ccflags-y := -I$(src)/uapi -I$(src)/module -I$(src)/module/include -I$(obj)/module/compat
ccflags-y += -include $(src)/module/compat/compat.h
ccflags-y += -DMC_VERSION='"$(shell cat $(src)/VERSION)"'

probe-header := module/compat/probed.h
probe-users := $(memcounters-y)
include $(src)/module/compat/Kbuild.probes
