//! Each intrinsic and each operation at odd widths, against what LLVM computes natively.

use std::fmt::Write;

use toyc::{Dialect, Source};

use crate::support::case::Case;
use crate::support::tools::Workspace;

/// `T` is the type, and `%a` and `%b` have it. `%n` is below its width, and `%d` is from 2 to 5.
const ON_INTEGERS: &[&str] = &[
    "add T %a, %b",
    "sub T %a, %b",
    "mul T %a, %b",
    "sdiv T %a, %d",
    "urem T %a, %d",
    "shl T %a, %n",
    "ashr T %a, %n",
    "lshr T %a, %n",
    "call T @llvm.smax.T(T %a, T %b)",
    "call T @llvm.umin.T(T %a, T %b)",
    "call T @llvm.abs.T(T %a, i1 false)",
    "call T @llvm.ctpop.T(T %a)",
    "call T @llvm.ctlz.T(T %a, i1 false)",
    "call T @llvm.cttz.T(T %a, i1 false)",
    "call T @llvm.bitreverse.T(T %a)",
    "call T @llvm.fshl.T(T %a, T %b, T %b)",
    "call T @llvm.fshr.T(T %a, T %b, T %n)",
    "call T @llvm.uadd.sat.T(T %a, T %b)",
    "call T @llvm.usub.sat.T(T %a, T %b)",
    "call T @llvm.sadd.sat.T(T %a, T %b)",
    "call T @llvm.ssub.sat.T(T %a, T %b)",
    "call T @llvm.scmp.T.T(T %a, T %b)",
];
/// `#` starts a name that each width has for itself.
const WIDE_OPERANDS: &str = "#a = sext i64 %p to T\n#q = zext i64 %q to T\n\
    #b = mul T #q, 18446744073709551621\n#m = urem i64 %q, 65\n#n = zext i64 #m to T\n";
const ON_WIDE_INTEGERS: &[&str] = &[
    "add T #a, #b",
    "sub T #a, #b",
    "mul T #a, #b",
    "xor T #b, -2",
    "shl T #b, #n",
    "lshr T #b, #n",
    "ashr T #b, #n",
];
const ON_DOUBLES: &[&str] = &[
    "call double @llvm.copysign.f64(double %x, double %y)",
    "call double @llvm.fabs.f64(double %x)",
    "call double @llvm.floor.f64(double %x)",
    "call double @llvm.maxnum.f64(double %x, double 1.0)",
    "frem double %x, 3.0",
];
const VALUES: &str = "0, 1, -1, 127, -128, 8388608, -2147483648, 4294967296, 549755813888, 9218868437227405312, \
    -9223372036854775808, 4613937818241073153";

/// Each operation has a hash of its results, and those are printed at the end.
fn program() -> String {
    let mut body = String::new();
    let mut count = 0;
    let mut mix = |body: &mut String, ty: &str, operation: String| {
        count += 1;
        let cast = if ty == "double" || ty == "i64" { "bitcast" } else { "zext" };
        writeln!(body, "%r{count} = {operation}\n%w{count} = {cast} {ty} %r{count} to i64")
            .unwrap();
        writeln!(body, "call void @mix(i32 {count}, i64 %w{count})").unwrap();
    };
    for bits in [5, 8, 16, 24, 32, 40, 64] {
        let (ty, cast) = (format!("i{bits}"), if bits == 64 { "bitcast" } else { "trunc" });
        let own = |text: &str| {
            ["%a", "%b", "%n", "%d", "%o"].iter().fold(text.replace('T', &ty), |text, name| {
                text.replace(name, &format!("{name}{bits}"))
            })
        };
        body += &own(&format!(
            "%a = {cast} i64 %p to T\n%b = {cast} i64 %q to T\n%n = urem T %b, {bits}\n"
        ));
        body += &own("%d.0 = and T %b, 3\n%d = add T %d.0, 2\nstore T %a, ptr @memory\n");
        ON_INTEGERS
            .iter()
            .chain(&["load T, ptr @memory"])
            .for_each(|operation| mix(&mut body, &ty, own(operation)));
        for op in ["sadd", "ssub", "smul", "uadd", "usub", "umul"] {
            body +=
                &own(&format!("%o.{op} = call {{T, i1}} @llvm.{op}.with.overflow.T(T %a, T %b)\n"));
            mix(&mut body, "i1", own(&format!("extractvalue {{T, i1}} %o.{op}, 1")));
        }
    }
    for bits in [65, 100, 128] {
        let own =
            |text: &str| text.replace('T', &format!("i{bits}")).replace('#', &format!("%w{bits}."));
        body += &own(WIDE_OPERANDS);
        for (index, operation) in ON_WIDE_INTEGERS.iter().enumerate() {
            body += &own(&format!("#r{index} = {operation}\n#h{index} = ashr T #r{index}, 64\n"));
            for half in ["r", "h"] {
                mix(&mut body, "i64", own(&format!("trunc T #{half}{index} to i64")));
            }
        }
        for predicate in ["eq", "ne", "slt", "sge", "ugt", "ule"] {
            mix(&mut body, "i1", own(&format!("icmp {predicate} T #a, #b")));
        }
    }
    body += "%x = sitofp i64 %p to double\n%y = bitcast i64 %q to double\n%v = bitcast i64 %p to <4 x i16>\n";
    body += "%u = shufflevector <4 x i16> %v, <4 x i16> splat (i16 9), <4 x i32> <i32 3, i32 4, i32 0, i32 0>\n";
    body += "%m = icmp slt <4 x i16> %u, %v\n%lane = and i64 %q, 3\n";
    ON_DOUBLES.iter().for_each(|operation| mix(&mut body, "double", operation.to_string()));
    (0..10).for_each(|class| {
        mix(&mut body, "i1", format!("call i1 @llvm.is.fpclass.f64(double %y, i32 {})", 1 << class))
    });
    mix(&mut body, "i64", "call i64 @llvm.bswap.i64(i64 %p)".into());
    mix(&mut body, "i4", "bitcast <4 x i1> %m to i4".into());
    mix(&mut body, "i16", "extractelement <4 x i16> %u, i64 %lane".into());
    mix(&mut body, "i16", "call i16 @llvm.vector.reduce.umax.v4i16(<4 x i16> %u)".into());

    let (mut text, values) =
        (include_str!("intrinsics.ll").replace("; BODY", &body), VALUES.split(", "));
    for (p, q) in values.clone().flat_map(|p| values.clone().map(move |q| (p, q))) {
        text = text.replace("; CALLS", &format!("call void @apply(i64 {p}, i64 {q})\n; CALLS"));
    }
    text
}

pub fn check() -> Result<(), String> {
    let (workspace, text) = (Workspace::new(), program());
    workspace.write("prog.ll", &text);
    workspace.run("clang-22 -w prog.ll -lm -o prog")?;
    let (name, expected) = ("intrinsics.ll".to_owned(), workspace.run("./prog")? + "0\n");
    Case {
        source: Source::new(&name, text),
        name,
        dialect: Dialect::C,
        input: Vec::new(),
        expected,
    }
    .check_on_both_engines()
}
