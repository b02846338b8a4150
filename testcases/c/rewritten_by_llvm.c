// LLVM's optimiser turns these lines into intrinsics, wide integers and other library functions.
#include <math.h>
#include <stdio.h>
#include <string.h>

struct entry { char tag; long count; } table[3] = {{'a', 5}, {'b', 6}, {'c', 7}};
int codes[8] = {4, 9, 2};

int main(void) {
  int one, exponent, length = 0;
  scanf("%d", &one);
  double whole, fraction = modf(-7.25 * one, &whole), mantissa = frexp(48.0 * one, &exponent);
  printf("%g %g %g %d %ld\n", whole, fraction, mantissa, exponent, lround(2.5 * one));

  unsigned long sum = 0;
  for (long i = 0; i < 300L * one; i++) sum += i + (1L << 50);
  while (codes[length + one - 1]) length++;
  printf("%lu %d %s\n", sum, length, strrchr("x.tar.gz", '.' * one));

  struct entry copy[2];
  copy[1] = table[one];
  copy[0] = table[2];
  printf("%c %ld %ld %d\n", copy[1].tag, copy[1].count, copy[0].count, (int)(&table[2] - table));
  return 0;
}
