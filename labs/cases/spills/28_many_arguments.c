// The arguments that get no register come on the stack.
int weigh(int a, int b, int c, int d, int e, int f, int g) {
  putint(g);
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g;
}

int main() {
  int x = getint();
  putint(weigh(x, x + 1, x + 2, x + 3, x + 4, x + 5, x + 6) - x);
  return 0;
}
