int main() {
  int count = 0;
  {
    int inner = 1;
  }
  putnt(cuont);
  return inner;
}
