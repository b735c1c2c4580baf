#!/bin/bash
# Runs the tutorial on stand-ins for its downloads, made from the demo, and the README's examples.
. "$SOURCE/tests/scripts/common.sh"

write_string_files() {
    awk -v info=9606.protein.info.v12.0.txt '
        BEGIN {
            print "protein1 protein2 coexpression experimental combined_score"
            print "#string_protein_id\tpreferred_name\tprotein_size\tannotation" >info
        }
        FNR == 1 { next }
        NR == FNR { id[$1] = "9606.ENSP" FNR; print id[$1] "\t" $1 "\t" $2 "\t-" >info; next }
        $1 in id && $2 in id { print id[$1], id[$2], 0, 900, 900; print id[$2], id[$1], 0, 900, 900 }
    ' "$1/lengths.tsv" "$1/ppi.tsv" >9606.protein.links.detailed.v12.0.txt
    gzip 9606.*
}

write_study() {
    # shellcheck disable=SC2016
    local rename='BEGIN { OFS = "\t" } { patient = "TCGA-CS-" 4937 + substr($1, 5) }'
    awk -F '\t' "$rename"'
        NR == 1 { print "Hugo_Symbol", "Variant_Classification", "HGVSp_Short", "Tumor_Sample_Barcode" }
        $3 == "GBM" { print $2, $4, $5, patient "-01" }
    ' "$1/mutations.tsv" >data_mutations.txt
    awk -F '\t' "$rename"'
        NR == 1 { print "PATIENT_ID", "SEX", "AGE", "OS_MONTHS", "OS_STATUS" }
        /^GBM/ { print patient, $3, $4, $5, $6 }
    ' "$1/clinical.tsv" >data_clinical_patient.txt
}

test_the_tutorial() {
    write_string_files "$SOURCE/data/demo"
    write_study "$SOURCE/data/demo"
    # The packing is known from the content, so tar may stand in for zip.
    tar -C "$SOURCE/data/demo" -cf ReactomePathways.gmt.zip pathways.gmt
    awk '/^```/ { inside = /oncowalk/; next } inside' "$SOURCE/docs/tutorial.md" >tutorial.ow
    exits 0 oncowalk -f tutorial.ow
    holds report.html 'Between the subtypes'
    holds tumor.html TCGA-CS-4938-01
    oncowalk --format csv -c 'source lgg.ow; drivers top=all' | cmp - drivers.csv
    exits 0 oncowalk -c 'report > report.html' data_mutations.txt
    holds report.html IDH1
}

test_the_readme() {
    sed -n 's/^    oncowalk -c /oncowalk -c /p' "$SOURCE/README.md" >examples.sh
    test -s examples.sh
    bash -ex examples.sh
}

check_each_test_function
finish
