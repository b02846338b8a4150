// Each value is worked out from constants.
int main() {
  int width = 6, height = 7;
  int area = width * height;
  int rest = area - width + 1;
  putint(rest + getint());
  return 0;
}
