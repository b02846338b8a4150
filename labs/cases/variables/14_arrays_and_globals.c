// A call can change a global or an array, so these stay in memory.
int calls;

void bump(int cells[]) {
  calls = calls + 1;
  cells[0] = cells[0] + 5;
}

int main() {
  int cells[1] = {1};
  calls = 10;
  bump(cells);
  int seen = calls + cells[0];
  putint(seen);
  return 0;
}
