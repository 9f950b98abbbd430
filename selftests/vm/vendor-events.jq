# SPDX-License-Identifier: GPL-2.0
# Turns the vendors' event lists, under tools/perf/pmu-events, into C macros
# such as icelakex__UNC_M_CAS_COUNT_RD.

(input_filename | split("/")[-2]) as $list
| arrays | .[]
| select(.EventName // "" | test("^(UNC_(M|MCHBM|CHA|CXLCM|CXLDP)_|umc_cas|dram_channel)"))
| "#define \($list)__\(.EventName | gsub("\\W"; "_")) "
  + "VENDOR_CODE(\(.EventCode // 0)ULL, \(.UMask // 0)ULL, \(.RdWrMask // 0)ULL)"
