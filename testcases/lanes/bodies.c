// Each body's float sum keeps its order, because the lanes take a body each.
float x[200], y[200], vx[200], vy[200];

void pull(int n) {
  int i = 0;
  while (i < n) {
    float ax = 0, ay = 0;
    int j = 0;
    while (j < n) {
      if (j == i) {
        j = j + 1;
        continue;
      }
      float dx = x[j] - x[i], dy = y[j] - y[i];
      float force = 1 / (dx * dx + dy * dy + 0.5);
      ax = ax + dx * force;
      ay = ay + dy * force;
      j = j + 1;
    }
    vx[i] = vx[i] + ax * 0.01;
    vy[i] = vy[i] + ay * 0.01;
    i = i + 1;
  }
}

int main() {
  int n = getint(), steps = getint();
  for (int i = 0; i < n; i++) {
    x[i] = i * 37 % 101 * 0.25;
    y[i] = i * 53 % 89 * 0.25;
  }
  while (steps > 0) {
    pull(n);
    for (int i = 0; i < n; i++) {
      x[i] = x[i] + vx[i];
      y[i] = y[i] + vy[i];
    }
    steps = steps - 1;
  }
  int sum = 0;
  for (int i = 0; i < n; i++) {
    int cell = x[i] * 1000 + y[i] * 7;
    sum = sum + cell * (i % 5);
  }
  putint(sum);
  putch(10);
  return 0;
}
