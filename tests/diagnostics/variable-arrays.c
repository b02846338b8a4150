#include <stdio.h>
int main() {
  int n = getchar();
  static int kept[n];
  int given[n] = {0};
  int rows[][n] = {0};
  struct row { int cells[n]; };
  goto inside;
  switch (n) {
    int passed[n];
  case 1:
  inside:
    return 1;
  }
}
