AM_CPPFLAGS = -include config.h -I$(srcdir)/src -I$(srcdir) $(DEPS_CFLAGS)
WARNINGS = -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wundef \
	-Wwrite-strings
# Without fused multiply-adds, every instruction set rounds alike.
AM_CFLAGS = -std=gnu11 -pthread -fno-math-errno -fno-trapping-math -ffp-contract=off $(WARNINGS)

include $(srcdir)/sources.am
$(srcdir)/sources.am: FORCE
	@$(srcdir)/build-aux/list-sources

## The library

noinst_LIBRARIES = liboncowalk.a libscreen.a libsimd-baseline.a
liboncowalk_a_SOURCES = $(library_sources)

# The hot loops are compiled once per instruction set; base/simd.h picks one at run time.
simd_libraries = libsimd-baseline.a
libsimd_baseline_a_SOURCES = $(simd_sources)
if X86
noinst_LIBRARIES += libsimd-avx2.a libsimd-avx512.a
simd_libraries += libsimd-avx2.a libsimd-avx512.a
libsimd_avx2_a_SOURCES = $(simd_sources)
libsimd_avx2_a_CFLAGS = $(AM_CFLAGS) -DOW_ISA=avx2 -mavx2 -mpopcnt
libsimd_avx512_a_SOURCES = $(simd_sources)
libsimd_avx512_a_CFLAGS = $(AM_CFLAGS) -DOW_ISA=avx512 -mavx512f -mavx512bw -mpopcnt
endif
core_libraries = liboncowalk.a $(simd_libraries) $(DEPS_LIBS)

# Written afresh by each make, so that it follows a new prefix or a moved tree.
directories.h: FORCE
	@printf '#define OW_%s "%s"\n' DATA_DIR '$(pkgdatadir)' BUILD_DIR "`pwd -P`" \
		SOURCE_DATA_DIR "`cd $(srcdir) && pwd -P`/data" >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi
FORCE:
src/base/paths.$(OBJEXT): directories.h

## The program

libscreen_a_SOURCES = $(screen_sources)

bin_PROGRAMS = oncowalk
oncowalk_SOURCES = $(program_sources)
oncowalk_LDADD = libscreen.a $(core_libraries)

## Data and documentation

dist_pkgdata_DATA = data/catalogue.ini
demodir = $(pkgdatadir)/demo
dist_demo_DATA = $(demo_files)
# The built-in parts, laid out in builtin/ as they are installed.
packs = builtin/genes builtin/network builtin/pathways builtin/drivers builtin/cancers
builtindir = $(pkgdatadir)/builtin
builtin_DATA = $(packs)
dist_builtin_DATA = data/builtin/NOTICE
tcgadir = $(builtindir)/tcga
dist_tcga_DATA = $(tcga_files)
pack_builtin_SOURCES = tui/pack_builtin.c
pack_builtin_LDADD = $(core_libraries)
$(packs): builtin/packed
builtin/packed: pack-builtin$(EXEEXT) $(builtin_files)
	$(AM_V_GEN)$(MKDIR_P) builtin && ./pack-builtin$(EXEEXT) $(srcdir)/data/builtin builtin && \
		rm -f builtin/tcga && ln -s "`cd $(srcdir) && pwd -P`/data/builtin/tcga" builtin/tcga && touch $@
EXTRA_oncowalk_DEPENDENCIES = builtin/packed

completionsdir = $(datadir)/bash-completion/completions
dist_completions_DATA = data/completions/oncowalk

dist_doc_DATA = NEWS README.md
pagesdir = $(docdir)/docs
dist_pages_DATA = $(doc_pages)
examplesdir = $(docdir)/examples
dist_examples_DATA = examples/heat-paper.ow examples/trwr-paper.ow
workflowdir = $(docdir)/workflow
dist_workflow_DATA = workflow/Snakefile workflow/config.yaml

dist_man_MANS = man/oncowalk.1 man/oncowalk-formats.5 man/oncowalk-methods.7
nodist_man_MANS = oncowalk-commands.7
noinst_PROGRAMS = pack-builtin print-manual
print_manual_SOURCES = tui/manual.c
print_manual_LDADD = $(oncowalk_LDADD)
oncowalk-commands.7: print-manual$(EXEEXT)
	$(AM_V_GEN)./print-manual$(EXEEXT) >$@.new && mv $@.new $@

## Tests

check_LIBRARIES = libtestsupport.a
libtestsupport_a_SOURCES = $(support_sources)
# Each unit test is one source file, linked with these.
LDADD = libtestsupport.a $(core_libraries) $(CMOCKA_LIBS)
check_PROGRAMS = $(unit_tests)

TESTS = $(script_tests) $(check_PROGRAMS)
AM_TESTS_ENVIRONMENT = export ONCOWALK="`pwd`/oncowalk$(EXEEXT)" SOURCE="`cd $(srcdir) && pwd`";

