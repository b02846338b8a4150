// A heap of events, ordered by a function that the caller supplies.
int getint(void);
void putint(int);

struct event { int time, kind; };
struct heap { struct event items[1024]; int size; int (*is_before)(struct event, struct event); };

static int by_time(struct event a, struct event b) { return a.time < b.time; }
static int by_kind(struct event a, struct event b) { return a.kind != b.kind ? a.kind < b.kind : a.time < b.time; }

static void push(struct heap *h, struct event new) {
  int at = h->size++;
  for (; at && h->is_before(new, h->items[(at - 1) / 2]); at = (at - 1) / 2) h->items[at] = h->items[(at - 1) / 2];
  h->items[at] = new;
}

static struct event pop(struct heap *h) {
  struct event first = h->items[0], last = h->items[--h->size];
  int at = 0;
  for (int child; (child = 2 * at + 1) < h->size; at = child) {
    child += child + 1 < h->size && h->is_before(h->items[child + 1], h->items[child]);
    if (!h->is_before(h->items[child], last)) break;
    h->items[at] = h->items[child];
  }
  h->items[at] = last;
  return first;
}

static struct heap queue;

int main(void) {
  int n = getint();
  unsigned digest = 0;
  for (int order = 0; order < 2; order++) {
    queue.size = 0, queue.is_before = order ? by_kind : by_time;
    for (int i = 0; i < 100; i++) push(&queue, (struct event){i * 37 % 101, i % 9});
    for (int i = 0; i < n / 2; i++) {
      struct event next = pop(&queue);
      digest = digest * 33 + next.time;
      push(&queue, (struct event){next.time + digest % 50, (next.kind + 4) % 9});
    }
  }
  putint(digest >> 1);
  return 0;
}
