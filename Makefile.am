AM_CPPFLAGS = -include config.h -I$(srcdir)/src -I$(srcdir) $(DEPS_CFLAGS)
WARNINGS = -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wundef \
	-Wwrite-strings
# Without fused multiply-adds, every instruction set rounds alike.
AM_CFLAGS = -std=gnu11 -pthread -fno-math-errno -fno-trapping-math -ffp-contract=off $(WARNINGS)
AM_LDFLAGS = -Wl,--as-needed

## The library

noinst_LIBRARIES = liboncowalk.a libscreen.a libsimd-baseline.a
liboncowalk_a_SOURCES = \
	src/analysis/alterations.c src/analysis/alterations.h src/analysis/by_counts.c \
	src/analysis/by_genes.c src/analysis/by_samples.c src/analysis/contest.c src/analysis/contest.h \
	src/analysis/contrast.c src/analysis/contrast.h src/analysis/drivers.c src/analysis/drivers.h \
	src/analysis/enrich.c src/analysis/enrich.h src/analysis/evaluation.c src/analysis/evaluation.h \
	src/analysis/fold_scoring.h src/analysis/gene_sets.c src/analysis/gene_sets.h src/analysis/grid.c \
	src/analysis/grid.h src/analysis/leave_one_out.c src/analysis/leave_one_out.h \
	src/analysis/matched_seeds.c src/analysis/matched_seeds.h src/analysis/modules.c \
	src/analysis/modules.h src/analysis/null_models.c src/analysis/null_models.h src/analysis/paths.c \
	src/analysis/paths.h src/analysis/pathways.c src/analysis/pathways.h src/analysis/permutation.c \
	src/analysis/permutation.h src/analysis/prediction.c src/analysis/prediction.h \
	src/analysis/ranking.c src/analysis/ranking.h src/analysis/shards.c src/analysis/shards.h \
	src/analysis/specificity.c src/analysis/specificity.h src/analysis/subnet.c src/analysis/subnet.h \
	src/analysis/subnet_choice.c src/analysis/subnet_choice.h src/analysis/subnet_layout.c \
	src/analysis/tuning.c src/analysis/tuning.h src/analysis/web.c src/analysis/web.h src/analysis/why.c \
	src/analysis/why.h \
	src/base/cache.c src/base/cache.h src/base/error.c src/base/error.h src/base/job.c src/base/job.h \
	src/base/order.c src/base/order.h src/base/pairs.c src/base/parallel.c src/base/parallel.h \
	src/base/paths.c src/base/paths.h src/base/random.h src/base/simd.c src/base/simd.h \
	src/base/sparse.c src/base/sparse.h src/base/table.c src/base/table.h src/base/text.c \
	src/base/text.h src/base/vector.h \
	src/commands/call.c src/commands/cohort_commands.c src/commands/command.c src/commands/command.h \
	src/commands/compare.c src/commands/complete.c src/commands/complete.h src/commands/curve_plots.c \
	src/commands/data_commands.c src/commands/data_commands.h src/commands/eval.c \
	src/commands/experiment_commands.c src/commands/experiments.h src/commands/fetch_command.c \
	src/commands/finding_commands.c src/commands/graph_commands.c src/commands/help.c \
	src/commands/help.h src/commands/load.c src/commands/load.h src/commands/load_list.c \
	src/commands/load_list.h src/commands/parser.c src/commands/parser.h src/commands/permute.c \
	src/commands/permute.h src/commands/picture_commands.c src/commands/plots.h src/commands/predict.c \
	src/commands/predict.h src/commands/protocol.c src/commands/protocol.h src/commands/rank.c \
	src/commands/report.c src/commands/score_matrix.c src/commands/script.c src/commands/seeds.c \
	src/commands/settings.c src/commands/shared_genes.c src/commands/significance_commands.c \
	src/commands/state.c src/commands/state.h src/commands/subjects.c src/commands/subnet_call.h \
	src/commands/sweep.c src/commands/table_plots.c src/commands/workspace.c src/commands/workspace.h \
	src/graph/graph.c src/graph/graph.h src/graph/graphml.c src/graph/graphml.h src/graph/turn.c \
	src/graph/turn.h \
	src/io/catalogue.c src/io/catalogue.h src/io/cells.c src/io/cells.h src/io/clinical.c \
	src/io/cohorts.c src/io/config.c src/io/config.h src/io/diseases.c src/io/fetch.c src/io/fetch.h \
	src/io/filter.c src/io/filter.h src/io/folds.c src/io/folds.h src/io/format.c src/io/format.h \
	src/io/gene_list.c src/io/gene_list.h src/io/gene_sets.c src/io/identifiers.c src/io/lines.c \
	src/io/lines.h src/io/load.c src/io/load.h src/io/matrix.c src/io/multixrank.c src/io/multixrank.h \
	src/io/networks.c src/io/oncoprint.c src/io/oncoprint.h \
	src/io/ontology.c src/io/output.c src/io/output.h src/io/pairs.c src/io/pairs.h \
	src/io/parcel.c src/io/parcel.h src/io/recognise.c src/io/rna.c src/io/rows.c src/io/rows.h \
	src/io/sheet.c src/io/sheet.h src/io/small_text.c src/io/small_text.h src/io/stream.c \
	src/io/stream.h src/io/table_writer.c src/io/table_writer.h src/io/tidy.c src/io/unpack.c \
	src/io/unpack.h \
	src/layers/aliases.c src/layers/aliases.h src/layers/attributes.c src/layers/cancers.c \
	src/layers/dataset.c src/layers/dataset.h src/layers/derive.c src/layers/edges.c \
	src/layers/entries.c src/layers/entries.h src/layers/find.c src/layers/groups.c src/layers/groups.h \
	src/layers/join.h src/layers/names.c src/layers/names.h src/layers/naming.c src/layers/naming.h \
	src/layers/nodes.c src/layers/notes.c src/layers/ontology.c src/layers/ontology.h \
	src/layers/overlap.c src/layers/project.c src/layers/project.h src/layers/scene.c src/layers/scene.h \
	src/layers/similarity.c src/layers/similarity.h src/layers/source.c src/layers/source.h \
	src/layers/spelling.c src/layers/spelling.h \
	src/measure/curves.c src/measure/curves.h src/measure/eigenvalue.c src/measure/eigenvalue.h \
	src/measure/figures.h src/measure/gaps.c src/measure/gaps.h src/measure/null_draws.c \
	src/measure/bins.c src/measure/bins.h src/measure/standings.h \
	src/measure/null_draws.h src/measure/paired.c src/measure/paired.h src/measure/rewire.c \
	src/measure/rewire.h src/measure/split.c src/measure/split.h src/measure/statistics.c \
	src/measure/statistics.h src/measure/tally.c src/measure/tally.h \
	src/models/baselines.c src/models/comparison.c src/models/heat.c src/models/heat.h \
	src/models/linear.c src/models/linear.h src/models/model.c src/models/model.h src/models/multiplex.c \
	src/models/multiplex_walk.c src/models/multiplex_walk.h src/models/neighbors.c \
	src/models/neighbors.h src/models/params.c src/models/params.h src/models/query.c src/models/query.h \
	src/models/rounds.c src/models/rounds.h src/models/transitions.c src/models/transitions.h \
	src/models/trwr.c \
	src/models/ensemble/cancer_evidence.c src/models/ensemble/cancer_evidence.h \
	src/models/ensemble/cancers.c src/models/ensemble/channels.c src/models/ensemble/channels.h \
	src/models/ensemble/cohort.c src/models/ensemble/ensemble.c src/models/ensemble/features.c \
	src/models/ensemble/features.h src/models/ensemble/learners.h src/models/ensemble/logistic.c \
	src/models/ensemble/logistic.h src/models/ensemble/partners.c src/models/ensemble/partners.h \
	src/models/ensemble/site_drivers.c src/models/ensemble/site_drivers.h \
	src/models/ensemble/spectrum.c src/models/ensemble/spectrum.h src/models/ensemble/tumor_evidence.c \
	src/models/ensemble/tumor_evidence.h src/models/ensemble/tumor_lessons.c \
	src/models/ensemble/tumor_lessons.h src/models/ensemble/tumors.c \
	src/present/axis.c src/present/axis.h src/present/curves.c src/present/dots.c src/present/heat_map.c \
	src/present/histogram.c src/present/labels.c src/present/labels.h src/present/methods.c \
	src/present/methods.h src/present/network.c src/present/page.c src/present/page.h src/present/pen.c \
	src/present/pen.h src/present/plot.c src/present/plot.h src/present/subnet_files.c \
	src/present/subnet_files.h \
	src/propagate/diffuser.c src/propagate/diffusion.c src/propagate/diffusion.h src/propagate/kernel.c \
	src/propagate/kernel.h src/propagate/kernel_loops.h src/propagate/polynomial.c \
	src/propagate/polynomial.h \
	src/propagate/reach.c src/propagate/reach.h src/propagate/walk.c src/propagate/walk.h src/propagate/walk_graph.c

