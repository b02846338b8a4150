// The branch is not known. `size` is 8 either way, but `side` is not the same.
int area(int n) {
  int size, side;
  if (n > 0) {
    size = 4 + 4;
    side = 1;
  } else {
    size = 2 * 4;
    side = 2;
  }
  return size * size + side;
}

int main() {
  putint(area(getint()));
  putint(area(getint()));
  return 0;
}
