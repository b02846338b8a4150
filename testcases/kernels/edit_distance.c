// Dynamic programming in a table, with a helper to inline.
int a[200], b[200], table[201][201];

int min(int x, int y) {
  if (x < y) return x;
  return y;
}

int main() {
  int n = getint();
  for (int i = 0; i < n; i++) {
    a[i] = i * i % 7;
    b[i] = (i * 5 + i / 3) % 7;
    table[i + 1][0] = table[0][i + 1] = i + 1;
  }
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= n; j++) {
      int replace = table[i - 1][j - 1] + (a[i - 1] != b[j - 1]);
      table[i][j] = min(replace, min(table[i - 1][j], table[i][j - 1]) + 1);
    }
  putint(table[n][n]);
}
