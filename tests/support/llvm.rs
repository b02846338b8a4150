//! Has LLVM compile a program, knowing all that toyc knows: that this is the whole program,
//! and that it runs as one work-item.

use toyc::Dialect;

use super::tools::Workspace;

/// SysY is compiled as C++, in which a `const int` can be the size of an array.
pub const AS_SYSY: &str = "-w -fno-exceptions -fno-operator-names -ffp-contract=off";
pub const CLANG: &str = "clang++-22 -fno-strict-return -Wno-c++11-narrowing -fbracket-depth=5000 -Xclang -cl-single-precision-constant";
/// For these functions LLVM has only instructions that round in another way than the library.
const CLANG_FOR_C: &str = "clang-22 -std=gnu17 -w -ffp-contract=off -fno-builtin-sqrt -fno-builtin-sqrtf \
    -fno-builtin-exp -fno-builtin-expf -fno-builtin-pow -fno-builtin-powf -fno-builtin-sinf -fno-builtin-cosf";
pub const FOR_GPU: &str =
    "--target=amdgcn-amd-amdhsa -mcpu=gfx1200 -nogpulib -nostdinc -fvisibility=hidden";

const PRELUDE: &str = r#"
#pragma GCC visibility push(hidden)
extern "C" int getint(), getch(), getarray(void *), getfarray(void *);
extern "C" float getfloat();
extern "C" void putint(int), putch(int), putfloat(float), putarray(int, const void *),
    putfarray(int, const void *), _sysy_starttime(int), _sysy_stoptime(int), __toyc_exit(int);
#pragma GCC visibility pop
#define starttime() _sysy_starttime(__LINE__)
#define stoptime() _sysy_stoptime(__LINE__)
"#;
/// A program may have these for names.
const KEYWORDS_OF_CPP: [&str; 6] = ["class", "delete", "false", "new", "this", "true"];
const KERNEL: &str =
    r#"extern "C" __attribute__((amdgpu_kernel)) void __toyc_start() { __toyc_exit(main()); }"#;
/// What a kernel could ask the launcher for, and none of these does.
const LAUNCH_STATE: [&str; 6] = [
    "dispatch-id",
    "dispatch-ptr",
    "flat-scratch-init",
    "implicitarg-ptr",
    "lds-kernel-id",
    "queue-ptr",
];

/// Writes `program.cpp`.
pub fn write_cpp(program: &str, with_kernel: bool, workspace: &Workspace) {
    let names = KEYWORDS_OF_CPP.into_iter().chain(with_kernel.then_some("main"));
    let renames: String = names.map(|name| format!("#define {name} {name}_of_sysy\n")).collect();
    let kernel = if with_kernel { KERNEL } else { "" };
    workspace.write("program.cpp", format!("{PRELUDE}{renames}#line 1\n{program}\n{kernel}"));
}

/// The assembly after the whole optimiser, and after Mem2Reg alone. The back end is at -O2 in both.
/// A C program must include no header, and declare what it calls.
pub fn assemblies(program: &str, dialect: Dialect) -> Result<[String; 2], String> {
    let workspace = Workspace::new();
    let clang = if dialect == Dialect::C {
        let kernel = KERNEL.replace("extern \"C\"", "void __toyc_exit(int);");
        let start = "#pragma GCC visibility push(hidden)\n#define main main_of_c";
        workspace.write("program.c", format!("{start}\n{program}\n{kernel}"));
        format!("{CLANG_FOR_C} program.c")
    } else {
        write_cpp(program, true, &workspace);
        format!("{CLANG} {AS_SYSY} program.cpp")
    };
    let ir = workspace
        .run(&format!("{clang} {FOR_GPU} -O2 -Xclang -disable-llvm-passes -S -emit-llvm -o -"))?;
    workspace.write("program.ll", for_one_work_item(&ir));
    let build = |passes: &str| {
        workspace.run(&format!(
            "opt-22 -passes=internalize,{passes} -internalize-public-api-list=__toyc_start program.ll -o program.bc"
        ))?;
        // The simulator has no LDS, to which LLVM would move some local arrays.
        workspace.run("llc-22 -mcpu=gfx1200 -O2 -disable-promote-alloca-to-lds program.bc -o -")
    };
    Ok([build("default<O2>")?, build("function(infer-address-spaces,dce,mem2reg)")?])
}

fn for_one_work_item(ir: &str) -> String {
    const SIZE: &str = "\"amdgpu-flat-work-group-size\"";
    let ids = ["workgroup", "workitem", "cluster"]
        .into_iter()
        .flat_map(|unit| ["x", "y", "z"].map(|axis| format!("{unit}-id-{axis}")));
    let unused: Vec<String> = ids
        .chain(LAUNCH_STATE.map(String::from))
        .map(|name| format!("\"amdgpu-no-{name}\""))
        .collect();
    let rewrite = |line: &str| {
        let words = line.split(' ').filter(|word| !word.starts_with(SIZE)).map(|word| match word {
            "convergent" => "nounwind".into(),
            "{" if line.contains("target-cpu") => format!("{{ {SIZE}=\"1,1\" {}", unused.join(" ")),
            word => word.to_owned(),
        });
        if line.starts_with("attributes") {
            words.collect::<Vec<_>>().join(" ")
        } else {
            line.into()
        }
    };
    ir.lines().map(rewrite).collect::<Vec<_>>().join("\n")
}
