// The functions of stdlib.h that return structures. toyc has them for source, but not for clang's IR.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  div_t small = div(-17, 5);
  lldiv_t large = lldiv(1LL << 40, 1000);
  printf("%d %d %lld %lld\n", small.quot, small.rem, large.quot, large.rem);
  return 0;
}
