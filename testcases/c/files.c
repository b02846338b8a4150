// Files: their modes, positions and errors.
#include <errno.h>
#include <stdio.h>
#include <string.h>

extern int errno;
struct record { char name[12]; double score; };

static void show(const char *name) {
  FILE *file = fopen(name, "r");
  if (!file) return (void)printf("%s: %s\n", name, strerror(errno));
  for (char line[8]; fgets(line, sizeof line, file);) printf("[%s]", line);
  printf(" %d %ld\n", feof(file), ftell(file));
  fclose(file);
}

int main(void) {
  show("notes");
  FILE *file = fopen("notes", "w");
  fprintf(file, "%d apples, ", 12), fputs("3 pears", file), putc('!', file);
  printf("%d ", fgetc(file));
  printf("%d %d\n", ferror(file), errno == EBADF);
  fclose(file);
  file = fopen("./notes", "a");
  printf("%ld\n", ftell(file));
  fseek(file, 0, SEEK_SET), fputs("?", file), fclose(file);
  show("notes");

  int count;
  fpos_t place;
  file = fopen("notes", "r+");
  fscanf(file, "%d ", &count), fgetpos(file, &place), ungetc(getc(file), file);
  printf("%d %ld\n", count, ftell(file));
  fseek(file, 1, SEEK_CUR), fputs("PP", file), fsetpos(file, &place);
  printf("%c ", getc(file));
  printf("%d ", fseek(file, -99, SEEK_END));
  printf("%d\n", errno == EINVAL);
  fclose(file);
  printf("%d ", !fopen("notes", "wx") && errno == EEXIST);
  printf("%d ", rename("notes", "moved"));
  printf("%d\n", remove("notes"));
  show("moved");

  struct record written[2], read[3];
  strcpy(written[1].name, "Ada"), written[1].score = 9.5;
  file = tmpfile();
  printf("%d ", (int)fwrite(written, sizeof *written, 2, file));
  rewind(file);
  printf("%d ", (int)fread(read, sizeof *read, 3, file));
  printf("%s %g %d\n", read[1].name, read[1].score, feof(file));

  freopen("moved", "r", stdin);
  scanf("%d", &count);
  remove("moved");
  printf("%d%c\n", count, getchar());
  freopen("/dev/null", "w", stdout);
  puts("lost");
  return 0;
}
