int add(int a, int b) { return a + b; }
int main() {
  int x y;
  int a[2] = {1 2};
  return add(x 2);
}
