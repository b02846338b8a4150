// The only stores to these arrays are through a pointer that has been stepped many times.
#include <stdio.h>

#define FIVE(p) p++, p++, p++, p++, p++
#define FORTY(p) FIVE(p), FIVE(p), FIVE(p), FIVE(p), FIVE(p), FIVE(p), FIVE(p), FIVE(p)

int global[41];

int main(void) {
  int local[41], *p = global, *q = local;
  local[40] = 1;
  FORTY(p), FORTY(q);
  *p = 2, *q = 3;
  printf("%d %d\n", global[40], local[40]);
  return 0;
}
