// Compresses text by referring back to earlier matches, which a table of hashes finds, and unpacks it.
int getint(void);
void putint(int);

typedef unsigned char byte;
static byte text[8192], packed[16384], unpacked[8192];
static unsigned short latest[1024];

static byte *pack(byte *out, const byte *in, int n) {
  for (int at = 0; at < n;) {
    unsigned hash = (in[at] << 16 | in[at + 1] << 8 | in[at + 2]) * 2654435761u >> 22;
    int from = latest[hash], length = 0;
    latest[hash] = at;
    while (from < at && at + length < n && length < 127 && in[from + length] == in[at + length]) length++;
    if (length < 4) *out++ = in[at++];
    else *out++ = 128 | length, *out++ = from >> 8, *out++ = from, at += length;
  }
  return out;
}

static int unpack(byte *out, const byte *in, const byte *end) {
  int n = 0;
  while (in < end) {
    byte first = *in++;
    if (first < 128) { out[n++] = first; continue; }
    for (int from = in[0] << 8 | in[1], left = first & 127; left--;) out[n++] = out[from++];
    in += 2;
  }
  return n;
}

int main(void) {
  static const char *const words[] = {"the ", "a ", "register ", "spills ", "to ", "scratch ", "and ", "lanes\n"};
  int n = 0, wanted = getint(), wrong = 0;
  for (unsigned luck = 7; n < wanted; luck = luck * 22695477 + 1)
    for (const char *c = words[luck >> 29]; *c; c++) text[n++] = *c;
  byte *end = pack(packed, text, n);
  for (int i = unpack(unpacked, packed, end); i--;) wrong += unpacked[i] != text[i];
  putint((end - packed) * 10 + wrong);
  return 0;
}
