// An `int` has 32 bits, and wraps.
int main() {
  int big = 2147483647;
  int next = big + 1;
  int is_negative = next < 0;
  putint(is_negative);
  putint(big * big);
  return 0;
}
