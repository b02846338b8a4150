void show() { return 1; }
int main() {
  break;
  return;
}
