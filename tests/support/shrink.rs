//! Makes a failing program small, by deleting lines and whole blocks for as long as it still fails.
//! (Zeller and Hildebrandt, "Simplifying and Isolating Failure-Inducing Input", 2002.)

pub fn shrink(program: &str, still_fails: impl Fn(&str) -> bool) -> String {
    let mut lines: Vec<&str> = program.split_inclusive('\n').collect();
    loop {
        let length = lines.len();
        for first in (0..length).rev() {
            let Some(last) = end_of_block(&lines, first) else { continue };
            let (before, after) = (&lines[..first], &lines[last + 1..]);
            let inside = lines.get(first + 1..last).unwrap_or_default();
            let mut candidates =
                [[before, after].concat(), [before, inside, after].concat()].into_iter();
            if let Some(smaller) = candidates.find(|candidate| still_fails(&candidate.concat())) {
                lines = smaller;
            }
        }
        if lines.len() == length {
            return lines.concat();
        }
    }
}

/// The line at which the braces opened from `first` on are closed again.
fn end_of_block(lines: &[&str], first: usize) -> Option<usize> {
    let mut depth = 0;
    (first..lines.len()).find(|&line| {
        depth +=
            lines[line].matches('{').count() as isize - lines[line].matches('}').count() as isize;
        depth <= 0
    })
}
