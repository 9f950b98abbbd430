# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck disable=SC2154 # common.sh sets the paths

# Puts the kernel's own KUnit beside the suites, as a module for a kernel that
# was built without it. Defining CONFIG_KUNIT would change task_struct and struct
# module, so what needs their fields is cut out instead, with the parts that the
# suites do not use: static stubs, fake devices and the executor.
stage_kunit() {
	local kernel=$1 from=$cache/$1/source/lib/kunit to=$build/kernel/$1/module/tests/kunit file

	[ "$to/test.c" -nt "${BASH_SOURCE[0]}" ] && [ "$to/test.c" -nt "$cache/$kernel/drivers" ] &&
		return
	rm -rf "$to"
	mkdir -p "$to"
	cp "$from"/*.h "$to"
	for file in assert attributes resource string-stream try-catch; do
		[ ! -e "$from/$file.c" ] || cp "$from/$file.c" "$to"
	done
	sed -e '/^void __printf.*__kunit_fail_current_test/,/^}/d' \
		-e '/^\tcurrent->kunit_test = /d' \
		-e '/kunit_running\|hooks-impl\|kunit_install_hooks\|kunit_hooks,/d' \
		-e '/kunit_bus_\|kunit_free_boot_suites/d' \
		-e 's/^#ifdef CONFIG_MODULES/#if 0/' \
		-e 's/^#if !IS_MODULE(CONFIG_KUNIT)/#if 0/' \
		"$from/test.c" >"$to/test.c"
}
