/* A few made-up rows of each format, and all that they must be read as. */
#include "tests/support/reading.h"

static void tidy_tables(void **state G_GNUC_UNUSED)
{
    CHECK_SAMPLES(
        {"t.tsv", NULL, "gene1\tgene2\tx\ty\tnote\nA\tB\t0.5\t0\tok\nA\tC\t\t0.25\tok\n",
         "x gene-gene: A>B*0.5; y gene-gene: A>C*0.25"},
        {"t.tsv", NULL, "gene\tsample\tsite\tfold\nA\tS1\tLUAD\t3\n", "t sample-gene: S1>A; S1.site=LUAD"},
        {"t.tsv", "site=organ", "sample\tgene\tsite\torgan\nS1\tA\tLUAD\tlung\n",
         "t sample-gene: S1>A; S1.site=lung"},
        {"t.tsv", NULL, "gene1\tgene2\tnote\nA\tB\t\n", "t gene-gene: A>B"},
        {"t.tsv", NULL, "lncrna\tmirna\nH19\tmir-1\n", "t mirna-lncrna: mir-1>H19"},
        {"t.tsv", NULL, "cancer\tname\nC1\tA cancer\n", "C1.name=A cancer"},
        {"t.tsv", NULL, "disease\tname\tis_cancer\tdoid\nD1\tOne\t1\t\n", "D1.name=One; D1.is_cancer=1"},
        {"t.tsv", NULL, "gene\tlength\nA\t120\n", "A.length=120"},
        {"t.tsv", NULL, "HGNC,refseq.ID,aa.length\nA,NM_1,90\nA,NM_2,120\nA,NM_3,100\n", "A.length=120"},
        {"t.tsv", "as=drug-gene", "gene\tdrug\nA\tD1\n", "t drug-gene: D1>A"},
        {"t.txt", "as=gene-gene", "BRCA1 BRCA2 0.5\n", "t gene-gene: BRCA1>BRCA2*0.5"},
        {"t.txt", "as=gene-gene", "left right size\nA B 0.5\n", "size gene-gene: A>B*0.5"},
        {"t.txt", "as=sample-gene", "sample\tlocus\nS1\tA\nS1\tB\n", "t sample-gene: S1>A S1>B"},
        {"t.txt", "as=gene-gene", "V1,V2\nA,B\n", "t gene-gene: A>B"},
        {"t.txt", "as=gene-gene", "My screen, May\nA,B,0.5\n", "t gene-gene: A>B*0.5; line 1: a title"},
        {"t.tsv", NULL, "gene1,gene2,entrez1,padj\nA,B,7157,0.01\n", "t gene-gene: A>B"},
        {"t.tsv", NULL, "sample,gene,mutated\nS1,A,0\nS1,B,1\n",
         "t sample-gene: S1>B; line 2: marked as not altered"},
        {"t.txt", "as=sample-gene", "S1,A,0\nS1,B,1\n", "t sample-gene: S1>B; line 1: marked as not altered"},
        {"t.txt", "as=gene-sample", "A\tS1\n", "t sample-gene: S1>A"},
        {"t.txt", "as=sample-gene", "S1\t7157\t1\nS2\t672\t1\n", "t sample-gene: S1>7157 S2>672"},
        {"t.txt", "as=mirna-disease", "mir-1;Leukemia, Acute\nmir-2;Cancer\n",
         "t mirna-disease: mir-1>Leukemia, Acute mir-2>Cancer"});
}

#define STRING "protein1 protein2 fusion combined_score\n"
#define BIOGRID                                                                                              \
    "#ID\tOfficial Symbol Interactor A\tOfficial Symbol Interactor B\tExperimental System Type\t"            \
    "Organism ID Interactor A\tOrganism ID Interactor B\n"                                                   \
    "1\tA\tB\tphysical\t9606\t9606\n2\tA\tC\tgenetic\t9606\t9606\n3\td\te\tphysical\t10090\t10090\n"

