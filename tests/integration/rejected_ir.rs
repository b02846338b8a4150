//! IR that is wrong, or outside the subset.

use toyc::{Options, Source};

use crate::support::try_compile;

/// `»` marks where the diagnostic must point.
fn assert_rejected(text: &str, complaint: &str) {
    let text = text.replace(" / ", "\n");
    let before = text.split('»').next().unwrap();
    let place = format!(
        "test.ll:{}:{}",
        before.split('\n').count(),
        before.rsplit('\n').next().unwrap().len() + 1
    );
    let error = try_compile(&Source::new("test.ll", text.replace('»', "")), &Options::default())
        .expect_err(&text);
    assert!(
        error.contains(complaint)
            && ['\n', ':'].iter().any(|end| error.contains(&format!("{place}{end}"))),
        "{text}\n{error}"
    );
}

fn in_function(body: &str) -> String {
    format!("declare i32 @g(i32) / define i32 @f(i32 %x, i32* %p) {{ / {body} / }}")
}

#[test]
fn what_is_outside_the_subset_is_named() {
    for (body, what) in [
        ("»fence seq_cst", "`fence`"),
        ("%y = add »i129 1, 2", "the type `i129`"),
        ("»%y = udiv i65 1, 2", "`udiv` on more than 64 bits"),
        ("»%y = call i128 @llvm.ctpop.i128(i128 1)", "`llvm.ctpop` on more than 64 bits"),
        ("%y = alloca »{ i8, i128 }", "a field of more than 64 bits"),
        ("»%y = call double @llvm.pow.f64(double 1.0, i32 2)", "`llvm.pow`"),
        ("»%y = call { float, float } @llvm.sincospi.f32(float 1.0)", "`llvm.sincospi`"),
        ("%y = add <»vscale x 2 x i32> undef, undef", "a scalable vector"),
        ("»%y = load <32 x i1>, ptr %p", "this vector in memory"),
        ("%y = load »atomic i32, i32* %p", "`atomic`"),
        ("»%y = load [2000 x i32], ptr %p", "a value of more than 1024 scalars"),
        ("»%y = alloca i32, i32 %x, align 64", "this alignment for a variable length"),
    ] {
        assert_rejected(&in_function(body), &format!("{what} is outside"));
    }
    assert_rejected("»@llvm.global_ctors = appending global [0 x ptr] []", "runs outside `main`");
    assert_rejected(
        &in_function("»call void @llvm.va_start(ptr %p)"),
        "does not fit the intrinsic",
    );
    let variadic =
        "define void @f(ptr %p, ...) { / »call void @llvm.va_start(ptr %p) / ret void / }";
    assert_rejected(&format!("target triple = \"aarch64\" / {variadic}"), "`va_list` of `aarch64`");
    let user = "define void @f() { / call void @g() / ret void / }";
    assert_rejected(&format!("declare void @g(»x86_fp80) / {user}"), "needed here");
    assert_rejected("%a = type »{ %b } / %b = type { %a }", "contains itself");
    assert_rejected("@s = constant [2 x i8] c»\"a\\0A\\00\"", "has 3 bytes, but its type has 2");
    assert_rejected(
        &in_function(
            "switch i32 %x, label %a [ i32 1, label %a »i32 1, label %a ] / a: / ret i32 0",
        ),
        "no other case has",
    );
}

#[test]
fn a_wrong_phi_is_told_in_the_names_of_the_file() {
    let diamond = "entry: / br i1 true, label %a, label %b / a: / %y = add i32 1, 2 / br label %j / b: / br label %j / j:";
    for (phi, complaints) in [
        ("[ %y, %a ], [ %y, %b ]", ["`%z` takes `%y` from `%b`", "`%y` is defined here, in `%a`"]),
        ("[ 1, %a ]", ["`%z` has no entry for the predecessor `%b`", "`%b` branches to `%j`"]),
        (
            "[ 1, %entry ], [ 1, %b ]",
            ["`%entry`, which is no predecessor", "does not branch to `%j`"],
        ),
        (
            "[ 1, %a ], [ 1, %a ], [ 1, %b ]",
            ["needs 1 value for `%a`, not 2", "one entry for each"],
        ),
    ] {
        let text = in_function(&format!("{diamond} / »%z = phi i32 {phi} / ret i32 %z"));
        complaints.iter().for_each(|complaint| assert_rejected(&text, complaint));
    }
    let numbered =
        "br i1 true, label %1, label %3 / 1: / %2 = add i32 1, 2 / br label %3 / 3: / »ret i32 %2";
    assert_rejected(
        &in_function(numbered),
        "`%2` is used in `%3`, but a path reaches `%3` without passing `%1`",
    );
    let twice =
        "br i1 true, label %1, label %1 / 1: / »%2 = phi i32 [ 1, %0 ], [ 2, %0 ] / ret i32 %2";
    assert_rejected(&in_function(twice), "`%2` has different values for `%0`");
}

