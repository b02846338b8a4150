// A call that looks pure may set `errno`, so it is neither merged, moved nor deleted.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  const char *huge = "99999999999999999999";
  int failures = 0;
  for (int i = 0; i < 3; i++) {
    errno = 0;
    strtol(huge, NULL, 10);
    failures += errno == ERANGE;
  }
  errno = 0;
  strtod("1e999", NULL);
  printf("%d %d\n", failures, errno == ERANGE);
  return 0;
}