static void networks(void **state G_GNUC_UNUSED)
{
    CHECK_SAMPLES(
        {"s", NULL, STRING "P1 P2 0 900\nP2 P1 0 900\nP3 P1 50 200\nP1 P3 50 200\n",
         "fusion gene-gene: P3>P1*0.05 P1>P3*0.05; "
         "combined_score gene-gene combined: P1>P2*0.9 P2>P1*0.9 P3>P1*0.2 P1>P3*0.2"},
        {"s", NULL, STRING "P1 P2 0 900\nP2 P1 0 901\n",
         "fusion gene-gene:; combined_score gene-gene combined: P1>P2*0.9 P2>P1*0.901"},
        {"s", "min=700", STRING "P2 P1 0 700\nP1 P3 800 699\n",
         "fusion gene-gene:; combined_score gene-gene combined: P2>P1*0.7"},
        {"9606.protein.links.txt", "min=0.7", "protein1 protein2 combined_score\nP1 P2 700\nP1 P3 699\n",
         "string gene-gene: P1>P2*0.7"},
        {"b", NULL, BIOGRID,
         "b gene-gene: A>B; line 3: another type of interaction; line 4: another species"},
        {"b", "type=all", BIOGRID, "b gene-gene: A>B A>C; line 4: another species"},
        {"b", "species=Mus musculus", BIOGRID,
         "b gene-gene: d>e; line 2: another species; line 3: another species"},
        {"b", "species=rat", BIOGRID,
         "refused: b: no row is left (another species, such as \"9606\"); choose with species="},
        {"h", NULL, "A\t00001\tNP_1.1\tB\t00002\tNP_2.1\tin vivo\t1,2\n", "h gene-gene: A>B"},
        {"f", NULL, "Gene1\tGene2\tAnnotation\tDirection\tScore\nA\tB\tpredicted\t-\t0.9\n",
         "f gene-gene: A>B*0.9"},
        {"n.sif", NULL, "A binds B C\nD\nC binds E\n",
         "n gene-gene: A>B A>C C>E; line 2: a node without edges"},
        {"n", NULL, "A\tpp\tB\n", "n gene-gene: A>B"},
        {"n", NULL, "A\tpp\tB\tCHEBI:1\n", "n gene-gene: A>B; line 1: not between two proteins"},
        {"a", "as=gene-gene; weight=none", ",A,B\nA,0,0.5\nB,0,0\n", "a gene-gene: A>B"},
        {"g", "weight=none",
         "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">"
         "<key id=\"w\" for=\"edge\" attr.name=\"weight\" attr.type=\"double\"/>"
         "<graph edgedefault=\"directed\"><node id=\"A\"/><node id=\"B\"/>"
         "<edge source=\"A\" target=\"B\"><data key=\"w\">0.5</data></edge></graph></graphml>",
         "g gene-gene: A>B"},
        {"g", NULL,
         "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\"><graph edgedefault=\"directed\"><node "
         "id=\"A\"/><node id=\"B\"/><edge source=\"A\" target=\"B\"/></graph></graphml>",
         "g gene-gene: A>B"});
}

#define MITAB_TAIL "\t-\t-\tpubmed:1\ttaxid:9606(human)\ttaxid:9606(human)\t"
#define SIGNOR_ROWS                                                                                          \
    "A\tprotein\tP1\tUNIPROT\tB\tprotein\tP2\tUNIPROT\t0.4\nA\tprotein\tP1\tUNIPROT\tAB\tcomplex\tS-"        \
    "C1\tSIGNOR\t0.9\n"

