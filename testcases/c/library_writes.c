// Each call changes or reads memory that the code around it also uses.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int comparisons, weight;

int by_weight(const void *a, const void *b) {
  comparisons++;
  return weight * (*(const int *)a - *(const int *)b);
}

int main(void) {
  char text[8] = "ab cd e";
  strtok(text, " ");
  text[5] = ' ';
  strtok(NULL, " ");
  printf("%d\n", text[5]);

  int length = -1, items[3] = {2, 3, 1};
  printf("four%n\n", &length);
  printf("%d\n", length);

  char digits[4] = "7x", *end = NULL;
  strtol(digits, &end, 10);
  digits[1] = 'x';
  *end = 'y';
  printf("%c\n", digits[1]);

  digits[0] = '7';
  *strchr(digits, '7') = '8';
  printf("%c\n", digits[0]);

  comparisons = 0, weight = -1;
  qsort(items, 3, sizeof(int), by_weight);
  weight = 1;
  printf("%d %d\n", items[0], comparisons > 0);

  // The source of a copy is read, so the first store is not dead.
  digits[0] = '1';
  strcpy(text, digits);
  digits[0] = '2';
  printf("%c%c\n", text[0], digits[0]);
  return 0;
}
