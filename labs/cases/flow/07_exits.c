// `continue`, `break` and `return` give a loop several ways round and out.
int search(int limit, int wanted) {
  int i = 0, skipped = 0;
  while (i < limit) {
    i = i + 1;
    if (i % 3 == 0) {
      skipped = skipped + 1;
      continue;
    }
    if (i * i == wanted)
      return i;
    if (i * i > wanted) {
      skipped = skipped + 100;
      break;
    }
  }
  return -skipped;
}

int main() {
  putint(search(20, 49));
  putint(search(20, 60));
  putint(search(7, 400));
  return 0;
}
