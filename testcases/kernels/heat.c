// A stencil on floats.
float now[40][40], next[40][40];

void step(float from[][40], float to[][40], int n) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      to[i][j] = (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]) / 4;
}

int main() {
  int n = getint(), steps = getint();
  for (int i = 0; i < n; i++) now[0][i] = next[0][i] = 1000;
  while (steps--) {
    step(now, next, n);
    step(next, now, n);
  }
  putint(now[3][n / 2] * 100);
}
