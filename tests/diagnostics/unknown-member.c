struct point { int width; } p;
int main() { return p.widht; }
