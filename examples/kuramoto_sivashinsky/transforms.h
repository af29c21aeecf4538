// The context of the program's two externs. fftw.c and cufft.c each define it, and them.
#pragma once

typedef struct transforms transforms;

transforms *create_transforms(int points);
void destroy_transforms(transforms *own);
