// Ten values go round a loop, and each trip moves them all along.
int main() {
  int n = getint();
  int a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, k = 9;
  while (n > 0) {
    int t = a + n;
    a = b + c;
    b = c - d;
    c = d + e;
    d = e - f;
    e = f + g;
    f = g - h;
    g = h + k;
    h = k - t;
    k = t;
    n = n - 1;
  }
  putint(a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * k);
  return 0;
}
