// SPDX-License-Identifier: GPL-2.0
/* An example BPF program: reads a node's slow-tier traffic when it is run. */

#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

#include <memcounters/bpf.h>

#define WINDOW_NS 100000000

struct request {
	__s64 node;
	/* A negative errno, or bytes a second. */
	__s64 read_rate;
	__s64 write_rate;
};

SEC("syscall")
int slow_tier(struct request *request)
{
	struct memcounters_result writes = {};
	int err;

	request->read_rate = bpf_memcounters_rate(MEMCOUNTERS_PMM_READ, MEMCOUNTERS_SCOPE_NODE,
						  request->node, WINDOW_NS);
	/* This one gives the status and the age too. */
	err = bpf_memcounters_read(MEMCOUNTERS_PMM_WRITE, MEMCOUNTERS_SCOPE_NODE, request->node,
				   WINDOW_NS, &writes);
	request->write_rate = err ? err : (__s64)writes.rate;
	return writes.status;
}

char program_license[] SEC("license") = "GPL";
