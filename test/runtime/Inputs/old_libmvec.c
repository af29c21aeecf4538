// The SSE2 functions in f64 of the first libmvec.
#include <math.h>

typedef double pair __attribute__((vector_size(16)));

// NOLINTBEGIN(bugprone-reserved-identifier)
pair _ZGVbN2v_exp(pair x) { return (pair){exp(x[0]), exp(x[1])}; }
pair _ZGVbN2v_log(pair x) { return (pair){log(x[0]), log(x[1])}; }
pair _ZGVbN2v_sin(pair x) { return (pair){sin(x[0]), sin(x[1])}; }
pair _ZGVbN2v_cos(pair x) { return (pair){cos(x[0]), cos(x[1])}; }
pair _ZGVbN2vv_pow(pair x, pair y) { return (pair){pow(x[0], y[0]), pow(x[1], y[1])}; }
// NOLINTEND(bugprone-reserved-identifier)
