//! `-E`, and finding a program's own headers.

use crate::folder::Folder;

const PROGRAM: &str = r#"#include <stdio.h>
#define QUOTE(name) #name
#include QUOTE(first.h)
#define MINUS -
#pragma pack(push, 2)
struct two { char c; int i; };
#pragma pack(pop)
struct __attribute__((packed)) one { char c; int i; };
int main(void) {
  printf("%d %d %d\n", 5 -MINUS DEEP, (int) sizeof(struct two), (int) sizeof(struct one));
}
"#;

fn folder_with_program() -> Folder {
    let folder = Folder::new();
    folder.write("a.c", PROGRAM);
    folder.write("first.h", "#include \"in/second.h\"\n#if WANTS_THIRD\n#include THIRD\n#endif\n");
    folder.write("in/second.h", "#define WANTS_THIRD 1\n#define THIRD \"third.h\"\n");
    folder.write("third.h", "#define DEEP 2\n");
    folder
}

#[test]
fn one_header_decides_which_is_included_next() {
    let outcome = folder_with_program().toyc("run a.c");
    assert_eq!((&*outcome.stdout, &*outcome.stderr), ("7 6 5\n", ""));
}

#[test]
fn preprocessed_source_means_the_same() {
    let folder = folder_with_program();
    let text = folder.toyc("-E a.c").stdout;
    assert!(text.contains("\n  printf(\"%d %d %d\\n\", 5 - - 2, (int)"), "{text}");
    folder.write("b.c", &text);
    let outcome = folder.toyc("run b.c");
    assert_eq!((&*outcome.stdout, &*outcome.stderr), ("7 6 5\n", ""));
}
