#include "sylib.h"
int calls;
int next() { return calls++; }

const int MASK = (1 << 4) - 1, PICKED = MASK > 9 ? 'z' : 1 / 1;

int main() {
  int a[4] = {10, 20, 30, 40}, x, y;
  a[next()] += 5;  // the index is worked out once
  a[next()]++;
  --a[next()];
  x = y = a[3] >>= 2;
  printf("%d %d %d %d %d %d\n", a[0], a[1], a[2], x, y, calls);

  printf("%d %d %d %d\n", -17 >> 2, 6 & 3 | 8 ^ 1, ~x & MASK, 1 << 2 + 1);
  printf("%d %d\n", PICKED, x < y ? -1 : x == y ? 0 : 1);

  float f = 7 / 2;
  f += 0.25f, f++;
  x *= 1.55f;  // multiplies as floats, then truncates
  printf("%f %d %f %d\n", f, x, (float) 7 / 2, (int) -2.9f);
  printf("%f %f %f\n", y ? 1 : 2.5f, -0.0000004f, 16777216.0f * 1024);
  printf("\t\"100%%\"\\\x41\101\n");
  return (x = 3, x + 1);
}
