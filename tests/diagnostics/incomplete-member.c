struct node { struct node next; };
int main() {}
