// The corners of converting between text and numbers, pointers and wide characters.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

double unknown = NAN;

int main(void) {
  const char *texts[] = {"0X1E", "0xg", "-0x.8p1z", "0x.p1", "1e+", " +.5e-1.", ".", "-", "1.e2",
                         "infinit", "-INFINITY", "nan(1_a)", "nan(", "0x1p", "e5", ""};
  for (int i = 0; i < 16; i++) {
    char *end;
    double value = strtod(texts[i], &end);
    printf("%g %g %d\n", value, strtof(texts[i], NULL), (int)(end - texts[i]));
  }
  printf("%f %f %f %d\n", NAN, -NAN, unknown, signbit(NAN) != 0);
  printf("%f %f %f %f\n", unknown + 1, 1 - unknown, 2 / unknown, (float)unknown * 2);

  wchar_t word[8], letter;
  char text[40];
  printf("%d ", sscanf("wide text", "%ls %lc", word, &letter));
  printf("[%6ls|%-4.2ls|%lc]\n", word, L"abc", letter);
  printf("%d\n", snprintf(text, sizeof text, "%ls", (wchar_t[]){0x4e00, 0}));

  void *null = text, *same = NULL;
  sprintf(text, "%p %p", (void *)0, (void *)word);
  printf("%d ", sscanf(text, "%p %p", &null, &same));
  printf("%d %d %lc\n", null == NULL, same == word, *(wchar_t *)same);

  const char *hay = "aaabaab";
  printf("%s %s %d\n", strstr(hay, "baab"), strstr(hay, ""), !strstr(hay, "aabb") + !strstr("a", "ab"));
  return 0;
}
