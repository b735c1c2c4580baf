#!/bin/bash
# Runs the example of every command, and the shell examples of the manual.
. "$SOURCE/tests/scripts/common.sh"

# No example may download anything, so `fetch` gets a catalogue that names no server.
export ONCOWALK_CATALOGUE=$scratch/catalogue
printf '[empty]\nabout=nothing\nterms=none\nurls=file:///dev/null\n' >"$ONCOWALK_CATALOGUE"

run_example_of() {
    oncowalk -c "help $1" | sed -n '/^Example:/,/^$/s/^  //p' >"$scratch/example.ow"
    test -s "$scratch/example.ow"
    oncowalk -c 'load demo' -f - <"$scratch/example.ow"
}

# Those are the literal blocks whose first line starts with a prompt.
run_examples_in() {
    sed -n '/^\$ /,/^\.Ed/{/^\.Ed/d; s/^\$ //; s/\\(aq/'\''/g; s/\\-/-/g; s/\\e/\\/g; p}' "$1" >"$scratch/examples.sh"
    test -s "$scratch/examples.sh"
    cp "$SOURCE/data/builtin/tcga/LAML.maf.gz" tumors.maf
    bash -exo pipefail "$scratch/examples.sh"
}

commands=$(oncowalk -c help | awk '/^  [a-z]/ { print $1 }')
check 'help lists the commands' grep -qx rank <(echo "$commands")
for topic in $commands language demo; do
    # It needs an ontology, which the demo lacks.
    [ "$topic" != derive ] || continue
    check "example of $topic" run_example_of "$topic"
done
for page in "$SOURCE"/man/*.[1-9]; do
    if grep -q '^\$ ' "$page"; then
        check "examples in ${page##*/}" run_examples_in "$page"
    fi
done
finish
