// A store to one field of an element leaves the other fields of all elements alone. So does a store
// to an array for what lies before that, but not for what lies behind.
// RUN: toyc -O2 --stop-after=licm --dialect c --verify-each %s
// CHECK:     @other_field
// CHECK:     phi
// CHECK-NOT: load
// CHECK:     br i1
// CHECK:     @same_field
// CHECK:     phi
// CHECK:     load
// CHECK:     br i1
// CHECK:     @before
// CHECK:     phi
// CHECK-NOT: load
// CHECK:     br i1
// CHECK:     @behind
// CHECK:     phi
// CHECK:     load
// CHECK:     br i1
struct point { int x, y, z; };
struct list { int length, items[8], limit; };
void other_field(struct point *p, int k, int n) { for (int i = 0; i < n; i++) p[i].x = p[k].y; }
void same_field(struct point *p, int k, int n) { for (int i = 0; i < n; i++) p[i].x = p[k].x + 1; }
void before(struct list *it) { for (int i = 0; i < it->length; i++) it->items[i] = 0; }
void behind(struct list *it) { for (int i = 0; i < it->limit; i++) it->items[i] = 0; }
