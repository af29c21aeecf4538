#include "picture.h"

#include "gnuplot.h"
#include "patches.h"

// In pixels: the most that the plot itself takes, and the margins round it.
enum { WIDTH = 680, HEIGHT = 440, LEFT = 96, RIGHT = 148, BELOW = 60, ABOVE = 40 };

// Their lightness changes evenly, so they show no edges that the data lack. The first samples van der Walt and Smith's
// "inferno" (CC0).
static const char *const palettes[] = {[SEQUENTIAL] =
                                           "0 '#000004', 1 '#210c4a', 2 '#57106e', 3 '#8a226a', 4 '#bc3754', "
                                           "5 '#e45a31', 6 '#f98e09', 7 '#f9cb35', 8 '#fcffa4'",
                                       [DIVERGING] = "0 '#0b3268', 1 '#2a6cb0', 2 '#62a5d0', 3 '#b2d2e6', 4 '#f6f5f3', "
                                                     "5 '#f4c0a8', 6 '#e07f64', 7 '#b83432', 8 '#6c0820'"};

static void set_frame(FILE *script, int width, int height, int right, const char *depth) {
  const double across = LEFT + width + right, up = BELOW + height + ABOVE;
  fprintf(script, "set encoding utf8\nset terminal png %s noenhanced font 'sans,11' size %g,%g\n", depth, across, up);
  fprintf(script, "set margins at screen %g, at screen %g, at screen %g, at screen %g\n", LEFT / across,
          (LEFT + width) / across, BELOW / up, (BELOW + height) / up);
  fprintf(script, "set colorbox user origin %g, %g size %g, %g\n", (LEFT + width + 16) / across, BELOW / up,
          18 / across, height / up);
  fputs("set tics out nomirror\nset format cb '%.4g'\n", script);
}

static void set_labels(FILE *script, view shown) {
  fprintf(script, "set label \"%s", shown.title);
  if (shown.time) fprintf(script, ", at t = %g", shown.time);
  fputs("\" at screen 0.5, 1 center offset 0, -1 font ',12'\n", script);
  fprintf(script, "set xlabel \"%s\"\n", shown.across ? shown.across : "x");
  fprintf(script, "set ylabel \"%s\"\n", shown.up ? shown.up : "y");
}

// A file with a table of colours is small. The table needs room for the greys of the text as well.
static void start_colored(FILE *script, int width, int height, view shown) {
  set_frame(script, width, height, RIGHT, "notruecolor");
  set_labels(script, shown);
  fprintf(script, "unset key\nset palette maxcolors 201 defined (%s)\n", palettes[shown.colors]);
  fprintf(script, "set cblabel \"%s\" offset 1\n", shown.name);
}

static range set_colors(FILE *script, range seen, view shown) {
  const double reach = shown.limit ? shown.limit : fmax(-seen.low, seen.high);
  const range span = shown.limit || shown.colors == DIVERGING ? (range){-reach, reach} : seen;
  const double spare = span.high - span.low > 1e-6 * reach ? 0 : 1; // a uniform field needs a range too
  fprintf(script, "set cbrange [%.8g:%.8g]\n", span.low - spare, span.high + spare);
  return span;
}

static void finish_colored(FILE *script, const char *path, range span, view shown) {
  run_script(script, path);
  printf("picture of %s, from %.4g to %.4g: %s\n", shown.name, span.low, span.high, path);
}

static void start_plane(FILE *script, const range box[], view shown) {
  const double across = box[0].high - box[0].low, up = box[1].high - box[1].low;
  const double scale = fmin(WIDTH / across, HEIGHT / up);
  start_colored(script, (int)ceil(scale * across), (int)ceil(scale * up), shown);
  fputs("set view map\n", script);
}

static void start_cube(FILE *script, view shown) {
  start_colored(script, HEIGHT + 100, HEIGHT, shown);
  fputs("unset margins\nset view 62, 125, 1.07\nset view equal xyz\nset xyplane 0\nset border 31\nset zlabel 'z'\n"
        "set xtics offset 0.5, -0.4\nset ytics offset -0.5, -0.4\n",
        script);
}

void write_picture(const char *path, const dg_space *space, const dg_field *field, view shown) {
  range box[3] = {{shown.left, shown.right}, {shown.bottom, shown.top}};
  if (shown.left == shown.right) find_extent(space, shown.dim, box);
  FILE *script = open_script();
  if (shown.dim == 2)
    start_plane(script, box, shown);
  else
    start_cube(script, shown);
  for (int axis = 0; axis < shown.dim; axis++)
    fprintf(script, "set %crange [%g:%g]\n", "xyz"[axis], box[axis].low, box[axis].high);
  if (shown.shades) fprintf(script, "set pm3d interpolate %d, %d\n", shown.shades, shown.shades);
  fputs("$patches << END\n", script);
  const range seen = print_patches(script, space, field, shown.dim, box);
  fputs("END\n", script);
  const range span = set_colors(script, seen, shown);
  fprintf(script, "splot $patches using 1:2:%s with pm3d\n", shown.dim == 2 ? "(0):3" : "3:4");
  finish_colored(script, path, span, shown);
}

void write_grid_picture(const char *path, const double *values, int across, int up, view shown) {
  const size_t count = (size_t)across * up;
  const double dx = (shown.right - shown.left) / across, dy = (shown.top - shown.bottom) / up;
  range seen = empty_range;
  for (size_t i = 0; i < count; i++) seen = including(seen, values[i]);
  FILE *script = open_script();
  start_colored(script, WIDTH, HEIGHT * 3 / 4, shown);
  const range span = set_colors(script, seen, shown);
  fprintf(script, "set xrange [%g:%g]\nset yrange [%g:%g]\n", shown.left, shown.right, shown.bottom, shown.top);
  fprintf(script, "plot '-' binary array=(%d,%d) transpose format='%%double'", across, up);
  fprintf(script, " dx=%.17g dy=%.17g origin=(%.17g,%.17g) with image\n", dx, dy, shown.left + dx / 2,
          shown.bottom + dy / 2);
  fwrite(values, sizeof *values, count, script);
  finish_colored(script, path, span, shown);
}

void write_curves(const char *path, const curve *curves, int count, view shown) {
  static const char *const colors[] = {"#2a6cb0", "#d9541e", "#202020"};
  FILE *script = open_script();
  shown.up = shown.name;
  set_frame(script, WIDTH, HEIGHT * 3 / 4, 30, "truecolor");
  set_labels(script, shown);
  fputs("set key bottom left Left reverse\nset offsets 0, 0, graph 0.03, graph 0.03\nplot", script);
  for (int c = 0; c < count; c++)
    fprintf(script, " '-' title \"%s\" with %s linecolor '%s',", curves[c].name,
            curves[c].is_dotted ? "points pointtype 7 pointsize 0.7" : "lines linewidth 2", colors[c % 3]);
  for (const curve *each = curves; each < curves + count; each++) {
    for (int64_t i = 0; i < each->count; i++) fprintf(script, "\n%g %g", each->points[i][0], each->points[i][1]);
    fputs("\ne", script);
  }
  fputc('\n', script);
  run_script(script, path);
  printf("picture of %s: %s\n", shown.name, path);
}
