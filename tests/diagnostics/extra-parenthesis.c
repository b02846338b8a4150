int main() {
  int x = (1 + 2));
  if (x > 1)) x = 0;
  putint(x));
  return y;
}
