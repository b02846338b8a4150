int main() {
  printf("%d and %d\n", 1);
  printf("%s\n", 1);
}
