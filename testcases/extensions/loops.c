#include <stdio.h>
#define N 5
#define LAST (N - 1)

int main(void) {
  int squares[] = {0, 1, 4, 9, 16};
  for (int i = 0, j = LAST; i < j; i++, j--) {
    int t = squares[i];
    squares[i] = squares[j], squares[j] = t;
  }
  for (int i = 0; i < N; ++i) {
    if (i == 2) continue;  // goes to the step
    printf("%d%c", squares[i], i == LAST ? '\n' : ' ');
  }

  int n = 0;
  do {
    if (++n % 2) continue;  // goes to the test
    printf("%d ", n);
  } while (n < 7);
  for (;;) if (n-- == 3) break;
  printf("%d\n", n);
  return n;
}
