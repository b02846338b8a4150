int main() {
  itn x = 1;
  whlie (x) { x = 0; }
  retrun x;
}
