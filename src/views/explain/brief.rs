//! Tells the parts of a MIR instruction that a first reading can skip.

const FLAGS: [&str; 4] = ["renamable ", "killed ", "dead ", ":vgpr_32"];
const LAST_USE: &str = "\"amdgpu-last-use\"";

/// The text in pieces, each with whether it is a detail.
pub(crate) fn pieces(inst: &str) -> Vec<(&str, bool)> {
    let tail = [", CustomRegMask", ", csr_amdgpu", ", implicit", " implicit", " :: "];
    let end = tail.iter().filter_map(|start| inst.find(start)).min().unwrap_or(inst.len());
    let (mut rest, tail) = inst.split_at(end);

    let mut pieces = Vec::new();
    let first_flag = |text: &str| {
        FLAGS
            .iter()
            .filter_map(|flag| text.find(flag).map(|start| (start, start + flag.len())))
            .min()
    };
    while let Some((start, end)) = first_flag(rest) {
        pieces.extend([(&rest[..start], false), (&rest[start..end], true)]);
        rest = &rest[end..];
    }
    pieces.push((rest, false));
    match tail.find(" :: ").zip(tail.rfind(LAST_USE)) {
        Some((start, mark)) if start < mark && tail.ends_with(')') => {
            let end = mark + LAST_USE.len();
            let close = tail.len() - 1;
            pieces.extend([(&tail[..start], true), (&tail[start..end], false)]);
            pieces.extend([(&tail[end..close], true), (&tail[close..], false)]);
        }
        _ => pieces.push((tail, true)),
    }
    pieces.retain(|(text, _)| !text.is_empty());
    pieces
}

pub(crate) fn without_details(inst: impl std::fmt::Display) -> String {
    let text = inst.to_string();
    pieces(&text).into_iter().filter(|(_, is_detail)| !is_detail).map(|(text, _)| text).collect()
}
