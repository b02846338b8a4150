//! Keeps the source as `ARCHITECTURE.md` describes it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};

use crate::support::case::files_under;

/// The segments of a path from the crate's root.
type ItemPath = Vec<String>;
/// For each module, its siblings that it imports, each with a file that does.
type Graph = BTreeMap<ItemPath, BTreeMap<ItemPath, ItemPath>>;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The paths in one file, without its tests.
#[derive(Default)]
struct Mentions {
    paths: Vec<Vec<String>>,
    /// The name that each `use` binds.
    imports: BTreeMap<String, Vec<String>>,
}

impl Mentions {
    fn add_use(&mut self, mut path: Vec<String>, tree: &syn::UseTree) {
        let (name, alias) = match tree {
            syn::UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_use(path, &step.tree);
            }
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_use(path.clone(), tree));
            }
            syn::UseTree::Glob(_) => return self.paths.push(path),
            syn::UseTree::Name(name) => (&name.ident, &name.ident),
            syn::UseTree::Rename(rename) => (&rename.ident, &rename.rename),
        };
        path.extend((name != "self").then(|| name.to_string()));
        self.imports.insert(alias.to_string(), path.clone());
        self.paths.push(path);
    }
}

fn is_for_tests(attributes: &[syn::Attribute]) -> bool {
    attributes.iter().any(|attribute| {
        attribute.path().is_ident("test")
            || attribute.parse_args::<syn::Ident>().is_ok_and(|condition| condition == "test")
    })
}

impl Visit<'_> for Mentions {
    fn visit_item(&mut self, item: &syn::Item) {
        match item {
            syn::Item::Use(item) => self.add_use(Vec::new(), &item.tree),
            syn::Item::Mod(syn::ItemMod { attrs, .. })
            | syn::Item::Fn(syn::ItemFn { attrs, .. })
                if is_for_tests(attrs) => {}
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_macro(&mut self, call: &syn::Macro) {
        let arguments =
            call.parse_body_with(Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated);
        arguments.iter().flatten().for_each(|argument| self.visit_expr(argument));
    }
}

struct Crate(BTreeMap<ItemPath, Mentions>);

impl Crate {
    fn read() -> Crate {
        let root = in_repository("src");
        let files = files_under(&root).into_iter().filter(|path| {
            path.extension().is_some_and(|extension| extension == "rs")
                && !["main.rs", "tests.rs"].iter().any(|name| path.ends_with(name))
        });
        Crate::new(files.map(|path| {
            let name = path.strip_prefix(&root).unwrap().with_extension("");
            (name.to_str().unwrap().replace('\\', "/"), fs::read_to_string(path).unwrap())
        }))
    }

    fn new(files: impl Iterator<Item = (String, String)>) -> Crate {
        let module = |(name, text): (String, String)| {
            let mut mentions = Mentions::default();
            mentions.visit_file(&syn::parse_file(&text).expect(&name));
            let segments = name.split('/').filter(|&part| part != "mod" && part != "lib");
            (segments.map(String::from).collect(), mentions)
        };
        Crate(files.map(module).collect())
    }

    /// The module that defines what `path` means in `module`, behind any `use`.
    fn definer(&self, module: &[String], path: &[String]) -> ItemPath {
        let Some((first, rest)) = path.split_first() else { return module.to_vec() };
        let child = [module, std::slice::from_ref(first)].concat();
        match (first.as_str(), self.0[module].imports.get(first)) {
            ("crate", _) => self.definer(&[], rest),
            ("self", _) => self.definer(module, rest),
            ("super", _) => self.definer(&module[..module.len() - 1], rest),
            _ if self.0.contains_key(&child) => self.definer(&child, rest),
            (_, Some(import)) if ["crate", "self", "super"].contains(&&*import[0]) => {
                self.definer(module, &[import, rest].concat())
            }
            _ => module.to_vec(),
        }
    }

    /// An import counts for the two siblings at which the paths of its ends part.
    fn graph(&self) -> Graph {
        let mut graph = Graph::new();
        for (module, mentions) in &self.0 {
            for target in mentions.paths.iter().map(|path| self.definer(module, path)) {
                if let Some(fork) = module.iter().zip(&target).position(|(a, b)| a != b) {
                    let imports = graph.entry(module[..=fork].to_vec()).or_default();
                    imports.insert(target[..=fork].to_vec(), module.clone());
                }
            }
        }
        graph
    }
}

/// The imports that lie on a circle.
fn circular_imports(graph: &Graph) -> Vec<String> {
    let leads_to = |start: &ItemPath, goal: &ItemPath| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(module) = pending.pop() {
            let imports = graph.get(module).into_iter().flat_map(BTreeMap::keys);
            pending.extend(imports.filter(|&next| seen.insert(next)));
        }
        seen.contains(goal)
    };
    let all = graph.iter().flat_map(|(from, imports)| imports.iter().map(move |to| (from, to)));
    all.filter(|(from, (to, _))| leads_to(to, from))
        .map(|(_, (to, file))| format!("{} imports {}", file.join("::"), to.join("::")))
        .collect()
}

