
/* What cminus-f adds. A program may have its own functions of these names. */
#include <stdlib.h>

__attribute__((weak)) int input(void) { return getint(); }

__attribute__((weak)) void output(int value) { printf("%d\n", value); }

__attribute__((weak)) void outputFloat(float value) { printf("%f\n", value); }

__attribute__((weak)) void neg_idx_except(void) {
  puts("negative index exception");
  exit(0);
}
