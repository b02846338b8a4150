int size;
int global[size];
int main() {
  int b[-1], c[];
  const int k;
  int d[2] = {1, 2, 3};
}
