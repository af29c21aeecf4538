// Fills a grid of pixels with the values on elements, which are cut into triangles between their points.
#pragma once

#include <stdint.h>

typedef struct {
  double x, y; // in pixels, from the top left
  double nearness, value;
} vertex;

typedef struct {
  int width, height;
  double *values;   // NaN where nothing is drawn
  double *nearness; // of what is drawn, which hides what is further away
} raster;

raster create_raster(int width, int height);
void destroy_raster(raster *image);

// Leaves every rank with the nearest of what they have all drawn.
void merge_rasters(raster *image);

// Draws a triangle, a quad, or the faces of a hex, from its Lobatto points. The count tells the shape.
void draw_element(raster *image, int dim, const vertex *points, int count);
