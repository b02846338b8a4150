// Phis that swap, rotate, and outlive their loop.
int main() {
  int n = getint(), a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, before = 0;
  while (n > 0) {
    int t = a;
    before = g;
    if (n % 3) {
      a = b; b = c; c = d; d = e; e = f; f = g; g = t;
    } else {
      a = g; g = t;
    }
    n = n - 1;
  }
  putint(((((((a * 10 + b) * 10 + c) * 10 + d) * 10 + e) * 10 + f) * 10 + g) * 10 + before);
  return 0;
}
