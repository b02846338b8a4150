// Counts the words of a made-up text in a hash table with open addressing.
int getint(void);
void putint(int);

static char text[8192];
static struct entry { const char *word; int length, count; } table[2048];

static int is_same(const char *a, const char *b, int length) {
  while (length && *a == *b) a++, b++, length--;
  return length == 0;
}

static struct entry *find(const char *word, int length) {
  unsigned hash = 2166136261u;
  for (int i = 0; i < length; i++) hash = (hash ^ word[i]) * 16777619u;
  struct entry *it = &table[hash % 2039];
  while (it->word && !(it->length == length && is_same(it->word, word, length)))
    it = it == &table[2038] ? table : it + 1;
  it->word = word, it->length = length;
  return it;
}

int main(void) {
  int n = getint(), most = 0, distinct = 0;
  unsigned state = 9;
  for (int i = 0; i < n; i++) state = state * 69069 + 5, text[i] = " tea"[state >> 30];
  for (const char *at = text; *at;) {
    const char *start = at;
    while (*at > ' ') at++;
    int count = ++find(start, at - start)->count;
    distinct += count == 1;
    if (count > most) most = count;
    while (*at == ' ') at++;
  }
  putint(distinct * 1000 + most);
  return 0;
}