#[test]
fn flags_and_attributes_stand_only_where_llvm_has_them() {
    for (body, complaint) in [
        ("%y = sdiv »nsw i32 1, 2", "`sdiv` has no flag `nsw`"),
        ("%y = add nsw »exact i32 1, 2", "`add` has no flag `exact`"),
        ("%y = add nsw »nsw i32 1, 2", "given twice"),
        ("%y = fadd »nsw float 1.0, 2.0", "no flag"),
        ("%y = icmp »fast eq i32 1, 2", "no flag"),
        ("%y = load »inbounds i32, i32* %p", "no flag"),
        ("%y = »select fast i1 true, i32 1, i32 2", "only a `select` of floats"),
        ("%y = add »noundef i32 1, 2", "expected a type"),
        ("%y = sitofp i32 »noundef 1 to float", "expected a value"),
        ("%y = call »internal i32 @g(i32 1)", "expected a type"),
        ("%y = add i32 1, 2, »align 4", "`add` has no `align`"),
        ("%y = load i32, i32* %p, align »3", "a power of two"),
        ("%y = alloca i32, align »0", "a power of two"),
    ] {
        assert_rejected(&in_function(body), complaint);
    }
    assert_rejected("@a = global i32 0, align »12", "a power of two");
    assert_rejected("@a = »nsw global i32 0", "expected `global`");
    assert_rejected("declare void @f(ptr align »6)", "a power of two");
}

#[test]
fn mistakes_are_pointed_at() {
    for (body, complaint) in [
        ("%y = »plus i32 1, 2", "expected an instruction, found `plus`"),
        ("%y = add i32 1 »2", "expected `,`, found `2`"),
        ("ret »int 0", "expected a type"),
        ("ret i32 »1.0", "expected a value of type `i32`"),
        ("%y = fneg float »0.1", "written 0x3fb99999a0000000"),
        ("%y = icmp »lt i32 1, 2", "a predicate of `icmp`"),
        ("ret i32 »%y", "not defined in the function"),
        ("br label »%nowhere", "not defined in the function"),
        ("br label »%x", "a value, not a block"),
        ("»%x = add i32 1, 2", "defined twice"),
        ("%2 = add i32 1, 2 / »%1 = add i32 1, 2", "numbers must increase"),
        ("%y = fneg float »%x", "has type `i32`, not `float`"),
        ("%y = fneg float %z / »%z = add i32 1, 2", "but not here"),
        ("»%y = store i32 1, i32* %p", "no result to name"),
        ("%y = add i32 1, 2 / »next: / ret i32 0", "has no terminator"),
        ("call i32 »@h()", "not declared"),
        ("call i32 »@g()", "takes 1 argument, not 0"),
        ("%y = getelementptr »i32, i32* %p, i32 0, i32 0", "too many indices"),
        ("ret i32 »?", "cannot be part of LLVM IR"),
        ("»ret float 1.0", "types do not fit"),
        ("»%y = fadd i32 1, 2 / ret i32 0", "types do not fit"),
        ("»%y = zext i32 1 to i1 / ret i32 0", "types do not fit"),
        ("»%y = add i32 %z, 1 / %z = add i32 1, 1 / ret i32 0", "must dominate"),
        ("a: / »br label %a", "entry block must not be a branch target"),
        (
            "a: / br label %b / b: / »%y = phi i32 [ 1, %b ] / ret i32 0",
            "one entry for each predecessor",
        ),
        (
            "a: / br label %b / b: / add i32 1, 1 / »phi i32 [ 1, %a ] / ret i32 0",
            "phis must come first",
        ),
    ] {
        assert_rejected(&in_function(body), complaint);
    }
    assert_rejected("@a = global [3 x i32] [i32 1»]", "the rest of the 3 elements");
    assert_rejected("@a = global [1 x i32] [»float 1.0]", "not an element of `[1 x i32]`");
    assert_rejected("@a = global i32 0 / »@a = global i32 0", "defined twice");
    assert_rejected("define void @f() »{ / ret void", "never closed");
    assert_rejected("»int main() {}", "expected `define`");
    assert_rejected(&format!("@a = global {}»[", "[1 x ".repeat(1000)), "nested more than 1000");
}