static void interaction_databases(void **state G_GNUC_UNUSED)
{
    CHECK_SAMPLES(
        {"huri", NULL,
         "-\tuniprotkb:P2-1\tensembl:ENST01.1|ensembl:ENSG01.8\tensembl:ENSG02.1\t-\t-" MITAB_TAIL
         "-\t-\t-\tauthor score:0.9\n",
         "huri gene-gene: ENSG01.8>ENSG02.1"},
        {"huri", NULL, "ENSG00000000005\tENSG00000061656\n",
         "huri gene-gene: ENSG00000000005>ENSG00000061656"},
        {"grid", NULL,
         "entrez gene/locuslink:1\tentrez gene/locuslink:2\tbiogrid:1|entrez gene/locuslink:A\tentrez "
         "gene/locuslink:B\t-\t-" MITAB_TAIL "psi-mi:\"MI:0407\"(direct interaction)\n"
         "x:1\tx:3\t-\t-\t-\t-" MITAB_TAIL "psi-mi:\"MI:0794\"(synthetic genetic interaction)\n",
         "grid gene-gene: A>B; line 2: another type of interaction"},
        {"s", NULL, "ENTITYA\tTYPEA\tIDA\tDATABASEA\tENTITYB\tTYPEB\tIDB\tDATABASEB\tSCORE\n" SIGNOR_ROWS,
         "s gene-gene: A>B*0.4; line 3: not between two proteins"},
        {"s", NULL, SIGNOR_ROWS, "s gene-gene: A>B; line 2: not between two proteins"},
        {"b", NULL,
         "GeneA,GeneB,SymbolA,SymbolB,p(Wrong),p(No Interaction),p(Interaction)\n1,2,A,B,0.1,0.1,0.8\n",
         "b gene-gene: A>B"},
        {"w", NULL, "fromNode\ttoNode\tweight\tdirection\tfromAltName\nA\tB\t0.2\tundirected\tNA\n",
         "w gene-gene: A>B*0.2"},
        {"s", NULL,
         "#node1\tnode2\tnode1_string_internal_id\tgene_fusion\tcoexpression\tcombined_"
         "score\nA\tB\t1850773\t0\t0.5\t0.6\n",
         "gene_fusion gene-gene:; coexpression gene-gene: A>B*0.5; combined_score gene-gene combined: "
         "A>B*0.6"},
        {"n", NULL,
         "[{\"CXVersion\":\"2.0\",\"hasFragments\":false},{\"attributeDeclarations\":[{\"nodes\":{\"name\":{"
         "\"a\":\"n\"}},\"edges\":{\"Score\":{\"a\":\"w\"}}}]},"
         "{\"edges\":[{\"id\":0,\"s\":0,\"t\":1,\"v\":{\"w\":0.5}}]},{\"nodes\":[{\"id\":0,\"v\":{\"n\":"
         "\"A\"}},{\"id\":1,\"v\":{\"n\":\"B\"}}]}]",
         "n gene-gene: A>B*0.5"},
        {"n", NULL,
         "[{\"nodes\":[{\"@id\":4,\"n\":\"A\"},{\"@id\":5,\"n\":\"B\"}]},{\"edges\":[{\"@id\":9,\"s\":4,"
         "\"t\":5}]},{\"edgeAttributes\":[{\"po\":9,\"n\":\"weight\",\"v\":\"0.25\"}]}]",
         "n gene-gene: A>B*0.25"},
        {"n", NULL, "[{\"nodes\":[{\"@id\":4,\"n\":\"A\"},",
         "refused: n: the JSON is malformed or cut short"},
        {"a", NULL, ",A,B\nA,1,0.5\nB,0.5,1\n",
         "refused: a: an adjacency matrix whose names are no known genes; it loads with as=gene-gene"},
        {"a", NULL, ",B,A\nA,0.5,1\nB,1,0.5\n",
         "refused: a: an adjacency matrix whose names are no known genes; it loads with as=gene-gene"},
        {"a", "as=mirna-disease", ",D1,D2\nm1,1,0\nm2,0,1\n", "a mirna-disease: m1>D1 m2>D2"});
}

static void cohorts(void **state G_GNUC_UNUSED)
{
    CHECK_SAMPLES(
        {"c", NULL,
         "SAMPLE_NAME\tPRIMARY_SITE\tGENE_NAME\tMETHYLATION\nS1\tlung\tA_ENST01\tH\nS1\tlung\t\tL\n",
         "c sample-gene: S1>A:hypermethylation; S1.site=lung; line 3: a missing name"},
        {"c", NULL, "SAMPLE_NAME\tGENE_SYMBOL\tMETHYLATION\tCOSMIC_PHENOTYPE_ID\nS1\tA\tL\tCOSO1\n",
         "c sample-gene: S1>A:hypomethylation; S1.classification=COSO1"},
        {"c", NULL, "COSMIC_PHENOTYPE_ID\tPRIMARY_SITE\nCOSO1\tlung\n",
         "COSO1.site=lung; COSO1.PRIMARY_SITE=lung"},
        {"c", NULL,
         "#Patient Identifier\tSample "
         "ID\tType\n#1\t1\t1\nPATIENT_ID\tSAMPLE_ID\tCANCER_TYPE\nP1\tS1\tGlioma\n",
         "S1.site=Glioma; S1.patient=P1; S1.PATIENT_ID=P1; S1.CANCER_TYPE=Glioma"},
        {"c", NULL, "PATIENT_ID\tAGE\tSEX\nP1\t61\t[Not Available]\n", "P1.AGE=61"},
        {"c", NULL, "sample,sex,os_event\nS1,0,1\n", "S1.sex=0; S1.os_event=1"},
        {"c", NULL, "sample\tlocus\nS1\tA\nS1\tB\n", "refused: c: unknown layout"});
}

