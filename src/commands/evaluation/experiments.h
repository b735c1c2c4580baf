/* What eval, compare, sweep and tune have in common. */
#pragma once

#include "commands/evaluation/protocol.h"

#define OW_BASELINES_OPTION                                                                                  \
    {                                                                                                        \
        "baselines", "yes|no", "evaluate the baselines too (default yes)", OW_A_CHOICE                       \
    }

/* The models (OwModel) that models=A,B|all names, and then the baselines unless baselines=no; that of seeds
 * is degree. With `all` the current model comes first. Without models= it is alone, or as with `all` if
 * `all_by_default`. */
GPtrArray *ow_call_models_for(const OwCall *call, const OwProtocol *protocol, bool all_by_default,
                              GError **error);

/* The list after models=; NULL without one, or for `all`. */
const char *ow_named_models(const OwCall *call);
