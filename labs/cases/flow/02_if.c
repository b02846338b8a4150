// One path changes `s` and the other does not.
int sign(int n) {
  int s = 0;
  if (n > 0)
    s = 1;
  return s;
}

int main() {
  putint(sign(7));
  putint(sign(-7));
  return 0;
}
