# SPDX-License-Identifier: GPL-2.0

obj-m := memcounters.o

# From the PMUs to the readers.
memcounters-y := $(addprefix module/, \
	arith.o parse.o pmu.o quantity.o catalog.o spec.o vet.o added.o plan.o \
	estimate.o counter.o series.o \
	cadence.o demand.o affinity.o sampler.o ring.o window.o wakeup.o layout.o \
	place.o reconcile.o rebuild.o report.o triggers.o \
	record.o stream.o mapping.o query.o ioctl.o device.o \
	nodes.o client_read.o client_quick.o client_watch.o trace.o kfunc.o \
	params.o main.o)

ccflags-y := -I$(src)/uapi -I$(src)/module/include -I$(obj)/module/compat
ccflags-y += -include $(src)/module/compat/compat.h
ccflags-y += -DMC_VERSION='"$(shell cat $(src)/VERSION)"'
# define_trace.h includes trace.h again, from this path.
CFLAGS_module/trace.o := -I$(src)/module

include $(src)/module/compat/Kbuild.probes
