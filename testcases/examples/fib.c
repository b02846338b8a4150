// `n`, and then the first result, must outlive a recursive call, so both are spilled.
// Each reload is the last use of its slot.
int fib(int n) {
  if (n < 2) return n;
  return fib(n - 1) + fib(n - 2);
}

int main() {
  putint(fib(getint()));
  putch(10);
  return 0;
}
