// Decodes a noisy on-off signal as Morse code, with one function for each state of the receiver.
int getint(void);
void putint(int);

static const char letters[] = "  ETIANMSURWDKGOHVF?L?PJBXCYZQ??";
static void quiet(int is_on), tone(int is_on);
static void (*receive)(int) = quiet;
static unsigned char code = 1, length;
static unsigned short words;
static unsigned digest;

static void quiet(int is_on) {
  if (is_on) {
    receive = tone, length = 1;
  } else if (++length == 3 && code > 1) {
    digest = digest * 27 + letters[code % 32];
    code = 1;
  } else if (length == 7) {
    words++;
  }
}

static void tone(int is_on) {
  if (is_on) {
    length++;
  } else {
    code = code * 2 + (length >= 3);
    receive = quiet, length = 1;
  }
}

int main(void) {
  unsigned luck = 2463534242u;
  for (int ticks = getint(), is_on = 0; ticks; ticks--) {
    luck ^= luck << 13, luck ^= luck >> 17, luck ^= luck << 5;
    is_on ^= luck % 5 < 2;
    receive(is_on);
  }
  putint((digest >> 2) + words);
  return 0;
}
