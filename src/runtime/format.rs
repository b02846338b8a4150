//! The formats of `printf` and `scanf`. The checker reads them to compare them with the arguments,
//! and the engines to carry them out.
//!
//! ```text
//! "x = %-8.3lf\n"    =>    the text "x = ", a conversion, and the text "\n"
//! ```

pub(crate) enum Part<'a> {
    Text(&'a [u8]),
    Conversion(Conversion<'a>),
}

/// What follows a `%`: flags, a width, a precision, a size and a letter.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Conversion<'a> {
    pub flags: &'a [u8],
    pub width: Option<Amount>,
    pub precision: Option<Amount>,
    /// The bytes that `hh`, `h`, `l` and the like ask for.
    pub size: Option<u8>,
    /// A blank if the format ends too soon.
    pub letter: u8,
    /// What lies between the brackets of `scanf`'s `%[a-z]`.
    pub set: &'a [u8],
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Amount {
    Given(usize),
    /// In `printf`, a `*` stands for the next argument.
    Argument,
}

impl Conversion<'_> {
    /// One with nothing but a letter, such as `%d`.
    pub fn plain(letter: u8) -> Self {
        Conversion { letter, ..Conversion::default() }
    }

    /// For characters and strings: whether they are made of `wchar_t`.
    pub fn is_wide(&self) -> bool {
        self.size == Some(8)
    }

    pub fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }
}

/// `is_scanned` tells that the format is `scanf`'s, where a `*` is the flag that drops the item.
pub(crate) fn parts(mut format: &[u8], is_scanned: bool) -> impl Iterator<Item = Part<'_>> {
    std::iter::from_fn(move || match take_while(&mut format, |&byte| byte != b'%') {
        [] => {
            take(&mut format, b'%').then(|| Part::Conversion(conversion(&mut format, is_scanned)))
        }
        text => Some(Part::Text(text)),
    })
}

fn conversion<'a>(rest: &mut &'a [u8], is_scanned: bool) -> Conversion<'a> {
    let known_flags: &[u8] = if is_scanned { b"*'" } else { b"-+ #0'" };
    let flags = take_while(rest, |byte| known_flags.contains(byte));
    let width = amount(rest);
    let precision =
        (!is_scanned && take(rest, b'.')).then(|| amount(rest).unwrap_or(Amount::Given(0)));
    let size = match take_while(rest, |byte| b"hljztqL".contains(byte)) {
        [] => None,
        b"hh" => Some(1),
        b"h" => Some(2),
        _ => Some(8),
    };
    let letter = rest.split_off_first().copied().unwrap_or(b' ');
    // POSIX has these names for `%lc` and `%ls`.
    let (size, letter) = match letter {
        b'C' | b'S' => (Some(8), letter.to_ascii_lowercase()),
        _ => (size, letter),
    };
    let mut set: &[u8] = &[];
    if is_scanned && letter == b'[' {
        // The first member may be a `]`.
        let first = 1 + usize::from(rest.starts_with(b"^"));
        let end = (first..rest.len()).find(|&at| rest[at] == b']').unwrap_or(rest.len());
        (set, *rest) = rest.split_at(end);
        take(rest, b']');
    }
    Conversion { flags, width, precision, size, letter, set }
}

fn amount(rest: &mut &[u8]) -> Option<Amount> {
    if take(rest, b'*') {
        return Some(Amount::Argument);
    }
    let digits = take_while(rest, u8::is_ascii_digit).iter().map(|digit| usize::from(digit - b'0'));
    digits.reduce(|sum, digit| sum.saturating_mul(10).saturating_add(digit)).map(Amount::Given)
}

fn take_while<'a>(rest: &mut &'a [u8], accept: impl Fn(&u8) -> bool) -> &'a [u8] {
    let count = rest.iter().take_while(|byte| accept(byte)).count();
    rest.split_off(..count).unwrap_or_default()
}

fn take(rest: &mut &[u8], byte: u8) -> bool {
    (rest.first() == Some(&byte)).then(|| rest.split_off_first()).is_some()
}
