// A processor overlaps the turns of a loop, but looks only a hundred or so instructions ahead. So a body in which
// divisions, roots and functions wait for each other leaves most of its pipes idle. Cut into stages that each run over
// several points, it keeps them busy.
#pragma once

#include "lowering/emit.h"

// Emits all but the last stage of the roots, each followed by a dg.pause. Gives the terms that are left, in order.
term_list emit_early_stages(term_emitter *terms, term_list roots, term_list order);
