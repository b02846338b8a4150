#include <limits.h>
#include <stdlib.h>

int abs(int n) { return n < 0 ? -n : n; }
long labs(long n) { return n < 0 ? -n : n; }
long long llabs(long long n) { return labs(n); }

/* The same numbers as glibc's: each is the sum of those 3 and 31 places before it. */
static unsigned recent[31];
static int oldest = -1;

int rand(void) {
  if (oldest < 0) srand(1);
  unsigned sum = recent[oldest] += recent[(oldest + 28) % 31];
  oldest = (oldest + 1) % 31;
  return sum >> 1;
}

void srand(unsigned seed) {
  int word = recent[0] = seed ? seed : 1;
  for (int i = 1; i < 31; i++) {
    word = 16807 * (word % 127773) - 2836 * (word / 127773);
    recent[i] = word += word < 0 ? INT_MAX : 0;
  }
  oldest = 3;
  for (int i = 0; i < 310; i++) rand();
}
