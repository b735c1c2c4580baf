/* The report's section on altered subnetworks. */
#include "commands/cohort/subnetworks_command.h"
#include "commands/report/sections.h"

enum { NAMED_SUBNETWORKS = 3, NAMED_GENES = 5 };

static const char METHOD[] =
    "Each gene's p from the driver test, which uses no list of known drivers, was combined with a prior that "
    "grows with the heat that it receives from the other genes. Genes with a posterior above 0.3 formed "
    "connected components, which were divided into communities (Blondel et al. 2008). Each community was "
    "tested on its own genes, and those that were not significant were pooled where they touch and tested "
    "again. One test compares the genes' evidence and closeness with the best component in 1,000 shuffles of "
    "the evidence among genes of like degree. The other is an exact test of the set's mutual exclusivity "
    "within strata of site, assay and burden, with Bonferroni's correction. They share a family-wise error "
    "rate of 0.05, four parts to one.";

static void state_subnetworks(OwReport *report, const OwSubnetworks *found)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(found->significant_count, NAMED_SUBNETWORKS); i++) {
        const OwSubnetwork *row = found->rows->pdata[i];
        g_autofree char *genes = ow_subnetwork_leading_genes(report->state->scene->data, row, NAMED_GENES);
        g_string_append_printf(text, "%s%s (%sp = %.2g", i ? "; " : "", genes,
                               row->p_exclusive <= OW_SUBNETWORK_P ? "overlapping less than by chance, " : "",
                               row->p);
        if (row->parts->len > 0)
            g_string_append_printf(text, ", for its %u parts together", row->parts->len);
        g_string_append_c(text, ')');
    }
    ow_report_finding(report, "%u significant%s %s.", found->significant_count,
                      found->significant_count > NAMED_SUBNETWORKS ? ", led by" : ":", text->str);
}

void ow_report_subnetworks(OwReport *report)
{
    static const char *const columns[] = {"subnetwork", "size",     "p",         "genes", "status",
                                          "name",       "patients", "exclusive", "parts", NULL};
    ow_page_section(report->page, "Subnetworks");
    if (!ow_report_columns(report,
                           "Connected genes that are more altered, or more exclusive, than chance would make "
                           "them. A p is for a whole row, and not for one of its genes or parts. A candidate "
                           "is a lead, and no finding.",
                           "subnetworks", columns))
        return;
    ow_report_method(report, METHOD);
    OwCall call = ow_report_call(report);
    g_autoptr(GError) failure = NULL;
    g_autoptr(OwSubnetworks) found = ow_call_subnetworks(&call, &failure);
    if (!found) {
        ow_report_failure(report, failure);
        return;
    }
    if (found->rows->len > 0)
        ow_report_plot(report, &ow_subnetworks_plot, NULL);
    if (found->significant_count == 0) {
        ow_report_finding(report, "None is significant at a family-wise p of %g.", OW_SUBNETWORK_P);
        return;
    }
    state_subnetworks(report, found);
    ow_report_plot(report, &ow_oncoplot_plot, (const char *[]){"rows=subnetworks", NULL});
}
