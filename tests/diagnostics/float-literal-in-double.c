int main() {
  double x = 0.1;
  return x;
}
