/* Who in a group has which gene altered in one way, and who could have. */
#pragma once

#include "data/cohort/group.h"
#include "data/scene.h"

typedef struct {
    OwSparse *of_gene;       /* genes by patients, where the patient's panel has the gene */
    GPtrArray *panels;       /* the distinct ones */
    uint32_t *panel_of;      /* per patient: a place in `panels`, or OW_NONE if they were not assayed */
    uint32_t *altered_genes; /* per patient */
} OwCarriers;

/* A patient whose samples had several panels gets the widest. */
OwCarriers ow_carriers_of(const OwGroup *group, OwKind kind);
void ow_carriers_clear(OwCarriers *carriers);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwCarriers, ow_carriers_clear)

/* Patients by genes, where an alteration of this kind counts and the scene does not hold it out. */
OwSparse *ow_visible_links(const OwScene *scene, const OwGroup *group, OwKind kind);
/* Fails for a group that is too small to say anything. */
bool ow_enough_tumors(uint32_t count, const char *name, GError **error);
