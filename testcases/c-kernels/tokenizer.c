// A state machine on globals that splits a text into numbers, names and comments.
int getint(void);
void putint(int);

static enum { BETWEEN, NUMBER, NAME, COMMENT } state;
static unsigned char depth;
static short names, comments;
static unsigned long value, total;

static void feed(char c) {
  int is_digit = c >= '0' && c <= '9', is_letter = c >= 'a' && c <= 'z';
  switch (state) {
  case COMMENT: if (c == '\n') state = BETWEEN; return;
  case NAME: if (is_letter || is_digit) return; break;
  case NUMBER:
    if (is_digit) { value = value * 10 + c - '0'; return; }
    total += value * (depth % 8 + 1);
    break;
  case BETWEEN: break;
  }
  state = is_digit ? NUMBER : is_letter ? NAME : c == '#' ? COMMENT : BETWEEN;
  value = is_digit ? c - '0' : 0;
  names += is_letter, comments += c == '#';
  depth += (c == '(') - (c == ')');
}

int main(void) {
  unsigned random = 3;
  for (int n = getint(); n > 0; n--) {
    random = random * 1103515245 + 12345;
    feed("1729 ab( x)5#\n\n+"[random >> 28]);
  }
  putint(total % 1000000007 + names * 3 + comments);
  return 0;
}
