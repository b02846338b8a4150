int main() {
  /* the answer
  return 42;
}
