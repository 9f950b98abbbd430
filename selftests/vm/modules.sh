# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck disable=SC2154 # common.sh sets the paths
# Builds the kernel modules for one of the cached kernels.

all_modules='. module/tests module/clients/example selftests/hardware selftests/kapi/client'
all_modules+=' selftests/bench/module'

# Mirrors the sources as symbolic links, because Kbuild writes its output beside them.
stage_sources() {
	local tree=$1

	mkdir -p "$tree"
	find "$tree" -type l -delete
	(cd "$top" && find Kbuild VERSION client.mk uapi module selftests/{hardware,kapi/client,bench/module} \
		! -type d \
		\( -name 'Kbuild*' -o -name VERSION -o -name client.mk -o -name '*.[ch]' \) \
		! -name '*.mod.c' ! -name probed.h) |
		while read -r file; do
			mkdir -p "$tree/$(dirname "$file")"
			ln -s "$top/$file" "$tree/$file"
		done
}

# Adds what the board takes from the kernel's source. Usage: stage_board KERNEL
stage_board() {
	local to=$build/kernel/$1/selftests/hardware own=$cache/$1/source/
	local driver=$own/arch/x86/events/amd/uncore.c lists=tools/perf/pmu-events/arch/x86

	! [[ $to/vendor_lists.h -nt $vm/vendor-events.jq && $to/vendor_lists.h -nt $own ]] || return 0
	# Debian builds this driver in, and it has given up before the board can load. As a
	# module it can start later. The second copy lacks the fix for saturating counters.
	if grep -q '^module_init' "$driver"; then
		cp "$driver" "$to/amd_driver.c"
		sed 's/= amd_uncore_umc_read,/= 0 ? amd_uncore_umc_read : amd_uncore_read,/' \
			"$driver" >"$to/amd_driver_unmended.c"
	fi
	# A kernel's own lists only add events, since an old one's may be wrong.
	find {"$tools","$own"}/$lists -regextype egrep -regex \
		'.*/(uncore-[^/]*|amdzen./(data-fabric|memory-controller|(l3-)?cache))\.json' -print0 |
		xargs -0 jq -rf "$vm/vendor-events.jq" | awk '!seen[$2]++' >"$to/vendor_lists.new"
	mv "$to/vendor_lists.new" "$to/vendor_lists.h"
}

# Runs a command with a kernel's own compiler. Usage: with_toolchain KERNEL COMMAND...
with_toolchain() {
	local root=$cache/$1/toolchain

	shift
	[ ! -e "$root" ] || set -- bwrap --bind "$root" / --dev /dev --proc /proc --tmpfs /tmp \
		--bind "$cache" "$cache" --bind "$top" "$top" --chdir / "$@"
	MAKEFLAGS='' "$@"
}

# Usage: kbuild KERNEL FOLDER [ARGUMENT]..., with the folder relative to the top.
kbuild() {
	local kernel=$1 tree=$build/kernel/$1 folder=$2

	shift 2
	# Clients link against the module, which is built first.
	[ "$folder" = . ] || set -- "$@" KBUILD_EXTRA_SYMBOLS="$tree/Module.symvers"
	# Kbuild would not notice that the module's symbols have new versions.
	[ ! "$tree/Module.symvers" -nt "$tree/$folder/Module.symvers" ] ||
		rm -f "$tree/$folder/Module.symvers"
	[ "$kernel" != clang ] || set -- "$@" LLVM=1
	# Debian's 6.1 headers cannot make BTF, and say so for each module.
	with_toolchain "$kernel" make -s -j"$(nproc)" -C "$cache/$kernel/headers" \
		M="$(realpath "$tree/$folder")" "$@" modules 2>&1 | sed '/^Skipping BTF generation/d'
}

# Usage: build_modules FOLDERS KERNEL
build_modules() {
	local folders=$1 kernel=$2 tree=$build/kernel/$2 folder

	stage_sources "$tree"
	[[ $folders != *selftests/hardware* ]] || stage_board "$kernel"
	for folder in $folders; do
		kbuild "$kernel" "$folder"
	done
}