#define BETAS "Hugo_Symbol\tS1\tS2\nA\t0.9\t0.1\nB\t1\t0.7\n"

static void matrices(void **state G_GNUC_UNUSED)
{
    CHECK_SAMPLES(
        {"m", NULL, "sample\tA\tB\nS1\t0\t1\nS2\t1\t0\n", "m sample-gene: S1>B S2>A"},
        {"m", NULL, "gene,S1,S2,S3,note\nA,0,1,0,ok\nTotal,0,9,0,\n",
         "m sample-gene: S2>A; line 1: a column of words; line 3: a comment or total"},
        {"m", NULL, "gene,S1,S2\nA,0,1\nB,1,0\n", "m sample-gene: S2>A S1>B"},
        {"m", NULL, "TCGA-1\tTCGA-2\nA\t0\t1\n", "m sample-gene: TCGA-2>A"},
        {"m", NULL, "cytoband\t8q24\n", "refused: m"},
        {"m", NULL, "S1,S2,sample\n0,1,TP53\n", "m sample-gene: S2>TP53"},
        {"m", NULL, ",X,Y\nP,0,1\n", "refused: m:1: a matrix, but which way round"},
        {"m", NULL, "sample\tTCGA-1\tTCGA-2\nA\t0\t1\n", "m sample-gene: TCGA-2>A"},
        {"m", "as=gene-sample", "sample\tS1\tS2\nA\t0\t1\n", "m sample-gene: S2>A"},
        {"m", NULL, "sample,A,B\nS1,FALSE,True\n", "m sample-gene: S1>B"},
        {"m", NULL, "gene\tTCGA-1\tTCGA-2\tTCGA-3\nA\tMUT\t\tWT\nB\t\t3'UTR;Missense_Mutation;\tAMP\n",
         "m sample-gene: TCGA-1>A:mutation TCGA-2>B~non-coding TCGA-2>B:missense TCGA-3>B:amplification"},
        {"cna", "as=gene-sample", ",X,Y,V\nP,WT,HOMDEL,WT\n", "cna sample-gene: Y>P:deletion"},
        {"m", "as=gene-sample", "gene,S1,S2\nA,GAIN,WT\nB,MUT: V600E,fusion\n",
         "m sample-gene: S1>B:mutation S2>B:fusion"},
        {"m", "as=gene-sample", "gene,S1,S2\nA,UP,WT\nB,MUT,MUT\n", "refused: m:2: is \"UP\" an alteration?"},
        {"m", "as=gene-sample", "gene,S1,S2\nA,AMP,-2\nB,MUT,MUT\n",
         "refused: m:2: is \"-2\" an alteration?"},
        {"m", NULL, "gene,alteration,effect\nA,MUT,missense\nB,AMP,fusion\n",
         "refused: m: alterations with no column of samples"},
        {"m", "threshold=1", "gene,S1,S2,S3\nA,-1,0,2\n", "m sample-gene: S1>A:deletion S3>A:amplification"},
        {"m", "threshold=0.7", "gene,S1,S2,S3\nA,-1,0,2\n", "m sample-gene: S3>A:amplification"},
        {"m", "as=sample-gene", ",X,Y\nP,0,1\n", "m sample-gene: P>Y"},
        {"m", "as=gene-sample", ",X,Y\nP,0,1\n", "m sample-gene: Y>P"},
        {"m", NULL, "Hugo_Symbol\tEntrez_Gene_Id\tS1\tS2\nA\t7\t1\t0\nB\t8\t-2\tNA\nC\t9\t-1\t2\n",
         "m sample-gene: S1>B:deletion S2>C:amplification"},
        {"m", NULL, "gene\tS1\tS2\nA\t1\t2\n", "refused: m: whole numbers up to 2, which may be counts"},
        {"cnv", NULL, "gene\tS1\tS2\nA\t1\t2\n", "refused: cnv: whole numbers up to 2"},
        {"m", "kind=mutation", "gene\tS1\tS2\nA\t1\t2\n", "m sample-gene: S1>A S2>A"},
        {"m", "kind=copy-number", "gene\tS1\tS2\nA\t1\t2\n", "m sample-gene: S2>A:amplification"},
        {"m", NULL, "gene\tS1\tS2\nA\t-1.5\t1\n", "m sample-gene: S1>A:deletion"},
        {"m", "threshold=2", "gene\tS1\tS2\nA\t-2.5\t1\n", "refused: m: values that are neither"},
        {"m", NULL, "Gene Symbol\tLocus ID\tCytoband\tX\tY\nA\t-7\t1p36\t-2\t1\n",
         "m sample-gene: X>A:deletion"},
        {"m", "kind=mutation; threshold=2", "gene\tS1\tS2\nA\t1\t5\n", "m sample-gene: S2>A"},
        {"m", NULL, BETAS, "refused: m: methylation values; say from which size they count"},
        {"m", "threshold=0.7", BETAS,
         "m sample-gene: S1>A:hypermethylation S1>B:hypermethylation S2>B:hypermethylation"},
        {"m", NULL, "gene\tS1\tS2\nA\t1\t0\nB\t1\n", "refused: m:3: 2 cells, but the header has 3"});
}

