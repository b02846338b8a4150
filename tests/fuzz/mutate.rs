//! Small random changes to a text.

use fastrand::Rng;

/// What no sample has much of.
const ODDITIES: &[&str] = &[
    "",
    "é",
    "；",
    "“",
    "\"",
    "'",
    "\\",
    "(",
    "{",
    "}",
    "/*",
    "#",
    "\n#define x ",
    "-1",
    "0",
    "2147483648",
    "4294967295",
    "++",
    "undef ",
    "killed ",
    "for ",
    "char ",
];

/// Deletes, repeats or swaps a few lines, words or characters.
pub fn mutate(text: &str, rng: &mut Rng) -> String {
    let mut text = text.to_owned();
    for _ in 0..rng.usize(1..3) {
        let cut_after: fn(char) -> bool = match rng.usize(0..4) {
            0 => |c| c == '\n',
            1 => |c| c == ' ' || c == '\n',
            2 => |c| !c.is_ascii_digit(),
            _ => |_| true,
        };
        let mut parts: Vec<&str> = text.split_inclusive(cut_after).collect();
        if parts.is_empty() {
            break;
        }
        let [a, mut b] = [(); 2].map(|()| rng.usize(..parts.len()));
        // A part of the same kind makes for a file that still parses.
        let kind =
            |part: &str| part.chars().next().map(|c| if c.is_ascii_digit() { '0' } else { c });
        b = (b..parts.len()).find(|&b| kind(parts[b]) == kind(parts[a])).unwrap_or(b);
        match rng.usize(0..8) {
            0 | 1 => _ = parts.remove(a),
            2 => parts.insert(a, parts[b]),
            3 => parts.swap(a, b),
            4 => parts[a] = ODDITIES[rng.usize(..ODDITIES.len())],
            _ => parts[a] = parts[b],
        }
        text = parts.concat();
    }
    text
}
