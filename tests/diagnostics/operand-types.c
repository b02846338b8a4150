void greet() {}
int main() {
  int a[3] = {}, n = greet();
  n = a + 1;
  n = a[1.5] + 2.5 % 2;
  return a[0][1] + n[0];
}
