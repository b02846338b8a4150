// Each arm sets both variables, in its own way.
int spread(int a, int b) {
  int low, high;
  if (a < b) {
    low = a;
    high = b;
  } else {
    low = b;
    high = a;
  }
  return high * 10 - low;
}

int main() {
  putint(spread(2, 9));
  putch(32);
  putint(spread(8, 3));
  return 0;
}
