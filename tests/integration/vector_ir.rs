//! Vector IR from a file: the reader, the interpreter's checks on each lane, and the passes.

use toyc::{Dialect, Emit, OptLevel, Source};

use crate::support::{emitting, interpreted_transcript, options, try_compile};

/// `V` and `M` are vectors of `i32` and `i1`, and `P` of pointers. `%lane` counts from 0, `%low` is
/// on in lanes 0 to 3, `%at` points to `@a[lane]`, and `%hazy` is undefined outside `%low`.
fn program(body: &str) -> Source {
    let lanes: Vec<String> = (0..32).map(|lane| format!("i32 {lane}")).collect();
    let text = format!(
        "@a = global [4 x i32] [i32 10, i32 20, i32 30, i32 40]
        define i32 @main() {{
        entry:
          %lane = add V <{}>, zeroinitializer
          %low = icmp slt V %lane, splat (i32 4)
          %at = getelementptr [4 x i32], [4 x i32]* @a, i32 0, V %lane
          %hazy = GATHER(P %at, i32 4, M %low, V undef)
          {body}
        }}",
        lanes.join(", ")
    );
    let spellings = [
        ("GATHER", "call V @llvm.masked.gather.v32i32.v32p0i32"),
        ("SCATTER", "call void @llvm.masked.scatter.v32i32.v32p0i32"),
        ("SUM", "call i32 @llvm.vector.reduce.add.v32i32"),
        ("V ", "<32 x i32> "),
        ("M ", "<32 x i1> "),
        ("P ", "<32 x i32*> "),
        (" / ", "\n"),
    ];
    Source::new(
        "a.ll",
        spellings.iter().fold(text, |text, (short, long)| text.replace(short, long)),
    )
}

fn run(source: &Source, level: OptLevel) -> Result<String, String> {
    interpreted_transcript(source, &options(level, 256, Dialect::SysY), b"")
}

#[test]
fn vectors_give_the_same_when_printed_and_when_optimised() {
    for (body, expected) in [
        ("%v = select M %low, V %hazy, V zeroinitializer / %r = SUM(V %v)", 100),
        ("%v = freeze V %hazy / %w = and V %v, zeroinitializer / %r = SUM(V %w)", 0),
        ("%c = icmp sgt V %hazy, splat (i32 15) / %m = and M %c, %low / %r = bitcast M %m to i32", 14),
        (
            "%c = icmp sgt V %hazy, splat (i32 25) / %high = xor M %low, splat (i1 true)
             %m = or M %high, %c / %n = bitcast M %m to i32 / %r = call i32 @llvm.cttz.i32(i32 %n, i1 false)",
            2,
        ),
        ("%m = bitcast i32 -2147483643 to M  / %v = select M %m, V %lane, V zeroinitializer / %r = SUM(V %v)", 33),
        ("%c = icmp eq V %lane, %lane / %v = zext M %c to V  / %r = SUM(V %v)", 32),
        ("%v = add V %lane, %lane / %w = add V %v, %lane / %r = extractelement V %w, i32 7", 21),
        (
            "%i = extractelement V %hazy, i64 0 / %v = insertelement V %lane, i32 -9, i32 %i
             %r = call i32 @llvm.vector.reduce.smin.v32i32(V %v)",
            247,
        ),
        (
            "%f = sitofp V %lane to <32 x float> / %g = fneg <32 x float> %f
             %h = fmul <32 x float> %g, splat (float -1.5) / %v = fptosi <32 x float> %h to V  / %r = call i32 @llvm.vector.reduce.smax.v32i32(V %v)",
            46,
        ),
        (
            "%p = getelementptr [4 x i32], [4 x i32]* @a, i32 0, i32 3 / store i32 7, i32* %p
             SCATTER(V %lane, P %at, i32 4, M %low) / %r = load i32, i32* %p",
            3,
        ),
        (
            "%p = getelementptr [4 x i32], [4 x i32]* @a, i32 0, i32 3 / store i32 7, i32* %p
             %v = GATHER(P %at, i32 4, M %low, V zeroinitializer) / store i32 8, i32* %p / %r = SUM(V %v)",
            67,
        ),
        (
            "%b = alloca [32 x i32] / store V %lane, ptr %b
             call void @llvm.masked.store.v32i32.p0(V %hazy, ptr align 4 %b, M %low)
             %v = load <32 x i32>, ptr %b / %w = call V @llvm.masked.load.v32i32.p0(ptr @a, i32 4, M %low, V %v)
             %x = sub V %v, %w / %y = add V %x, %v / %r = SUM(V %y)",
            590 % 256,
        ),
        (
            "%n = extractelement V %hazy, i32 0 / %one = insertelement V undef, i32 %n, i32 0
             %step = shufflevector V %one, V undef, V zeroinitializer / br label %loop
             loop: / %i = phi i32 [ 0, %entry ], [ %j, %loop ] / %s = phi V [ %lane, %entry ], [ %t, %loop ]
             %x = phi V [ %lane, %entry ], [ %y, %loop ] / %y = phi V [ %step, %entry ], [ %x, %loop ]
             %t = add V %s, %step / %j = add i32 %i, 1 / %more = icmp slt i32 %j, %n
             br i1 %more, label %loop, label %done
             done: / %u = add V %t, %x / %r = extractelement V %u, i32 5",
            115,
        ),
    ] {
        let source = program(&format!("{body} / ret i32 %r"));
        for level in [OptLevel::O0, OptLevel::O2] {
            let printed = try_compile(&source, &emitting(Emit::Ir, &options(level, 256, Dialect::SysY)));
            let printed = Source::new("b.ll", printed.unwrap_or_else(|error| panic!("{error}")));
            assert_eq!(run(&printed, OptLevel::O0), Ok(format!("{expected}\n")), "{}", printed.text());
        }
    }
}

#[test]
fn one_bad_lane_is_a_fault() {
    for (body, complaint) in [
        ("%m = bitcast i32 31 to M  / GATHER(P %at, i32 4, M %m, V undef)", "a load at index 4"),
        ("%m = bitcast i32 512 to M  / SCATTER(V %lane, P %at, i32 4, M %m)", "a store at index 9"),
        ("%m = icmp eq V %hazy, %lane / SCATTER(V %lane, P %at, i32 4, M %m)", "whether a lane"),
        ("%v = sub V %lane, splat (i32 31) / sdiv V %lane, %v", "division by zero"),
        ("srem V %lane, %hazy", "the divisor of a lane"),
        ("%r = SUM(V %hazy) / ret i32 %r", "decides the exit status"),
        ("%r = extractelement V %lane, i32 32 / ret i32 %r", "decides the exit status"),
        (
            "%m = icmp eq V %hazy, %lane / %n = bitcast M %m to i32 / %any = icmp ne i32 %n, 0
             br i1 %any, label %next, label %next / next:",
            "decides a branch",
        ),
    ] {
        let fault = run(&program(&format!("{body} / ret i32 0")), OptLevel::O0).expect_err(body);
        assert!(fault.contains(complaint), "{body}\n{fault}");
    }
}
