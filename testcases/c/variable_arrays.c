#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGE = 1 << 18 }; // Ninety arrays of this many `int`s fit no stack.

void multiply(int n, int m, int a[n][m], int b[][n], long product[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      product[i][j] = 0;
      for (int k = 0; k < m; k++) product[i][j] += a[i][k] * b[k][j];
    }
}

int ends(int length) {
  int array[length];
  array[0] = 1, array[length - 1] = 2;
  if (length > 2) return array[0] + array[length - 1];
  return 0;
}

// The callee reads the caller's array, so this is no tail call.
int chain(int depth, int *outer) {
  int own[depth + 1];
  own[depth] = *outer + depth;
  return depth == 0 ? own[0] + *outer : chain(depth - 1, &own[depth]);
}

int deep(int depth, int length) {
  for (;;) {
    char array[length];
    array[length - 1] = depth;
    if (array[length - 1] == (char)depth) break;
  }
  return depth == 0 ? 0 : 1 + deep(depth - 1, length);
}

void scopes(int length) {
  int sum = 0, trips = 0, kept[length / LARGE + 1];
  kept[1] = 77;
  for (int i = 0; i < 90; i++) {
    int array[length];
    array[i] = i;
    if (i % 8) continue;
    sum += array[i] + ends(length);
  }
again: {
    int array[length];
    array[0] = ++trips;
    if (array[0] < 90) goto again;
  }
  int later[2] = {sum, trips};
  printf("%d %d %d %d\n", later[0], later[1], kept[1], deep(90, 4 * length));
}

int main(void) {
  int n, m;
  scanf("%d %d", &n, &m);
  int a[n][m], b[m][n];
  long product[n][n];
  for (int i = 0; i < n * m; i++) a[i / m][i % m] = i, b[i / n][i % n] = 10 - i;
  multiply(n, m, a, b, product);
  int fixed[2][2] = {{1, 2}, {3, 4}};
  printf("%ld %ld ", product[0][1], product[n - 1][n - 1]);
  multiply(2, 2, fixed, fixed, (long (*)[2])product);
  printf("%ld\n", product[0][1]);

  typedef short row[n++];
  row rows[3], *last = rows + 2;
  n = 100;
  memset(rows, 0, sizeof rows);
  (*last--)[1] = 5;
  printf("%zu %zu %zu %zu %td %d\n", sizeof(row), sizeof rows, sizeof a[0], sizeof(char[m][2][m]), last - rows, last[1][1]);

  double (*grid)[m][2] = malloc(4 * sizeof *grid);
  grid[3][m - 1][1] = 2.5;
  struct { char *name; } items[m];
  items[1].name = "item";
  printf("%g %g %s\n", ((double *)grid)[8 * m - 1], ((double (*)[2 * m])grid)[3][2 * m - 1], items[1].name);
  free(grid);

  printf("%d\n", chain(5, &m));
  scopes(LARGE * (m - 3));
  return 0;
}