# The hot loops are compiled once per instruction set; base/simd.h picks one at run time.
simd_sources = \
	src/measure/gaps.simd.c src/measure/bins.simd.c src/measure/standings.simd.c \
	src/models/neighbors.simd.c src/models/transitions.simd.c \
	src/models/ensemble/features.simd.c \
	src/propagate/kernel.simd.c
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

libscreen_a_SOURCES = \
	tui/screen/assessment.c tui/screen/assessment.h tui/screen/canvas.c tui/screen/canvas.h \
	tui/screen/chart.c tui/screen/chart.h tui/screen/draw.c tui/screen/draw.h \
	tui/screen/evaluation_pane.c tui/screen/explorer.h tui/screen/frame.c tui/screen/input.c \
	tui/screen/keys.c tui/screen/keys.h tui/screen/layers_pane.c tui/screen/layout.c \
	tui/screen/live_pane.c tui/screen/models_pane.c tui/screen/output_pane.c tui/screen/pane.c \
	tui/screen/pane.h tui/screen/parameters_pane.c tui/screen/paste.c tui/screen/picture.c \
	tui/screen/picture.h tui/screen/places.c tui/screen/places.h tui/screen/prompt.c tui/screen/prompt.h \
	tui/screen/question.c tui/screen/question.h tui/screen/ranked.c tui/screen/ranking_columns.c \
	tui/screen/ranking_columns.h tui/screen/ranking_pane.c tui/screen/runner.c tui/screen/runner.h \
	tui/screen/screen.c tui/screen/screen.h tui/screen/seed_list.c tui/screen/seed_list.h \
	tui/screen/seeds_pane.c tui/screen/slider.c tui/screen/slider.h tui/screen/subnetwork_pane.c \
	tui/screen/table_pane.c tui/screen/table_pane.h tui/screen/terminal.c tui/screen/terminal.h \
	tui/screen/text_panes.c tui/screen/work.c tui/screen/work.h

