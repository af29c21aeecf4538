#include "options.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "ranks.h"

enum { MOST_COUNT = 100000 };

static const struct option known[] = {{"cells", required_argument, NULL, 'n'},
                                      {"end", required_argument, NULL, 'e'},
                                      {"cfl", required_argument, NULL, 'c'},
                                      {"picture", required_argument, NULL, 'p'},
                                      {"series", required_argument, NULL, 's'},
                                      {"frames", required_argument, NULL, 'f'},
                                      {"checkpoint", required_argument, NULL, 'C'},
                                      {"every", required_argument, NULL, 'E'},
                                      {"steps", required_argument, NULL, 'S'},
                                      {"restart", required_argument, NULL, 'R'},
                                      {"help", no_argument, NULL, 'h'},
                                      {0}};

static void print_usage(const char *program, options defaults) {
  printf("usage: %s [options]%s\n%s\n\n", program, defaults.items ? "" : " [MESH.msh]", defaults.about);
  if (defaults.items)
    printf("  --cells N           the number of %s (default: %d)\n", defaults.items, defaults.cells);
  else
    printf("  --cells N           the fineness of the built-in mesh, which a Gmsh file replaces (default: %d)\n",
           defaults.cells);
}

static _Noreturn void help(const char *program, options defaults) {
  print_usage(program, defaults);
  printf("  --end T             the time at which to stop (default: %g)\n"
         "  --cfl C             the time step, over a cautious estimate of the stable one (default: %g)\n"
         "  --picture FILE.png  where to draw the picture (default: %s)\n"
         "  --series FILE.pvd   also write a time series for ParaView\n"
         "  --frames N          the intervals in that series (default: %d)\n",
         defaults.end, defaults.cfl, defaults.picture, defaults.frames);
  if (defaults.can_restart)
    printf("  --checkpoint FILE   keep the state in an HDF5 file: at the start, as it goes and at the end\n"
           "  --every N           the steps between checkpoints (default: %d)\n"
           "  --steps N           stop after this many steps, even before the end time\n"
           "  --restart FILE      go on from a checkpoint\n",
           defaults.checkpoint_steps);
  stop_ranks();
  exit(0);
}

static _Noreturn void help_without_mesh(const char *program, options defaults) {
  print_usage(program, defaults);
  if (!defaults.is_steady) printf("  --end T             the time at which to stop (default: %g)\n", defaults.end);
  printf("  --picture FILE.png  where to draw the picture (default: %s)\n", defaults.picture);
  exit(0);
}

static double number(const char *option, const char *text) {
  char *end;
  const double value = strtod(text, &end);
  if (end == text || *end || !isfinite(value) || value < 0)
    fail("%s takes a number that is not negative, but was given '%s'", option, text);
  return value;
}

static int count(const char *option, const char *text) {
  char *end;
  const long value = strtol(text, &end, 10);
  if (*end || value < 1 || value > MOST_COUNT)
    fail("%s takes a whole number from 1 to %d, but was given '%s'", option, MOST_COUNT, text);
  return (int)value;
}

options read_options(int argc, char **argv, options defaults) {
  if (!defaults.cfl) defaults.cfl = 0.9;
  if (!defaults.frames) defaults.frames = 20;
  if (!defaults.checkpoint_steps) defaults.checkpoint_steps = 100;
  options chosen = defaults;
  for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
    if (strchr("CESR", option) && !defaults.can_restart)
      fail("this example has no checkpoints; --help lists the options");
    if (defaults.items && !defaults.is_on_grid && strchr("csf", option))
      fail("this example has no --cfl, --series or --frames");
    if (defaults.is_steady && option == 'e') fail("this example is steady, and has no --end");
    switch (option) {
    case 'n': chosen.cells = count("--cells", optarg); break;
    case 'e': chosen.end = number("--end", optarg); break;
    case 'c': chosen.cfl = number("--cfl", optarg); break;
    case 'p': chosen.picture = optarg; break;
    case 's': chosen.series = optarg; break;
    case 'f': chosen.frames = count("--frames", optarg); break;
    case 'C': chosen.checkpoint = optarg; break;
    case 'E': chosen.checkpoint_steps = count("--every", optarg); break;
    case 'S': chosen.most_steps = count("--steps", optarg); break;
    case 'R': chosen.restart = optarg; break;
    case 'h':
      if (defaults.items && !defaults.is_on_grid) help_without_mesh(argv[0], defaults);
      help(argv[0], defaults);
    default: fail("--help lists the options");
    }
  }
  if (chosen.cfl == 0) fail("--cfl must be more than 0");
  if (defaults.items && optind < argc) fail("this example takes no mesh, but was given '%s'", argv[optind]);
  if (argc - optind > 1) fail("there is more than one mesh: '%s' and '%s'", argv[optind], argv[optind + 1]);
  if (optind < argc) chosen.mesh = argv[optind];
  return chosen;
}
