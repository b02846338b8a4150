// Factors a matrix into two triangles, and solves a system with them.
int getint(void);
void putint(int);

static double a[64][64], x[64];

int main(void) {
  int n = getint();
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) a[i][j] = (i * 3 + j * 5) % 11 + (i == j) * 200;
    x[i] = i + 1;
  }
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++) {
      a[i][k] /= a[k][k];
      for (int j = k + 1; j < n; j++) a[i][j] -= a[i][k] * a[k][j];
    }
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++) x[i] -= a[i][j] * x[j];
  for (int i = n - 1; i >= 0; i--) {
    for (int j = i + 1; j < n; j++) x[i] -= a[i][j] * x[j];
    x[i] /= a[i][i];
  }
  putint((int)((x[0] + x[n / 2]) * 1e8));
  return 0;
}