bin_PROGRAMS = oncowalk
oncowalk_SOURCES = \
	tui/aligned.c tui/aligned.h tui/batch.c tui/batch.h tui/console.c tui/console.h tui/key_help.c \
	tui/line_editor.c tui/line_editor.h tui/main.c tui/quiet_blas.c tui/repl.c tui/repl.h
oncowalk_LDADD = libscreen.a $(core_libraries)

## Data and documentation

dist_pkgdata_DATA = data/catalogue.ini
demodir = $(pkgdatadir)/demo
dist_demo_DATA = \
	data/demo/cancer-cancer.tsv data/demo/cancer-gene.tsv data/demo/cancer-lncrna.tsv \
	data/demo/cancer-mirna.tsv data/demo/cancers.tsv data/demo/clinical.tsv data/demo/coexpression.tsv \
	data/demo/complexes.gmt data/demo/lengths.tsv data/demo/lncrna-gene.tsv data/demo/lncrna-lncrna.tsv \
	data/demo/mirna-gene.tsv data/demo/mirna-lncrna.tsv data/demo/mirna-mirna.tsv \
	data/demo/mutations.tsv data/demo/pathway.tsv data/demo/pathways.gmt data/demo/ppi.tsv
completionsdir = $(datadir)/bash-completion/completions
dist_completions_DATA = data/completions/oncowalk

dist_doc_DATA = NEWS README.md
pagesdir = $(docdir)/docs
dist_pages_DATA = \
	docs/architecture.md docs/benchmarks.md docs/drivers.md docs/ensemble.md docs/experiments.md \
	docs/explorer.md docs/explorer.png docs/figures.md docs/findings.md docs/names.md docs/tutorial.md
examplesdir = $(docdir)/examples
dist_examples_DATA = examples/heat-paper.ow examples/trwr-paper.ow
workflowdir = $(docdir)/workflow
dist_workflow_DATA = workflow/Snakefile workflow/config.yaml

dist_man_MANS = man/oncowalk.1 man/oncowalk-formats.5 man/oncowalk-methods.7
nodist_man_MANS = oncowalk-commands.7
noinst_PROGRAMS = print-manual
print_manual_SOURCES = tui/key_help.c tui/manual.c
print_manual_LDADD = $(oncowalk_LDADD)
oncowalk-commands.7: print-manual$(EXEEXT)
	$(AM_V_GEN)./print-manual$(EXEEXT) >$@.new && mv $@.new $@

