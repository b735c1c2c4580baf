AM_CPPFLAGS = -include config.h -I$(srcdir)/src -I$(srcdir) $(DEPS_CFLAGS)
WARNINGS = -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wundef \
	-Wwrite-strings
# Without fused multiply-adds, every instruction set rounds alike.
AM_CFLAGS = -std=gnu11 -pthread -fno-math-errno -fno-trapping-math -ffp-contract=off $(WARNINGS)
AM_LDFLAGS = -Wl,--as-needed -Wl,--whole-archive,liboncowalk.a,--no-whole-archive

noinst_LIBRARIES = liboncowalk.a libsimd-baseline.a
liboncowalk_a_SOURCES =
check_PROGRAMS =
EXTRA_PROGRAMS =
TESTS = $(check_PROGRAMS)
EXTRA_DIST =
CLEANFILES =

# The hot loops are compiled once per instruction set; base/simd.h picks one at run time.
simd_sources =
simd_libraries = libsimd-baseline.a
libsimd_baseline_a_SOURCES = $(simd_sources)
if X86
noinst_LIBRARIES += libsimd-avx2.a libsimd-avx512.a
simd_libraries += libsimd-avx2.a libsimd-avx512.a
libsimd_avx2_a_SOURCES = $(simd_sources)
libsimd_avx2_a_CFLAGS = $(AM_CFLAGS) -DOW_ISA=avx2 -mavx2 -mfma -mpopcnt
libsimd_avx512_a_SOURCES = $(simd_sources)
libsimd_avx512_a_CFLAGS = $(AM_CFLAGS) -DOW_ISA=avx512 -mavx512f -mfma -mpopcnt
endif

LDADD = liboncowalk.a $(simd_libraries) $(DEPS_LIBS)
TEST_LDADD = libtestsupport.a $(LDADD) $(CMOCKA_LIBS)
check_LIBRARIES = libtestsupport.a
libtestsupport_a_SOURCES =

include mk/core.am
include mk/readers.am
include mk/names.am
include mk/shell.am
include mk/screen.am
include mk/experiments.am
include mk/present.am
include mk/findings.am
include mk/ensemble.am