installcheck-local:
	test -d '$(demodir)'
	cd / && '$(bindir)/oncowalk' -c 'load demo; cancer "Breast cancer"; rank top=1' | grep '^1'
	cd / && '$(bindir)/oncowalk' -c 'load builtin:tcga; site LGG; rank top=1' | grep '^1'

## Fuzzers, which tests/fuzz/run.sh builds with clang

EXTRA_PROGRAMS = tests/fuzz/commands tests/fuzz/load tests/fuzz/side_files
fuzz_sources = tests/fuzz/harness.c tests/fuzz/harness.h
fuzz_flags = -fsanitize=fuzzer \
	-Wl,--wrap=ow_call_path,--wrap=ow_call_output_path,--wrap=curl_easy_perform
tests_fuzz_commands_SOURCES = tests/fuzz/commands.c $(fuzz_sources)
tests_fuzz_commands_LDFLAGS = $(fuzz_flags)
tests_fuzz_commands_LDADD = $(core_libraries)
tests_fuzz_load_SOURCES = tests/fuzz/load.c $(fuzz_sources)
tests_fuzz_load_LDFLAGS = $(fuzz_flags)
tests_fuzz_load_LDADD = $(core_libraries)
tests_fuzz_side_files_SOURCES = tests/fuzz/side_files.c $(fuzz_sources)
tests_fuzz_side_files_LDFLAGS = $(fuzz_flags)
tests_fuzz_side_files_LDADD = $(core_libraries)

## Benchmarks, where ROWS picks among what each measures

EXTRA_PROGRAMS += tests/bench/generate tests/bench/peers
tests_bench_generate_LDADD = $(DEPS_LIBS)
tests_bench_peers_LDADD = $(core_libraries) -lgraphblas
bench: oncowalk$(EXEEXT) tests/bench/generate$(EXEEXT) tests/bench/peers$(EXEEXT)
	@python3 -B $(srcdir)/tests/bench/ratios.py $(ROWS)
bench-commands: oncowalk$(EXEEXT) tests/bench/generate$(EXEEXT)
	@python3 -B $(srcdir)/tests/bench/commands.py $(ROWS)
bench-keys: oncowalk$(EXEEXT)
	@python3 -B $(srcdir)/tests/bench/keys.py $(ROWS)

## The checks of the sources that CI runs

lint: lint-circles lint-format lint-headers lint-includes lint-manual lint-markdown lint-scripts lint-tidy
lint-circles: oncowalk$(EXEEXT)
	$(srcdir)/.ci/check-circles
# All headers in one file, so that no name stands for two things. The kernel's loops are a template.
lint-headers:
	(cd $(srcdir) && find src tui -name '*.h' ! -name kernel_loops.h) | LC_ALL=C sort | sed 's/.*/#include "&"/' | \
		$(COMPILE) -fsyntax-only -Werror -xc -
lint-format:
	cd $(srcdir) && find src tui tests -name '*.[ch]' | xargs clang-format --dry-run --Werror
lint-includes:
	$(srcdir)/.ci/check-includes
# mandoc finds the pages that refer to each other if they lie side by side.
lint-manual: oncowalk-commands.7
	rm -rf pages && mkdir pages && cp $(srcdir)/man/*.[1-9] oncowalk-commands.7 pages
	cd pages && mandoc -Tlint * && cd .. && rm -r pages
lint-markdown:
	$(srcdir)/.ci/check-markdown
lint-scripts:
	cd $(srcdir) && shellcheck -e SC1091,SC2317 quickstart .ci/* data/completions/* \
		`find build-aux docs tests -name '*.sh'`
lint-tidy: directories.h
	cd $(srcdir) && find src tui tests -name '*.c' | xargs -P "`nproc`" -I FILE clang-tidy --quiet FILE -- \
		-I"$$OLDPWD" -Isrc -I. -include config.h $(DEPS_CFLAGS) $(CMOCKA_CFLAGS) $(AM_CFLAGS) \
		-fno-caret-diagnostics

.PHONY: bench bench-commands bench-keys lint lint-circles lint-format lint-headers lint-includes \
	lint-manual lint-markdown lint-scripts lint-tidy
CLEANFILES = $(packs) builtin/packed builtin/tcga directories.h oncowalk-commands.7 $(EXTRA_PROGRAMS)
EXTRA_DIST = $(builtin_files) $(helper_scripts) \
	.ci .clang-format .clang-tidy build-aux/list-sources build-aux/packages.sh data/README.md \
	debian/changelog debian/control debian/copyright debian/rules debian/source/format environment.yml quickstart \
	tests/cases tests/fuzz/corpus tests/scripts/paper_cohort.tsv
