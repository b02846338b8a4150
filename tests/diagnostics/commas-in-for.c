int main() {
  for (int i = 0, i < 3, i++) putint(i);
  for (;) {}
  return 0
}
