int add(int a, b) { return a + b; }

int main() {
  return add(1, 2)
}
