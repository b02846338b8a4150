// C, with structures, pointers and its library.
#include <stdio.h>
#include <stdlib.h>

struct node {
  int value;
  struct node *next;
};

int main(void) {
  struct node *head = NULL;
  for (int value; scanf("%d", &value) == 1;) {
    struct node *first = malloc(sizeof *first);
    first->value = value;
    first->next = head;
    head = first;
  }
  for (; head; head = head->next) printf("%d\n", head->value);
  return 0;
}
