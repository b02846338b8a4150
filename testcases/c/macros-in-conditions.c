// The headers' constants are macros, so the preprocessor can compute with them.
#include <errno.h>
#include <limits.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
#if EOF == -1 && BUFSIZ >= 256 && SEEK_SET + 1 == SEEK_CUR && SEEK_END == 2 && FOPEN_MAX >= 8
  puts("stdio");
#endif
#if UINTPTR_MAX == UINT64_MAX && EXIT_FAILURE && RAND_MAX == INT_MAX && ERANGE != EDOM
  puts("others");
#endif
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
  puts("big-endian");
#elif __SIZEOF_POINTER__ * __CHAR_BIT__ == 64
  puts("little-endian, 64 bits");
#endif
  return alignof(long);
}
