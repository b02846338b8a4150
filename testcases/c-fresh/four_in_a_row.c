// Plays random games of four in a row, with each player's discs as the bits of one word.
int getint(void);
void putint(int);

typedef unsigned long long discs;

static int has_four(discs own) {
  static const int steps[] = {1, 6, 7, 8};
  for (int d = 0; d < 4; d++) {
    discs pairs = own & own >> steps[d];
    if (pairs & pairs >> 2 * steps[d]) return 1;
  }
  return 0;
}

int main(void) {
  int games = getint(), score = 0;
  unsigned luck = getint();
  while (games--) {
    discs own = 0, all = 0;
    for (int moves = 0; moves < 42;) {
      luck = luck * 1664525 + 1013904223;
      int column = (luck >> 16) % 7;
      if (all >> (column * 7 + 5) & 1) continue;
      own ^= all;
      all |= all + (1ULL << column * 7);
      moves++;
      if (has_four(own ^ all)) {
        score += moves & 1 ? moves : -1;
        break;
      }
    }
  }
  putint(score);
  return 0;
}
