// 64 bits and doubles at their edges, and math.h.
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>

static uint64_t state = 88172645463325252u, hash;

static uint64_t next(void) {
  state ^= state << 13, state ^= state >> 7, state ^= state << 17;
  return state;
}

static void mix(uint64_t x) { hash = hash * 1099511628211u ^ x; }

typedef union { uint64_t bits; double real; } Pun;

/* Many have the least or the greatest exponents. */
static double any_double(void) {
  Pun pun = {next()};
  if (next() % 3 == 0) pun.bits = (pun.bits & 0x803fffffffffffff) | (next() % 2 ? 0 : 0x7fc0000000000000);
  if (next() % 3 == 0) pun.bits = (pun.bits & 0x81ffffffffffffff) | 0x3f00000000000000;
  return pun.real;
}

int main(void) {
  for (int i = 0; i < 1500; i++) {
    uint64_t n = next(), d = next();
    n >>= next() % 64;
    d = d >> next() % 64 | 2;
    int64_t signed_n = i % 2 ? n : -n, signed_d = i % 3 ? d : -d;
    mix(n / d), mix(n % d), mix(n / d * d / d), mix(signed_n / signed_d), mix(signed_n % signed_d);
    mix((Pun){.real = (float)n}.bits), mix((Pun){.real = (float)signed_n}.bits), mix((Pun){.real = n}.bits);
    mix((uint64_t)(n * 0.75)), mix((int64_t)(signed_n * 0.75));
  }
  printf("%lx\n", hash);
  for (int i = 0; i < 6000; i++) {
    double n = any_double(), quotient = n / any_double();
    mix(isnan(quotient) ? 0 : (Pun){.real = quotient}.bits);
  }
  printf("%lx\n", hash);
  volatile double x = 0.7;
  printf("%.12f %.12f %.12f %.12f %.12f\n", sqrt(x), sin(x), exp(x), log(x), pow(x, 2.5));
  printf("%g %g %g %g %g %g\n", floor(-x), ceil(x), round(x * 5), fabs(-x), fmod(5, x), atan2(x, -1));
  printf("%.6f %g %g %ld\n", sqrtf(x), DBL_MAX * (x + 1), DBL_MIN * x, lround(x * 100));
}