## Tests

check_LIBRARIES = libtestsupport.a
libtestsupport_a_SOURCES = \
	tests/unit/cells.h tests/unit/maths.c tests/unit/maths.h tests/unit/reading.h tests/unit/support.c \
	tests/unit/support.h
# Each unit test is one source file, linked with these.
LDADD = libtestsupport.a $(core_libraries) $(CMOCKA_LIBS)
check_PROGRAMS = \
	tests/unit/comparison_models tests/unit/complete tests/unit/containers tests/unit/diseases \
	tests/unit/drivers tests/unit/ensemble tests/unit/evaluation tests/unit/experiments tests/unit/fetch \
	tests/unit/findings tests/unit/formats tests/unit/graph tests/unit/heat tests/unit/invariance \
	tests/unit/language tests/unit/load tests/unit/multiplex tests/unit/names tests/unit/permute \
	tests/unit/pictures tests/unit/predict tests/unit/rows tests/unit/subnet tests/unit/walks
tests_unit_ensemble_SOURCES = tests/unit/ensemble.c tui/quiet_blas.c

script_tests = \
	tests/screen/manners.sh tests/screen/panes.sh \
	tests/scripts/batch.sh tests/scripts/examples.sh tests/scripts/papers.sh tests/scripts/real_data.sh \
	tests/scripts/repl.sh tests/scripts/tutorial.sh tests/scripts/workflow.sh
TESTS = $(script_tests) $(check_PROGRAMS)
AM_TESTS_ENVIRONMENT = export ONCOWALK="`pwd`/oncowalk$(EXEEXT)" SOURCE="`cd $(srcdir) && pwd`";

installcheck-local:
	test -d '$(demodir)'
	cd / && '$(bindir)/oncowalk' -c 'load demo; cancer "Breast cancer"; rank top=1' | grep '^1'

## Fuzzers, which tests/fuzz/run.sh builds with clang

EXTRA_PROGRAMS = tests/fuzz/commands tests/fuzz/load tests/fuzz/side_files
fuzz_sources = tests/fuzz/harness.c tests/fuzz/harness.h
fuzz_flags = $(AM_LDFLAGS) -fsanitize=fuzzer \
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

lint: lint-format lint-includes lint-manual lint-scripts lint-tidy
lint-format:
	cd $(srcdir) && find src tui tests -name '*.[ch]' | xargs clang-format --dry-run --Werror
lint-includes:
	$(srcdir)/.ci/check-includes
# mandoc finds the pages that refer to each other if they lie side by side.
lint-manual: oncowalk-commands.7
	rm -rf pages && mkdir pages && cp $(srcdir)/man/*.[1-9] oncowalk-commands.7 pages
	cd pages && mandoc -Tlint * && cd .. && rm -r pages
lint-scripts:
	cd $(srcdir) && shellcheck -e SC1091,SC2317 quickstart .ci/* data/completions/* \
		`find build-aux docs tests -name '*.sh'`
lint-tidy: directories.h
	cd $(srcdir) && find src tui tests -name '*.c' | xargs -P "`nproc`" -I FILE clang-tidy --quiet FILE -- \
		-I"$$OLDPWD" -Isrc -I. -include config.h $(DEPS_CFLAGS) $(CMOCKA_CFLAGS) $(AM_CFLAGS) \
		-fno-caret-diagnostics

.PHONY: bench bench-commands bench-keys lint lint-format lint-includes lint-manual lint-scripts lint-tidy
CLEANFILES = directories.h oncowalk-commands.7 $(EXTRA_PROGRAMS)
EXTRA_DIST = $(script_tests) \
	.clang-format .clang-tidy quickstart \
	.ci/check-includes .ci/run \
	build-aux/packages.sh \
	data/README.md data/simulate_demo.py \
	debian/changelog debian/control debian/copyright debian/rules \
	debian/source/format \
	docs/picture.sh \
	tests/bench/commands.py tests/bench/datasets.py tests/bench/drivers.py tests/bench/ensemble.sh \
	tests/bench/keys.py tests/bench/ratios.py \
	tests/fuzz/corpus tests/fuzz/run.sh \
	tests/screen/common.sh \
	tests/scripts/common.sh tests/scripts/leaks.supp tests/scripts/races.supp tests/scripts/sanitize.sh \
	tests/scripts/tsan_glib.c
