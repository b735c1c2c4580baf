#!/bin/bash
# The subnetwork stays readable as it grows.
. "$SOURCE/tests/screen/common.sh"

# zoom_on_picture SEED...: the subnetwork of net.tsv, alone on the screen.
zoom_on_picture() {
    start 150 42 'oncowalk --no-builtin net.tsv'
    enter ":seeds $*"
    ranks "\| (seed: $1|$# seeds) "
    press BTab BTab f
    hides Ranking
    shows '◆ seed +● candidate'
}

# is_drawn GENE: its label stands beside a node.
is_drawn() {
    shows "[◆●○]$1\b|\b$1[◆●○]"
}

candidates_drawn() {
    terminal capture-pane -p >screen
    same "$(grep -v '● candidate' screen | grep -o '●' | wc -l)" "$1"
}

# The seed CORE feeds all the candidates, and 40 other seeds compete with it for a place.
test_the_center_stays_as_the_picture_grows() {
    {
        printf 'gene1\tgene2\n'
        printf 'CORE\tC%s\n' {1..40}
        for i in {1..40}; do printf 'S%s\tC%s\n' "$i" "$i"; done
    } >net.tsv
    zoom_on_picture CORE=40 S{1..40}
    type_text '[[[[['
    for top in 6 8 11 15 21 30; do
        shows "Subnetwork ─ top $top "
        eventually candidates_drawn "$top"
        is_drawn CORE
        press ']'
    done
}

# picture_of GENE: selects it, and writes the screen to a file of its name, a byte for each cell and # for a line.
picture_of() {
    enter "/$1"
    shows "Subnetwork ─ top [0-9]+ · $1 "
    hides '… ╮'
    head -n -5 screen | tail -n +3 | LC_ALL=C sed -E 's/\xe2[\xa0-\xa3]./#/g; s/[\xc0-\xff][\x80-\xbf]*/x/g' >"$1"
}

# How many cells hold a line in the first picture and nothing in the second.
lines_only_in() {
    { cmp -l "$1" "$2" || true; } | awk '$2 == 43 && $3 == 40 { count++ } END { print count + 0 }'
}

test_other_edges_show_only_for_the_selected_node() {
    {
        printf 'gene1\tgene2\n'
        for a in {A..L}; do printf "G$a\tG%s\n" {A..L}; done
    } >net.tsv
    zoom_on_picture GA
    eventually candidates_drawn 11
    picture_of GC
    mv GC first
    picture_of GH
    picture_of GC
    same "$(tr -c 'x\n' ' ' <GH)" "$(tr -c 'x\n' ' ' <GC)"
    [ "$(lines_only_in GC GH)" -gt 50 ]
    [ "$(lines_only_in GH GC)" -gt 50 ]
    cmp first GC
}

# Two stars that share no gene, drawn so small that their nodes stand in each other's way.
test_an_edge_touches_only_its_own_nodes_and_none_vanishes() {
    {
        printf 'gene1\tgene2\n'
        printf 'LEFTCENTER\tLEFTLEAF%s\n' {1..4}
        printf 'RIGHTCENTER\tRIGHTLEAF%s\n' {1..4}
    } >net.tsv
    zoom_on_picture LEFTCENTER RIGHTCENTER
    resize 60 16
    type_text ']]]'
    eventually candidates_drawn_in_all 8
    screen_lacks 'no room'
    # A leaf has one edge, so a line on both sides of it would be another's, and no line at all a lost one.
    exits 1 grep -P '[\x{2801}-\x{28ff}](●\w+LEAF\d|\w+LEAF\d●)[\x{2801}-\x{28ff}]' screen
    same "$(leaves_without_a_line)" 0
}

candidates_drawn_in_all() {
    hides '… ╮'
    same "$(grep -v candidate screen | grep -o '●' | wc -l)" "$1"
}

leaves_without_a_line() {
    LC_ALL=C sed -E 's/\xe2[\xa0-\xa3]./#/g; s/●/@/g; s/[\xc0-\xff][\x80-\xbf]*/x/g' screen | awk '
        { rows[NR] = $0 }
        END {
            for (y = 3; y < NR - 3; y++)
                for (rest = rows[y]; match(rest, /[A-Z0-9]*@[A-Z0-9]*/); sub(/@/, " ", rest)) {
                    around = ""
                    for (near = y - 1; near <= y + 1; near++)
                        around = around substr(rows[near], RSTART - 1, RLENGTH + 2)
                    lone += around !~ /#/
                }
            print lone + 0
        }'
}

test_the_legend_has_every_mark_that_is_drawn() {
    start_demo 80 24
    press Tab Tab L
    shows '[0-9] +.*mir'
    shows '▲△ miRNA'
    hides '… ╮'
    marks=$(sed -n '/Subnetwork/,$p' screen | sed 's/^.\{36\}//' | grep -oE '[◆●○▲△■□★]' | sort -u)
    for mark in $marks; do
        screen_matches "${mark}[△□]? (seed|candidate|link|miRNA|lncRNA|cancer)"
    done
}

check_each_test_function
finish