static void diseases(void **state G_GNUC_UNUSED)
{
    CHECK_SAMPLES(
        {"o", NULL,
         "# Made up\n# Phenotype\tGene Symbols\tMIM Number\tCyto Location\n{Some cancer, risk of}, 123456 "
         "(3)\tA, A2\t600001\t1p\nOther, type 1 (3)\tB\t600002\t1p\nLocus, 123457 (2)\tL1\t600003\t1p\n",
         "o disease-gene: OMIM:123456>OMIM:600001; OMIM:123456.name=Some cancer, risk of; synonym "
         "OMIM:600001>A; line 4: no MIM number of its own; line 5: a locus, whose gene is not known"},
        {"o", NULL,
         "# MIM Number\tMIM Entry Type (see FAQ)\tEntrez Gene ID (NCBI)\tApproved Gene Symbol "
         "(HGNC)\n600001\tgene\t7\tA2\n123456\tphenotype\n",
         "id OMIM:600001>A2; id 7>A2; line 3: an entry without a gene symbol"},
        {"g", NULL,
         "ncbi_gene_id\tgene_symbol\tassociation_type\tdisease_id\nNCBIGene:7\tA\tMENDELIAN\tOMIM:1\n",
         "g disease-gene: OMIM:1>A"},
        {"p", NULL,
         "database_id\tdisease_name\tqualifier\thpo_id\nOMIM:1\tOne\t\tHP:1\nOMIM:1\tOne\tNOT\tHP:2\n",
         "p disease-phenotype: OMIM:1>HP:1; OMIM:1.name=One; line 3: annotated NOT"},
        {"p", NULL, "OMIM\t123456\t#123456 ONE;;UNO\t\tHP:1\tx\nORPHANET\t5\tTwo\t\tHP:1\tx\n",
         "p disease-phenotype: OMIM:123456>HP:1 ORPHA:5>HP:1; OMIM:123456.name=ONE; ORPHA:5.name=Two"},
        {"d", NULL,
         "format-version: 1.2\n\n[Term]\nid: DOID:2\nname: two\nalt_id: DOID:9\nsynonym: \"a \\\"b\\\"\" "
         "EXACT []\nsynonym: \"c\" RELATED []\nxref: MIM:123456\nxref: NCI:C1\nis_a: DOID:1 ! "
         "one\n\n[Term]\nid: DOID:3\nis_a: DOID:1\nis_obsolete: true\n\n[Typedef]\nid: part_of\n",
         "d doid-doid: DOID:2>DOID:1; xref doid-disease: DOID:2>OMIM:123456; DOID:2.name=two; approved "
         "DOID:2>DOID:2; id "
         "DOID:9>DOID:2; synonym a \"b\">DOID:2; line 13: an obsolete term"},
        {"hp.obo", NULL, "[Term]\nid: HP:2\nis_a: HP:1\n",
         "hp phenotype-phenotype: HP:2>HP:1; approved HP:2>HP:2"},
        {"go.obo", NULL, "[Term]\nid: GO:2\n", "refused: go.obo: an ontology, but neither"},
        {"m", NULL, "alias\tdisease\nBreast Neoplasms\tOMIM:1\n", "id Breast Neoplasms>OMIM:1"});
}

