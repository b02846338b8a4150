int main() {
  int a[3] = {1, 2, 3};
  a[1 = 5;
  return a[0;
}
