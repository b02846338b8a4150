// The phis of a and b read each other. The Allocation view shows the copies that this takes.
int main() {
  int a = getint(), b = getint(), n = getint();
  while (n > 0) {
    int old = a;
    a = b;
    b = old;
    n = n - 1;
  }
  putint(a - b);
  return 0;
}
