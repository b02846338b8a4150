int main() {
  int n = 3;
  int a[n], b[-1], c[];
  const int k;
  int d[2] = {1, 2, 3};
}
