// `strtol` leaves a pointer into the array, so the last call needs its own array.
#include <stdio.h>
#include <stdlib.h>

char *unit;

void amounts(int depth) {
  char amount[] = "12?";
  amount[2] = 'k' + depth;
  if (depth > 0) putchar(*unit);
  if (depth == 3) return;
  strtol(amount, &unit, 10);
  amounts(depth + 1);
}

int main(void) {
  amounts(0);
  putchar('\n');
  return 0;
}
