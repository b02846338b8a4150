int main() {
  int month = 09, size = 12kb;
  return 18446744073709551616;
}
