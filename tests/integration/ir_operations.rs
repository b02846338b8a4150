//! What only IR files can ask of the back end and the interpreter: further operations, and any control flow.

use fastrand::Rng;
use toyc::{Dialect, OptLevel, Source};

use crate::support::stress::repeat;
use crate::support::{interpreted_transcript, options, simulated_transcript, try_compile};

/// Runs a `main` with `body`, which prints by `call void @show(i32 …)`.
fn assert_prints(body: &str, expected: &[i32]) {
    let text = format!(
        "declare void @putint(i32)\ndeclare void @putch(i32)\n\
         define i32 @opaque(i32 %x) {{ ret i32 %x }}\n\
         define void @show(i32 %x) {{ call void @putint(i32 %x)\ncall void @putch(i32 10)\nret void }}\n\
         define i32 @main() {{\n{body}\nret i32 0\n}}"
    );
    let expected = repeat(expected.len(), |i| format!("{}\n", expected[i])) + "0\n";
    for (level, max_vgprs) in [(OptLevel::O0, 256), (OptLevel::O1, 256), (OptLevel::O1, 8)] {
        let (source, options) =
            (Source::new("test.ll", &text), options(level, max_vgprs, Dialect::SysY));
        assert_eq!(interpreted_transcript(&source, &options, b"").unwrap(), expected, "{text}");
        let assembly = try_compile(&source, &options);
        let assembly = assembly.unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(simulated_transcript(&assembly, b"").unwrap(), expected, "{text}");
    }
}

/// Applies `operation` to all pairs of `values`, given as `%a` and `%b`. It leaves its result in `%r`.
fn check_pairs(values: &[i32], operation: &str, expected: impl Fn(i32, i32) -> Option<i32>) {
    let pairs = values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b)));
    let cases: Vec<_> = pairs.filter_map(|(a, b)| Some((a, b, expected(a, b)?))).collect();
    let body = repeat(2 * cases.len(), |i| {
        let (a, b, _) = cases[i / 2];
        let operation =
            if i % 2 == 0 { operation.replace("%b", &b.to_string()) } else { operation.into() };
        let lines = format!(
            "%a = call i32 @opaque(i32 {a})\n%b = call i32 @opaque(i32 {b})\n{operation}\ncall void @show(i32 %r)\n"
        );
        lines.replace('%', &format!("%v{i}"))
    });
    assert_prints(&body, &Vec::from_iter(cases.iter().flat_map(|case| [case.2; 2])));
}

const INTEGERS: [i32; 8] = [0, 1, 3, 31, 1000, -1, i32::MIN, i32::MAX];

#[test]
fn integer_operations() {
    type Meaning = fn(u32, u32) -> Option<u32>;
    let operations: [(&str, Meaning); 8] = [
        ("udiv", u32::checked_div),
        ("urem", u32::checked_rem),
        ("and", |a, b| Some(a & b)),
        ("or", |a, b| Some(a | b)),
        ("xor", |a, b| Some(a ^ b)),
        ("shl", u32::checked_shl),
        ("lshr", u32::checked_shr),
        ("ashr", |a, b| (a as i32).checked_shr(b).map(|result| result as u32)),
    ];
    for (name, meaning) in operations {
        let expected = |a, b| meaning(a as u32, b as u32).map(|result| result as i32);
        check_pairs(&INTEGERS, &format!("%r = {name} i32 %a, %b"), expected);
    }
    let truth_values = "%x = trunc i32 %a to i1\n%y = icmp sgt i32 %a, %b\n%z = icmp ugt i1 %x, %y\n%r = sext i1 %z to i32";
    check_pairs(&INTEGERS, truth_values, |a, b| Some(-i32::from(a & 1 == 1 && a <= b)));
    let unsigned = "%x = uitofp i32 %a to float\n%r = bitcast float %x to i32";
    check_pairs(&INTEGERS, unsigned, |a, _| Some((a as u32 as f32).to_bits() as i32));
}

