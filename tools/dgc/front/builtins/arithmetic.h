// Arithmetic on tensors. `what` is the operator or function as the user wrote it, for errors.
//
// A constant zero that is an entry of a tensor is structural: it is the absence of a term, so its product with any
// run-time value is zero and costs nothing. A scalar zero is a number, and 0 * x is NaN where x is.
#pragma once

#include "syntax/lexer.h"
#include "values/tensor.h"

enum { MAX_OPERANDS = 3 };

// Gives one entry from the operands' entries. `variant` is passed through.
typedef const term *scalar_rule(formula *in, int variant, const term *const *entries);

// The rule for a term of kind `variant`.
scalar_rule single_term;

// Applies a rule at each index. Operands have one shape, or are scalars.
tensor elementwise(workspace *work, const char *what, scalar_rule *rule, int variant, const tensor *operands,
                   int count);

tensor apply_prefix(workspace *work, token_kind symbol, tensor operand);
tensor apply_infix(workspace *work, token_kind symbol, tensor left, tensor right);

// `then` where the condition, a scalar, holds, and `otherwise` elsewhere.
tensor choose(workspace *work, tensor condition, tensor then, tensor otherwise);

// The product of an entry of each tensor, honouring structural zeros.
const term *multiply_entries(workspace *work, tensor a, int i, tensor b, int j);

// NumPy's matmul.
tensor matrix_product(workspace *work, const char *what, tensor a, tensor b);
