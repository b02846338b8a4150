// There is no call in `mix`, but it has more live values than there are registers.
int mix(int x) {
  int a = x + 1, b = x * 3, c = x - 5, d = x * 7, e = x + 11;
  int f = x * 13, g = x - 17, h = x * 19, k = x + 23, m = x * 29;
  if (x > 2)
    a = a * m - k;
  return a * b - c * d + e * f - g * h + k * m;
}

int main() {
  putint(mix(1));
  putch(32);
  putint(mix(6));
  return 0;
}
