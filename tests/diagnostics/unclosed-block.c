int main() {
  int x = getint();
  if (x) {
    putint(x);
  return 0;
}
