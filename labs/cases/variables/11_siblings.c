// What one arm stores must not be seen in the other.
int pick(int n) {
  int x = 1, y = 2;
  if (n > 0) {
    x = 30;
    putint(y);
  } else {
    y = 40;
    putint(x);
  }
  return x + y;
}

int main() {
  putint(pick(1));
  putint(pick(0));
  return 0;
}
