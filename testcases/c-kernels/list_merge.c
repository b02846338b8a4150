// Sorts a linked list by merging.
int getint(void);
void putint(int);

struct node { int key; struct node *next; };
static struct node nodes[1024];

static struct node *merge(struct node *a, struct node *b) {
  struct node *first, **end = &first;
  while (a && b) {
    struct node **less = a->key <= b->key ? &a : &b;
    *end = *less, end = &(*less)->next, *less = *end;
  }
  *end = a ? a : b;
  return first;
}

static struct node *sort(struct node *list) {
  if (!list->next) return list;
  struct node *slow = list;
  for (struct node *fast = list->next; fast && fast->next; fast = fast->next->next) slow = slow->next;
  struct node *second = slow->next;
  slow->next = 0;
  return merge(sort(list), sort(second));
}

int main(void) {
  int n = getint();
  unsigned digest = 0;
  for (int i = 0; i < n; i++) nodes[i] = (struct node){i * 7919 % 2003, i + 1 < n ? &nodes[i + 1] : 0};
  for (struct node *at = sort(nodes); at; at = at->next) digest = digest * 7 + at->key;
  putint(digest >> 1);
  return 0;
}