static void rna(void **state G_GNUC_UNUSED)
{
    CHECK_SAMPLES(
        {"r", NULL, "category\tmir\tdisease\tpmid\nx\tmir-1\tGlioma\t1\n", "r disease-mirna: Glioma>mir-1"},
        {"r", NULL,
         "ncRNA Symbol\tncRNA Category\tSpecies\tDisease Name\nH19\tLncRNA\tHomo "
         "sapiens\tGlioma\nc1\tCircRNA\tHomo sapiens\tGlioma\n",
         "r disease-lncrna: Glioma>H19; line 3: another type of molecule"},
        {"r", NULL, "LncRNA,Disease,DOID\nH19,glioma,DOID:1\nH19,other,N/A\n",
         "r disease-lncrna: DOID:1>H19 other>H19; DOID:1.name=glioma; DOID:1.doid=DOID:1"},
        {"r", NULL,
         "miRNA,Species (miRNA),Target Gene,Support Type\nmir-1,hsa,A,Functional MTI "
         "(Weak)\nmir-1,hsa,B,Non-Functional MTI\nmir-1,mmu,c,Functional MTI\n",
         "r mirna-gene: mir-1>A; line 3: not a functional interaction; line 4: another species"},
        {"r", NULL,
         "#cite "
         "us\nmiRNAid\tmiRNAname\tgeneName\tgeneType\n1\tmir-1\tH19\tlincRNA\n1\tmir-1\tA\tprotein_coding\n",
         "r-mirna-lncrna mirna-lncrna: mir-1>H19; r-mirna-gene mirna-gene: mir-1>A"},
        {"r", NULL,
         "ncName\tncType\ttarName\ttarType\torganism\nH19\tlncRNA\tmir-1\tmiRNA\tHomo "
         "sapiens\nH19\tlncRNA\tA\tprotein\tHomo sapiens\nH19\tlncRNA\tXIST\tlncRNA\tHomo sapiens\n",
         "r-mirna-lncrna mirna-lncrna: mir-1>H19; r-lncrna-gene lncrna-gene: H19>A; line 4: two molecules of "
         "one type"});
}

static void identifiers(void **state G_GNUC_UNUSED)
{
    CHECK_SAMPLES(
        {"i", NULL,
         "hgnc_id\tsymbol\tname\tstatus\talias_symbol\tprev_symbol\tentrez_id\nHGNC:1\tA\ta\tApproved\t\"X|"
         "Y\"\tOLD\t7\nHGNC:2\tB~withdrawn\tsymbol withdrawn, see A\nHGNC:3\tC\tc\tEntry Withdrawn\n",
         "approved A>A; id HGNC:1>A; id 7>A; previous OLD>A; synonym X>A; synonym Y>A; previous B>A; line 4: "
         "withdrawn"},
        {"i", NULL,
         "#Format: tax_id "
         "GeneID\n9606\t7\tND1\t-\tX\tMIM:1|Ensembl:ENSG1\t1\t-\t-\t-\tMT-ND1\t-\tO\t-\t20150101\n",
         "approved MT-ND1>MT-ND1; previous ND1>MT-ND1; id 7>MT-ND1; synonym X>MT-ND1; id ENSG1>MT-ND1"},
        {"i", NULL, "#tax_id\tGeneID\tSymbol\n9606\t7\tLOC7\n10090\t8\tb\n",
         "synonym LOC7>LOC7; id 7>LOC7; line 3: another species"},
        {"i", NULL, "#string_protein_id\tpreferred_name\tprotein_size\nP1\tA\t180\n",
         "A.length=180; id P1>A"},
        {"i", NULL,
         "#string_protein_id\talias\tsource\nP1\tOLD\tKEGG_NAME\nP1\tA\tEnsembl_HGNC_symbol\nP1\tQ1\tUniProt_"
         "AC\n",
         "synonym P1>A"},
        {"i", NULL, "Gene stable ID,Gene name\nENSG1,A\n", "id ENSG1>A"});
}

