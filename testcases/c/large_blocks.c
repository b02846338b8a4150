// Large blocks take the room that they need, and give it back for blocks of other sizes.
#include <stdio.h>
#include <stdlib.h>

static char *marked(size_t size) {
  char *block = malloc(size);
  block[0] = block[size - 1] = size >> 20;
  return block;
}

int main(void) {
  char *quarters[4];
  for (int i = 0; i < 4; i++) quarters[i] = marked(256 << 20);
  int *small = malloc(sizeof *small);
  *small = 7;
  free(quarters[0]), free(quarters[2]), free(quarters[1]);
  char *most = marked(700 << 20);
  printf("%d %d %d\n", most[0], quarters[3][0], *small);
  free(most), free(quarters[3]);

  int *zeros = calloc(50000, sizeof *zeros), *grown = NULL, sum = zeros[0] + zeros[49999];
  for (int i = 0; i < 400; i++) {
    grown = realloc(grown, (i + 1) * 400);
    grown[i * 100] = i;
  }
  for (int i = 0; i < 400; i++) sum += grown[i * 100];
  printf("%d\n", sum);
  return 0;
}
