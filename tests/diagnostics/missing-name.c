int main() {
  int = 3;
  float 2x;
  int while;
  return 0;
}
