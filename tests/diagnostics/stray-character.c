int main() {
  int price = 5 @ 2;
  return price;
}
