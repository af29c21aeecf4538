// Arithmetic on a modal field acts on its coefficients, which is right only for what is linear in the field.
#pragma once

#include "values/tensor.h"

// Fails, at the operation that is to blame, unless each term is zero or a sum of modal fields, each scaled by what is
// constant in an item.
void require_linear(term_list roots, place at, MlirLocation statement);

// Whether any term depends on a field of that modal space.
bool reads_modes(term_list roots, place at);
