// Has recursion, floats, globals, a local array, and more values than eight registers hold.
const int weights[4] = {3, 1, 4, 1};
float scale = 0.5;

int depth(int n) {
  if (n < 2) return 1;
  return depth(n / 2) + depth(n - 1) % 7;
}

int main() {
  int n = getint(), seen[6] = {};
  int a = n + 1, b = n * 3, c = n - 5, d = n * n, e = n / 2, f = n % 4, g = 9 - n, i = 0;
  while (i < n) {
    seen[i % 6] = seen[i % 6] + weights[i % 4];
    if (i % 2 && a > c) a = a + b; else d = d - e;
    i = i + 1;
  }
  putint(depth(n) + seen[2]);
  putch(10);
  putfloat(scale * (a + b + c + d + e + f + g));
  return seen[1];
}
