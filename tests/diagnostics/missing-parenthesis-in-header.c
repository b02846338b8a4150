int main() {
  int n = getint();
  while (n > 0 {
    n = n - 1;
  }
  if (n == 0
    return 1;
  return total;
}
