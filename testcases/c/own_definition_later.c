// The header is the only prototype, and the calls before the definitions are still the program's own.
#include <stdio.h>
#include <stdlib.h>

int (*roll)(void) = rand;

int main(void) {
  srand(3);
  printf("%d %d\n", rand(), roll());
  return 0;
}

void srand(unsigned seed) { printf("seed %u\n", seed); }
int rand(void) { return 4; }
