// Prints the square of the speed of sound at a pressure of 35, as each of two modules has it.
#include <cstdio>

#include "single.h"
#include "sound.h"

int main() {
  sound_plan *first = nullptr;
  single_plan *second = nullptr;
  double a = 0, b = 0;
  if (sound_create(10, &first) || single_create(10, &second) || sound_speed(first, 35, &a) ||
      single_speed(second, 35, &b))
    return std::puts(dg_error()), 1;
  std::printf("%.3f %.3f\n", a * a, b * b);
  sound_destroy(first);
  single_destroy(second);
}
