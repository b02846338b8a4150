// No branch: all the work is in the entry block, and a second block returns.
int main() {
  int a = getint();
  int b = a + 2;
  a = a * b;
  int c = a;
  b = c - b;
  putint(a + b);
  return c;
}
