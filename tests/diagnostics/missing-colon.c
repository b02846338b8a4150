int main() {
  int x = getint();
  switch (x) {
    case 1; return 2;
    default return 3;
  }
  return x ? 1;
}
