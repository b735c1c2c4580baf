/* What the plots of evaluations and the report have in common. */
#pragma once

#include "commands/evaluation/protocol.h"
#include "commands/pictures/plot_type.h"

/* What is held out, in a line. */
char *ow_protocol_caption(const OwProtocol *protocol);
/* Appends " KEY=VALUE" if the call has that option, with a path made absolute. */
void ow_call_pass_option(const OwCall *call, const OwOption *option, GString *command);
