// Opens the user's own operators.
#pragma once

#include "ops.h"

// Replaces each dg.operator by the form that suits its matrix: sum factorisation, sparse rows or dense tiles.
void expand_own_operators(MlirOperation kernel);
