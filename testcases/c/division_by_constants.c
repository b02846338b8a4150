// Each division by a constant must agree with the same by a variable, on both sides of the multiples.
#include <stdio.h>

volatile unsigned long long one = 1;
int wrong;
unsigned long long digest;

#define TRY(type, n, d) \
  wrong += (type)(n) / (type)d != (type)(n) / (type)(d * one) || (type)(n) % (type)d != (type)(n) % (type)(d * one), \
  digest = digest * 3 + (type)(n) / (type)d + (type)(n) % (type)d
#define ALL(d) \
  for (int i = -1; i <= 1; i++) { \
    TRY(unsigned, (unsigned)n / d * d + i, d); \
    TRY(unsigned long long, n / d * d + i, d); \
    TRY(long long, n / d * d + i, d); \
  }

void check(unsigned long long n) {
  ALL(7)
  ALL(10)
  ALL(1000000007)
  ALL(1073741823)
  ALL(2147483647)
}

int main(void) {
  unsigned long long n = -1;
  for (int i = 0; i < 128; i++, n = n * 6364136223846793005 + 11) check(n >> i % 64), check(~0ull << i % 64);
  printf("%d %llu\n", wrong, digest);
}
