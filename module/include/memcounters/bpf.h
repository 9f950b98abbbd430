/* SPDX-License-Identifier: GPL-2.0 */
/* memcounters for BPF programs. Include <bpf/bpf_helpers.h> first. */
#ifndef MEMCOUNTERS_BPF_H
#define MEMCOUNTERS_BPF_H

#include <memcounters/figure.h>

/* The kfuncs are weak, so that a program can test for them and load without. */
#ifdef __bpf__
#define MEMCOUNTERS_KFUNC __ksym
#pragma weak bpf_memcounters_read
#pragma weak bpf_memcounters_rate
#else
#define MEMCOUNTERS_KFUNC
#endif

/**
 * bpf_memcounters_read() - memcounters_read(), with the place in two parts
 * @quantity: an &enum memcounters_quantity
 * @scope: an &enum memcounters_scope
 * @id: the socket or the node
 * @window_ns: the window's length, or 0 for the last period
 * @result: the result
 *
 * Return: 0, or a negative errno.
 */
int bpf_memcounters_read(__u32 quantity, __u32 scope, int id, __u64 window_ns,
			 struct memcounters_result *result) MEMCOUNTERS_KFUNC;

/**
 * bpf_memcounters_rate() - only the rate of bpf_memcounters_read()
 * @quantity: an &enum memcounters_quantity
 * @scope: an &enum memcounters_scope
 * @id: the socket or the node
 * @window_ns: the window's length, or 0 for the last period
 *
 * Return: the rate, or a negative errno.
 */
__s64 bpf_memcounters_rate(__u32 quantity, __u32 scope, int id,
			   __u64 window_ns) MEMCOUNTERS_KFUNC;

#endif /* MEMCOUNTERS_BPF_H */
