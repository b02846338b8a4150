int main() {
  int i = 0;
  do { i++; } until (i > 3);
  return i
}
