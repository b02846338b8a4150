int main() {
  putint（1）；
  return 0;
}
