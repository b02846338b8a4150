int main() {
  putf(“hello”);
  return 0;
}
