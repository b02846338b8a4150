// The division is never executed, and must not stop your pass.
int main() {
  int zero = 0, three = 3, ratio = three * 4;
  if (getint() > 100)
    ratio = ratio / zero;
  putint(ratio);
  return 0;
}
