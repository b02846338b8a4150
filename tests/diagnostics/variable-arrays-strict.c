int main() {
  int n = getint();
  int a[n];
  return 0;
}
