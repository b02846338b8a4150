// Euclid's algorithm. At -O1, `a` and `b` become a pair of phis.
int gcd(int a, int b) {
  while (b != 0) {
    int rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

int main() {
  putint(gcd(1071, 462));
  putch(10);
  return 0;
}
