#include <stdio.h>
void f(int n, double d, char *s, short *h) {
  scanf("%*d %hd %[^]%]%lf", h, s, &d);
  printf("%-*.*s %zu%% %c %p", n, n, s, sizeof n, *s, h);
  scanf("%d", n);
  sscanf(s, "%f", &d);
  printf("%s: %d", s, d);
  fprintf(stderr, "%d %d", n);
}
