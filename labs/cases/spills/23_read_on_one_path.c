// After it is printed, `n` is needed again on one path only.
int report(int n, int again) {
  putch(60);
  putint(n);
  if (again)
    putint(n * 2);
  return again;
}

int main() {
  return report(4, 1) + report(5, 0);
}
