int main() {
  int 	n; /* 个数 */ int n;
  return m;
}
