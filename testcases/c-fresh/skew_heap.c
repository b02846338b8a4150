// Schedules jobs by their deadlines, with a heap of linked nodes that merges recursively.
int getint(void);
void putint(int);

typedef struct job { struct job *left, *right; long deadline; short length; } job;
static job jobs[2048];

static job *merge(job *a, job *b) {
  if (!a || !b) return a ? a : b;
  if (b->deadline < a->deadline) return merge(b, a);
  job *merged = merge(a->right, b);
  a->right = a->left;
  a->left = merged;
  return a;
}

int main(void) {
  int n = getint(), late = 0;
  long now = 0;
  job *queue = 0;
  for (int i = 0; i < n || queue; i++) {
    if (i < n) {
      jobs[i] = (job){.deadline = now + i * 7919L % 4001, .length = 1 + i % 13};
      queue = merge(queue, &jobs[i]);
    }
    if (i % 3 == 2 || i >= n) {
      now += queue->length;
      late += now > queue->deadline;
      queue = merge(queue->left, queue->right);
    }
  }
  putint(late);
  return 0;
}
