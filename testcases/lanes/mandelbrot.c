// An inner loop of uneven length, in floats.
int depth[48][96];

int escape(float re, float im, int limit) {
  float x = 0, y = 0;
  int n = 0;
  while (n < limit) {
    if (x * x + y * y > 4) return n;
    float next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
    n = n + 1;
  }
  return limit;
}

int main() {
  int rows = getint(), columns = getint(), limit = getint();
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < columns; c++)
      depth[r][c] = escape(c * 3.0 / columns - 2, r * 2.0 / rows - 1, limit);
  int inside = 0, total = 0;
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < columns; c++) {
      total = total + depth[r][c] * (r + 1);
      if (depth[r][c] == limit) inside = inside + 1;
    }
  putint(inside);
  putch(32);
  putint(total);
  putch(10);
  return 0;
}
