//! A bar chart of work and cycles as fractions of LLVM's.

use crate::text::escaped;

const LEFT: f64 = 150.0;
const TOP: f64 = 46.0;
const ROW: f64 = 48.0;
/// The length of a bar as long as LLVM's.
const UNIT: f64 = 380.0;
const SERIES: [(&str, &str); 4] = [
    ("-O2 work", "#9cc3e4"),
    ("-O2 cycles", "#f3d29b"),
    ("-O3 work", "#1f6fb2"),
    ("-O3 cycles", "#d9820f"),
];

/// To two digits that count.
pub fn rounded(ratio: f64) -> String {
    format!("{ratio:.*}", if ratio < 0.1 { 3 } else { 2 })
}

pub fn draw(rows: &[(&str, [f64; SERIES.len()])]) -> String {
    let longest = rows.iter().flat_map(|row| row.1).fold(1.0, f64::max);
    let (width, bottom, peer) =
        (LEFT + UNIT * longest + 60.0, TOP + ROW * rows.len() as f64, LEFT + UNIT);
    let mut parts = vec![
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0} {0}" width="{width:.0}" font-family="sans-serif" font-size="12">"#, bottom + 8.0),
        r#"<rect width="100%" height="100%" fill="white"/>"#.into(),
        r#"<text x="8" y="18" font-weight="bold">Work and modelled cycles as a fraction of LLVM 22 at O2; shorter is better</text>"#.into(),
        format!(r#"<path d="M{peer} {TOP}V{bottom}" stroke="gray" stroke-dasharray="3"/><text x="{peer}" y="38" text-anchor="middle">LLVM</text>"#),
    ];
    for (series, (label, color)) in SERIES.into_iter().enumerate() {
        let x = LEFT + 85.0 * series as f64;
        parts.push(format!(r#"<rect x="{x}" y="29" width="10" height="10" fill="{color}"/><text x="{}" y="38">{label}</text>"#, x + 14.0));
        for (row, (_, ratios)) in rows.iter().enumerate() {
            let (y, ratio) = (TOP + ROW * row as f64 + 10.0 * series as f64, ratios[series]);
            parts.push(format!(
                r#"<rect x="{LEFT}" y="{y}" width="{:.0}" height="10" fill="{color}"/>"#,
                UNIT * ratio
            ));
            parts.push(format!(
                r#"<text x="{:.0}" y="{}" font-size="10">{}</text>"#,
                LEFT + UNIT * ratio + 4.0,
                y + 9.0,
                rounded(ratio)
            ));
        }
    }
    for (row, (name, _)) in rows.iter().enumerate() {
        let name = escaped(name);
        parts.push(format!(
            r#"<text x="{}" y="{}" text-anchor="end">{name}</text>"#,
            LEFT - 6.0,
            TOP + ROW * row as f64 + 24.0
        ));
    }
    parts.join("\n") + "\n</svg>\n"
}
