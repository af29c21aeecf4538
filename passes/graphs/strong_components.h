// The strongly connected components of a directed graph.
#pragma once

#include "support/memory.h"

// [node]: the number of its component. Edges lead only within a component or to one with a smaller number.
int *strong_components(const int_list *edges, int nodes);
