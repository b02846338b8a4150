//! Writes a table of nested structures, arrays and unions, with designated initialisers that name
//! a union's later members, switch between members and override each other.
//!
//! The members of a union have one size and nothing has padding, so every byte is well defined.

use fastrand::Rng;

enum Shape {
    Integer(&'static str),
    Array(Box<Shape>),
    Structure([Box<Shape>; 2]),
    Union([Box<Shape>; 2]),
}

/// A declaration of `name`, whose initialisers are chosen from `values`.
pub fn table(name: &str, values: &[&str], rng: &mut Rng) -> String {
    let shape = Shape::Structure([8, 8].map(|size| Box::new(Shape::random(size, 3, rng))));
    let mut items = Vec::new();
    for number in 0..rng.usize(1..5) {
        let (path, part) = shape.random_part(rng);
        items.push(format!("[{}]{path} = {}", rng.u8(..2), part.initializer(values, rng)));
        // What follows goes to the next element, or to the next integer. gcc and clang disagree
        // where an integer without a designator overrides part of an earlier initialiser.
        let follower = match (path.is_empty(), number) {
            (true, _) => &shape,
            (false, 0) => &Shape::Integer("int"),
            (false, _) => continue,
        };
        items.extend((0..rng.usize(..3)).map(|_| follower.initializer(values, rng)));
    }
    format!("{} = {{ {} }};", shape.declaration(&format!("{name}[4]")), items.join(", "))
}

impl Shape {
    fn random(size: u32, depth: u32, rng: &mut Rng) -> Shape {
        let choice = if depth == 0 { 0 } else { rng.u8(..6) };
        let mut part = |size| Box::new(Shape::random(size, depth - 1, rng));
        match choice {
            1 => Shape::Array(part(size / 2)),
            2 => Shape::Structure([part(size / 2), part(size / 2)]),
            3.. => Shape::Union([part(size), part(size)]),
            0 => Shape::Integer(["char", "short", "int", "long"][size.ilog2() as usize]),
        }
    }

    fn declaration(&self, name: &str) -> String {
        let record = |keyword: &str, [a, b]: &[Box<Shape>; 2]| {
            format!("{keyword} {{ {}; {}; }} {name}", a.declaration("a"), b.declaration("b"))
        };
        match self {
            Shape::Integer(ty) => format!("{ty} {name}"),
            Shape::Array(element) => element.declaration(&format!("{name}[2]")),
            Shape::Structure(members) => record("struct", members),
            Shape::Union(members) => record("union", members),
        }
    }

    /// The elements or members, each with its designator.
    fn parts(&self) -> Option<[(&str, &Shape); 2]> {
        match self {
            Shape::Integer(_) => None,
            Shape::Array(element) => Some([("[0]", element), ("[1]", element)]),
            Shape::Structure([a, b]) | Shape::Union([a, b]) => Some([(".a", a), (".b", b)]),
        }
    }

    /// The whole, or a part at any depth, with the designators that lead to it.
    fn random_part(&self, rng: &mut Rng) -> (String, &Shape) {
        let Some(parts) = self.parts().filter(|_| rng.u8(..4) > 0) else {
            return (String::new(), self);
        };
        let (designator, part) = parts[rng.usize(..2)];
        let (path, part) = part.random_part(rng);
        (format!("{designator}{path}"), part)
    }

    fn initializer(&self, values: &[&str], rng: &mut Rng) -> String {
        let Some(parts) = self.parts() else { return rng.choice(values).unwrap().to_string() };
        // First some parts in order, of which a union takes only one, and then some by name.
        let in_order = rng.usize(..if matches!(self, Shape::Union(_)) { 2 } else { 3 });
        let mut items =
            Vec::from_iter(parts[..in_order].iter().map(|(_, part)| part.initializer(values, rng)));
        for _ in 0..rng.usize(usize::from(in_order == 0)..3) {
            let (designator, part) = parts[rng.usize(..2)];
            let (path, part) = part.random_part(rng);
            items.push(format!("{designator}{path} = {}", part.initializer(values, rng)));
        }
        format!("{{ {} }}", items.join(", "))
    }
}
