// A polynomial of any total degree whose derivatives and integral have closed forms: two powers of linear functions.
#pragma once

#include "Inputs/samples.h"

static const double ridges[2][4] = {{0.5, 0.3, -0.4, 0.2}, {-0.35, 0.45, 0.25, -0.6}}; // slopes, then the offset
static int ridge_degree;

static inline double dot3(const double a[3], const double b[3]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

// The derivative, `times` over, along `direction`.
static inline double ridge_derivative(const double x[3], const double direction[3], int times) {
  double sum = 0;
  for (int r = 0; r < 2 && times <= ridge_degree; r++) {
    double term = pow(dot3(ridges[r], x) + ridges[r][3], ridge_degree - times);
    for (int k = 0; k < times; k++) term *= (ridge_degree - k) * dot3(ridges[r], direction);
    sum += term;
  }
  return sum;
}

static inline double ridge(const double x[3], int component) { return (void)component, ridge_derivative(x, x, 0); }

static inline double ridge_gradient(const double x[3], int axis) {
  return ridge_derivative(x, (double[]){axis == 0, axis == 1, axis == 2}, 1);
}

// Over the unit box, sheared as in grids.h: the alternating sum of an antiderivative over its corners.
static inline double ridge_integral(int dim, double shear) {
  double sum = 0;
  for (int r = 0; r < 2; r++)
    for (int corner = 0; corner < 1 << dim; corner++) {
      double height = ridges[r][3], factor = 1;
      for (int d = 0; d < 3 && d < dim; d++) {
        const double slope = ridges[r][d] + (d ? shear * ridges[r][d - 1] : 0);
        height += (corner >> d & 1) * slope;
        factor *= (corner >> d & 1 ? 1 : -1) / (slope * (ridge_degree + 1 + d));
      }
      sum += factor * pow(height, ridge_degree + dim);
    }
  return sum;
}
