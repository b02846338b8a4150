//! The part of LLVM's FileCheck that needs no regular expressions. It works on whole lines, and
//! passes over empty ones.

pub struct Check<'a> {
    pub line: usize,
    kind: Kind,
    pattern: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Some later line contains the pattern.
    Later,
    /// The next line does.
    Next,
    /// No line does, between the matches of the checks around this one.
    Not,
}

/// The name and the text of a comment such as `; CHECK-NOT: alloca`.
pub fn directive(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    let (name, text) =
        line.strip_prefix([';', '#']).or(line.strip_prefix("//"))?.split_once(':')?;
    let name = name.trim();
    (name == "RUN" || name.starts_with("CHECK")).then_some((name, text.trim()))
}

impl<'a> Check<'a> {
    pub fn new(line: usize, name: &str, pattern: &'a str) -> Result<Self, String> {
        let kind = match name {
            _ if pattern.is_empty() => {
                return Err(format!("line {}: the pattern is empty", line + 1));
            }
            "CHECK" => Kind::Later,
            "CHECK-NEXT" => Kind::Next,
            "CHECK-NOT" => Kind::Not,
            _ => return Err(format!("line {}: there is no `{name}`", line + 1)),
        };
        Ok(Check { line, kind, pattern })
    }

    /// Any run of blanks matches any other.
    fn is_in(&self, line: &str) -> bool {
        let squeezed = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
        squeezed(line).contains(&squeezed(self.pattern))
    }

    fn failure(&self, what: &str) -> String {
        format!("line {}: `{}` {what}", self.line + 1, self.pattern)
    }
}

pub fn matches(checks: &[Check<'_>], output: &str) -> Result<(), String> {
    if checks.iter().all(|check| check.kind == Kind::Not) {
        return Err("a RUN line needs a CHECK, or it would pass if nothing were printed".into());
    }
    let lines: Vec<&str> = output.lines().filter(|line| !line.trim().is_empty()).collect();
    let mut rest = &lines[..];
    for group in checks.split_inclusive(|check| check.kind != Kind::Not) {
        let mut passed = rest.len();
        if let Some(check) = group.last().filter(|check| check.kind != Kind::Not) {
            let found = rest.iter().position(|line| check.is_in(line));
            let found = found.filter(|&at| at == 0 || check.kind == Kind::Later);
            passed = found.ok_or_else(|| check.failure("is not where it should be"))?;
        }
        let is_violated = |check: &&Check<'_>| {
            check.kind == Kind::Not && rest[..passed].iter().any(|line| check.is_in(line))
        };
        if let Some(check) = group.iter().find(is_violated) {
            return Err(check.failure("should not be there"));
        }
        rest = rest.get(passed + 1..).unwrap_or_default();
    }
    Ok(())
}

pub fn self_test() -> Result<(), String> {
    let passes = |checks: &[(&str, &str)]| {
        let checks = checks.iter().map(|(name, pattern)| Check::new(0, name, pattern));
        checks
            .collect::<Result<Vec<_>, _>>()
            .and_then(|checks| matches(&checks, "a  1\n\nb\nc\n"))
            .is_ok()
    };
    let must_fail: [&[_]; 7] = [
        &[],
        &[("CHECK-NOT", "d")],
        &[("CHECK", "b"), ("CHECK", "a")],
        &[("CHECK", "a"), ("CHECK-NEXT", "c")],
        &[("CHECK", "a"), ("CHECK-NOT", "b"), ("CHECK", "c")],
        &[("CHECK", "a"), ("CHECK-NOT", "c")],
        &[("CHECK-NXET", "a")],
    ];
    let is_sound = passes(&[("CHECK", "a 1"), ("CHECK-NEXT", "b"), ("CHECK-NOT", "a")])
        && !must_fail.into_iter().any(passes);
    is_sound.then_some(()).ok_or("the matcher is wrong".into())
}