#[test]
fn no_modules_of_one_folder_import_each_other() {
    let circles = circular_imports(&Crate::read().graph());
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn a_circle_is_found_behind_a_re_export() {
    let files = [
        ("lib", "pub use self::b::inner::B;"),
        ("a", "fn f() { assert!(crate::B::new()); }"),
        ("b/mod", ""),
        ("b/inner", "use super::super::{a::f, c};"),
        ("c", "#[test] fn t() { crate::a::f() }"),
    ];
    let graph =
        Crate::new(files.map(|(name, text)| (name.into(), text.into())).into_iter()).graph();
    assert_eq!(circular_imports(&graph), ["a imports b", "b::inner imports a"]);
}

#[test]
fn imports_point_down_the_table_of_modules() {
    let page = fs::read_to_string(in_repository("ARCHITECTURE.md")).unwrap();
    let section = page.split("\n## ").find(|section| section.starts_with("Modules")).unwrap();
    let rows = section.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    let table = Vec::from_iter(rows.map(|name| vec![name.to_owned()]));
    let source = Crate::read();
    assert_eq!(
        BTreeSet::from_iter(&table),
        source.0.keys().filter(|path| path.len() == 1).collect()
    );

    let graph = source.graph();
    for (row, module) in table.iter().enumerate() {
        for (target, file) in graph.get(module).into_iter().flatten() {
            assert!(table[row..].contains(target), "{} imports {}", file.join("::"), target[0]);
        }
    }
}

#[test]
fn the_stages_do_not_import_each_other() {
    let stages = ["frontend", "opt", "backend", "exec"].map(|name| vec![name.to_owned()]);
    let graph = Crate::read().graph();
    for (target, file) in stages.iter().flat_map(|stage| &graph[stage]) {
        let is_stage = stages.contains(target) || target == &["link"];
        assert!(!is_stage, "{} imports {}", file.join("::"), target[0]);
    }
}

#[test]
fn each_pass_is_in_a_file_that_bears_its_name() {
    let source = Crate::read();
    let table = &source.0[&["pipeline", "passes"].map(String::from)[..]];
    for pass in toyc::pass_names() {
        let name = pass.replace('-', "_");
        let homes = source.0.keys().filter(|path| {
            ["opt", "link", "backend"].contains(&path.first().map_or("", String::as_str))
        });
        assert_eq!(
            homes.filter(|path| path.ends_with(std::slice::from_ref(&name))).count(),
            1,
            "{pass}"
        );
        let entry = [name, "run".into()];
        assert!(
            table.paths.iter().any(|path| path.ends_with(&entry)),
            "the table does not run {pass} from there"
        );
    }
}

#[test]
fn the_top_level_and_the_crates_are_those_that_the_owner_has_fixed() {
    for file in ["Cargo.toml", "build.rs", "Makefile"] {
        assert!(in_repository(file).is_file(), "{file}");
    }
    for folder in ["grammar", "src", "testcases", "scripts"] {
        assert!(!files_under(&in_repository(folder)).is_empty(), "{folder}");
    }
    let sources = files_under(&in_repository("src")).into_iter().chain([in_repository("build.rs")]);
    let code = String::from_iter(sources.map(|path| fs::read_to_string(path).unwrap()));
    let manifest = fs::read_to_string(in_repository("Cargo.toml")).unwrap();
    for name in ["lalrpop", "logos", "codespan-reporting", "clap", "tempfile"] {
        assert!(manifest.contains(&format!("\n{name} = ")), "{name} is no dependency");
        assert!(code.contains(&format!("{}::", name.replace('-', "_"))), "{name} is not used");
    }
}

#[test]
fn the_reading_order_is_short_and_goes_from_the_grammar_to_the_mark() {
    let page = fs::read_to_string(in_repository("ARCHITECTURE.md")).unwrap();
    let section = page.split("\n## ").find(|it| it.starts_with("A reading order")).unwrap();
    let is_path = |code: &&str| code.starts_with("src/") || code.starts_with("grammar/");
    let paths = section.split('`').skip(1).step_by(2).filter(is_path);
    let files =
        Vec::from_iter(paths.map(|path| fs::read_to_string(in_repository(path)).expect(path)));
    let lines: usize = files.iter().map(|file| file.lines().count()).sum();
    assert!(files.len() <= 27 && lines <= 6000, "{} files have {lines} lines", files.len());
    assert!(files[0].contains("CompUnit") && files[files.len() - 1].contains("th:TH_LOAD_LU"));
}
