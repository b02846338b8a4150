// One arm never runs, so what it stores does not count where the paths meet.
int main() {
  int verbose = 0, level = 3;
  if (verbose) {
    level = getint();
    putint(level);
  }
  putint(level * level + 1);
  return 0;
}
