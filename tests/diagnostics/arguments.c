int sum(int n, int a[]) { return n + a[0]; }
int main() {
  float b[2] = {};
  sum(2);
  return sum(2, b);
}
