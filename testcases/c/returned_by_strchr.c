// The result of `strchr` points into the array, so the last call needs its own array.
#include <stdio.h>
#include <string.h>

void suffixes(const char *outer, int depth) {
  char name[] = "f.?";
  name[2] = 'p' + depth;
  putchar(outer[1]);
  if (depth == 3) return;
  suffixes(strchr(name, '.'), depth + 1);
}

int main(void) {
  suffixes(".o", 0);
  putchar('\n');
  return 0;
}