#[test]
fn every_comparison() {
    use std::cmp::Ordering::{self, Equal, Greater, Less};
    let relations: [(&str, &[Ordering]); 6] = [
        ("eq", &[Equal]),
        ("ne", &[Less, Greater]),
        ("lt", &[Less]),
        ("le", &[Less, Equal]),
        ("gt", &[Greater]),
        ("ge", &[Greater, Equal]),
    ];
    let floats = [0.0, -0.0, 1.5, f32::NEG_INFINITY, f32::NAN].map(|value| value.to_bits() as i32);
    let check_floats = |predicate: &str, orders: &[Ordering], if_unordered: bool| {
        let operation = format!(
            "%x = bitcast i32 %a to float\n%y = bitcast i32 %b to float\n%c = fcmp {predicate} float %x, %y\n%r = zext i1 %c to i32"
        );
        check_pairs(&floats, &operation, |a, b| {
            let order = f32::from_bits(a as u32).partial_cmp(&f32::from_bits(b as u32));
            Some(order.map_or(if_unordered, |order| orders.contains(&order)).into())
        });
    };
    check_floats("ord", &[Less, Equal, Greater], false);
    check_floats("uno", &[], true);
    for (name, orders) in relations {
        check_floats(&format!("o{name}"), orders, false);
        check_floats(&format!("u{name}"), orders, true);
        let sign = if ["eq", "ne"].contains(&name) { "" } else { "u" };
        let operation =
            format!("%c = icmp {sign}{name} i32 %a, %b\n%r = select i1 %c, i32 1000, i32 %b");
        check_pairs(&INTEGERS, &operation, |a, b| {
            Some(if orders.contains(&(a as u32).cmp(&(b as u32))) { 1000 } else { b })
        });
    }
}

/// SysY has no `goto`, so its loops all have one entry. These need not.
#[test]
fn random_control_flow() {
    const VARIABLES: usize = 12;
    const STEPS: i32 = 60;
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let count = rng.usize(2..12);
        // Each block does `a = a * 3 + b`, shows a sometimes, and branches on a bit of it.
        let blocks: Vec<_> = (0..count)
            .map(|_| {
                (
                    rng.usize(..VARIABLES),
                    rng.usize(..VARIABLES),
                    rng.bool(),
                    [rng.usize(..count), rng.usize(..count)],
                )
            })
            .collect();
        let mut body =
            repeat(VARIABLES, |v| format!("%v{v} = alloca i32\nstore i32 {v}, ptr %v{v}\n"));
        body += &format!(
            "%fuel = alloca i32\nstore i32 {STEPS}, ptr %fuel\n%start = icmp eq i32 0, 0\nbr i1 %start, label %b0, label %b1\n"
        );
        for (i, &(a, b, shows, [even, odd])) in blocks.iter().enumerate() {
            body += &format!(
                "b{i}:\n%a{i} = load i32, ptr %v{a}\n%o{i} = load i32, ptr %v{b}\n%m{i} = mul i32 %a{i}, 3\n\
                 %s{i} = add i32 %m{i}, %o{i}\nstore i32 %s{i}, ptr %v{a}\n{}\
                 %f{i} = load i32, ptr %fuel\n%g{i} = sub i32 %f{i}, 1\nstore i32 %g{i}, ptr %fuel\n\
                 %e{i} = icmp eq i32 %g{i}, 0\nbr i1 %e{i}, label %done, label %on{i}\n\
                 on{i}:\n%c{i} = trunc i32 %s{i} to i1\nbr i1 %c{i}, label %b{odd}, label %b{even}\n",
                if shows { format!("call void @show(i32 %s{i})\n") } else { String::new() }
            );
        }
        body += &format!(
            "done:\n{}",
            repeat(VARIABLES, |v| format!(
                "%r{v} = load i32, ptr %v{v}\ncall void @show(i32 %r{v})\n"
            ))
        );

        let (mut values, mut expected, mut next) =
            (Vec::from_iter(0..VARIABLES as i32), Vec::new(), 0);
        for _ in 0..STEPS {
            let (a, b, shows, targets) = blocks[next];
            values[a] = values[a].wrapping_mul(3).wrapping_add(values[b]);
            expected.extend(shows.then_some(values[a]));
            next = targets[(values[a] & 1) as usize];
        }
        assert_prints(&body, &[expected, values].concat());
    }
}
