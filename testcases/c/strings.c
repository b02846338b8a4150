// string.h and ctype.h.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int sign(int x) { return (x > 0) - (x < 0); }

int main(void) {
  char text[40] = "The quick", copy[12];
  strncat(strcat(text, " brown "), "foxes", 3);
  printf("%s %zu\n", text, strlen(text));
  printf("%s|%s|%s|%s\n", strchr(text, 'o'), strrchr(text, 'o'), strstr(text, "ck"), strpbrk(text, "wu"));
  printf("%zu %zu %d\n", strspn(text, "ehT"), strcspn(text, "k"), strstr(text, "dog") == NULL);
  printf("%d %d %d %d\n", sign(strcmp(text, "The")), sign(strcmp("a", "\xe9")), strncmp(text, "Then", 3), sign(memcmp(text, "Thf", 3)));

  memset(copy, '#', sizeof copy);
  strncpy(copy, "abc", 6);
  memmove(text + 1, text, 13);
  memmove(text + 8, text + 12, 5);
  printf("%s %d %c %s\n", copy, copy[5], copy[6], text);
  for (char *own = strdup(",a,,bc;d;"), *part = strtok(own, ",;"); part; part = strtok(NULL, ",;")) printf("(%s)", part);

  int (*const classes[])(int) = {isalnum, isalpha, iscntrl, isdigit, isgraph, islower, isprint, ispunct, isspace, isupper, isxdigit};
  for (int i = 0; i < 11; i++) {
    int count = 0;
    for (int c = EOF; c < 256; c++) count += classes[i](c) != 0;
    printf(" %d", count);
  }
  for (char *at = text; *at; at++) putchar(isupper(*at) ? tolower(*at) : toupper(*at));
}