static void gene_sets(void **state G_GNUC_UNUSED)
{
    CHECK_SAMPLES(
        {"s.gmt", NULL, "A pathway\tR-HSA-1\tA\tB\t\nSET:2\tIts name\tC\nEmpty\tna\n",
         "s geneset-gene: A pathway>A A pathway>B SET:2>C; SET:2.name=Its name; line 3: a set with "
         "no name or no genes"},
        {"complexes.gmt", NULL, "K\t\tA\tB\n", "complexes complex-gene: K>A K>B"},
        {"s.txt", "as=complexes", "K\t\tA\tB\n", "s complex-gene: K>A K>B"},
        {"c", NULL,
         "ComplexID\tComplexName\tOrganism\tsubunits(Gene name)\n1\tAB\tHuman\tA;; "
         "B\n2\tAA\tHuman\tA\n3\tab\tRat\ta;b\n",
         "c complex-gene: CORUM:1>A CORUM:1>B; CORUM:1.name=AB; line 3: fewer than two proteins; "
         "line 4: another species"},
        {"9606.tsv", NULL,
         "#Complex ac\tTaxonomy identifier\tIdentifiers (and stoichiometry) of molecules in "
         "complex\nCPX-1\t9606\tP11111-2(1)|CHEBI:1(0)|[Q22222,Q33333](2)\n",
         "complex-portal complex-gene: CPX-1>P11111 CPX-1>Q22222 CPX-1>Q33333"},
        {"c", NULL, "Gene Symbol,Name,Tier\nA,\"a, the first\",2\n",
         "c geneset-gene: CGC>A CGC:tier2>A; A.known=tier 2"},
        {"i", NULL, "SYMBOL\tCANCER_TYPE\tMETHODS\tSAMPLES\nA\tLUAD\tx\t4\n",
         "i geneset-gene: IntOGen:LUAD>A; A.known=intogen; A.known_types=1"},
        {"i", NULL,
         "SYMBOL\tCANCER_TYPE\tMETHODS\tROLE\t2D_CLUSTERS\t3D_CLUSTERS\nA\tLUAD\tx\tAct\t61:61,20:"
         "29\t\nA\tAML\tx\tAct\t\t61,12\n",
         "i geneset-gene: IntOGen:LUAD>A IntOGen:AML>A; A.known=intogen; A.known_role=oncogene; "
         "A.known_types=2; A.known_hotspots=12 61"},
        {"o", NULL, "Hugo Symbol\tGene Type\tOncoKB Annotated\nA\tONCOGENE_AND_TSG\tYes\nB\tNEITHER\tYes\n",
         "o geneset-gene: OncoKB>A OncoKB:oncogene>A OncoKB:TSG>A OncoKB>B; A.known=oncokb; B.known=oncokb"},
        {"n", NULL,
         "entrez\tsymbol\ttype\tcancer_type\tmethod\tNCG_oncogene\tNCG_tsg\n1\tA\tCanonical Cancer "
         "Driver\t\t\t0\t1\n2\tB\tWGS-WES\tglioma\tx\t\t\n",
         "n geneset-gene: NCG>A NCG:TSG>A NCG:screens>B; A.known=ncg"},
        {"mine.txt", NULL, "A\nB\n", "mine geneset-gene: mine>A mine>B"},
        {"mine.txt", NULL, "gene,baseMean,logFC\nA,9,-2\n", "mine geneset-gene: mine>A"});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tidy_tables), cmocka_unit_test(networks),    cmocka_unit_test(interaction_databases),
        cmocka_unit_test(cohorts),     cmocka_unit_test(matrices),    cmocka_unit_test(diseases),
        cmocka_unit_test(rna),         cmocka_unit_test(identifiers), cmocka_unit_test(gene_sets),
    };
    return RUN_TESTS(tests);
}
