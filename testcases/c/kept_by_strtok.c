// `strtok` still points into the array during the last call, so that call needs its own array.
#include <stdio.h>
#include <string.h>

void words(int depth) {
  char pair[] = "?,?";
  pair[0] = 'a' + depth, pair[2] = 'A' + depth;
  if (depth > 0) putchar(*strtok(NULL, ","));
  if (depth == 3) return;
  putchar(*strtok(pair, ","));
  words(depth + 1);
}

int main(void) {
  words(0);
  putchar('\n');
  return 0;
}
