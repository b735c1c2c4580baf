# Files or folders to load, relative to the folder that Snakemake works in. With none, the demo is loaded.
inputs: []
# Commands that come before the test: networks, model, parameters and seeds.
setup: cancer "Breast cancer"
# A table results/NAME.tsv for each, with these options of permute.
tests:
  network: null=network n=1000
  seeds: null=seeds n=1000
shards: 4
# Of each shard.
threads: 2
mem_mb: 2000
oncowalk: oncowalk
# Instruction sets round differently, and merge refuses a mixture. Name the widest that every node has:
# avx512, avx2 or baseline.
isa: avx2
