//! Writes a type as C does: from the inside out.

use super::{Kind, Ty, Types};

impl Types<'_> {
    /// Such as `int (*)[3]`.
    pub fn spell(&self, mut ty: Ty) -> String {
        let mut around = String::new();
        let base = loop {
            if around.starts_with('*') && !self.is_pointer(ty) && self.target(ty).is_some() {
                around = format!("({around})");
            }
            match *self.kind(ty) {
                Kind::Basic => break ty.name().to_owned(),
                Kind::Record(index) => {
                    let record = &self.records[index];
                    let tag = if record.tag.is_empty() { "{...}" } else { record.tag };
                    break format!("{} {tag}", record.keyword());
                }
                Kind::Pointer(target) => (around, ty) = (format!("*{around}"), target),
                Kind::Array(element, len) => {
                    around += &len.map_or("[]".into(), |len| format!("[{len}]"));
                    ty = element.qualified_as(ty);
                }
                Kind::VariableArray(element, _) => {
                    around += "[*]";
                    ty = element.qualified_as(ty);
                }
                Kind::Function(ref signature) => {
                    let params = signature.params.iter().map(|&param| self.spell(param));
                    let rest = signature.is_variadic.then(|| "...".into());
                    around += &format!("({})", params.chain(rest).collect::<Vec<_>>().join(", "));
                    ty = signature.result;
                }
            }
        };
        let qualifier = if ty.is_const() { "const " } else { "" };
        let gap = if around.is_empty() || around.starts_with('[') { "" } else { " " };
        format!("{qualifier}{base}{gap}{around}")
    }
}
