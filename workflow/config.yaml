# Copy this, and keep the settings that you change. The values here are the defaults.

# Files or folders that every job loads, relative to the folder that Snakemake works in. With none, the tests
# run on the demo.
inputs: []

# A page reports/NAME.html for each, from these files and the inputs. For example:
#   cohorts:
#     LUAD: [mafs/LUAD.maf.gz, clinical/LUAD.tsv]
#     prostate: prostate_msk_2024.tar.gz
cohorts: {}
# Options of report, such as top=40.
report: ""

# A table results/NAME.tsv for each, with these options of permute. With cohorts, the default is no test.
tests:
  network: null=network n=1000
  seeds: null=seeds n=1000
# Commands that come before a test: networks, model, parameters and seeds.
setup: cancer "Breast cancer"
shards: 4

# Of each job.
threads: 2
mem_mb: 2000
oncowalk: oncowalk
