//! Prints global variables with their initial values.

use std::cell::Cell;
use std::fmt::{self, Display, Formatter, from_fn};

use super::write_number;
use crate::ir::{Global, Linkage, Module, Piece, Type, TypeKind, Value};
use crate::support::text::separated;

/// LLVM's array constants name every element, so a longer run of zeros needs another form.
const MAX_LISTED_ZEROS: u64 = 4096;

impl Module {
    pub fn display_global(&self, global: &Global) -> impl Display {
        from_fn(move |f| {
            let Global { name, ty, initial, .. } = global;
            let keyword = if global.is_constant { "constant" } else { "global" };
            let linkage = match global.linkage {
                Linkage::External => "",
                Linkage::Internal => "internal ",
                Linkage::Imported => {
                    return write!(f, "@{name} = external {keyword} {}", self.types.display(*ty));
                }
            };
            let filled: u64 = initial.iter().map(|piece| piece.size(&self.types)).sum();
            let all_fit = initial.iter().all(|piece| self.fits(*ty, piece));
            // What the zeros between the pieces are counted in.
            let unit = Some(self.types.innermost(*ty))
                .filter(|&ty| all_fit && !self.types.is_aggregate(ty) && self.types.size(ty) > 0)
                .unwrap_or(Type::I8);
            let zeros = (self.types.size(*ty) - filled) / self.types.size(unit);
            if !initial.is_empty() && zeros > MAX_LISTED_ZEROS || !all_fit {
                return self.write_in_pieces(f, global, unit, linkage, keyword);
            }
            write!(f, "@{name} = {linkage}{keyword} ")?;
            self.write_constant(f, *ty, 0, initial)?;
            global.align.map_or(Ok(()), |align| write!(f, ", align {}", align.bytes()))
        })
    }

    /// Whether the piece is one of the scalars of `ty`.
    fn fits(&self, ty: Type, piece: &Piece) -> bool {
        let Some((ty, offset)) = self.types.members_at(ty, piece.offset.into()).last() else {
            return false;
        };
        let is_address_sized = |ty| ty == Type::I64 || self.types.is_pointer(ty);
        let own = piece.value.number_type().unwrap_or(Type::PTR);
        offset == 0 && (own == ty || is_address_sized(own) && is_address_sized(ty))
    }

    /// Writes the constant of type `ty` that starts at byte `first`.
    fn write_constant(
        &self,
        f: &mut Formatter<'_>,
        ty: Type,
        first: u64,
        pieces: &[Piece],
    ) -> fmt::Result {
        write!(f, "{} ", self.types.display(ty))?;
        // The parts come in order, so each takes its pieces from the front.
        let rest = Cell::new(pieces);
        let part = |ty, offset| {
            let start = first + offset;
            let is_inside = |piece: &&Piece| u64::from(piece.offset) < start + self.types.size(ty);
            let (pieces, later) =
                rest.get().split_at(rest.get().iter().take_while(is_inside).count());
            rest.set(later);
            from_fn(move |f| match (pieces, Value::from_bits(ty, 0)) {
                ([], Some(zero)) => self.write_typed_scalar(f, ty, &Piece::number(0, zero)),
                _ => self.write_constant(f, ty, start, pieces),
            })
        };
        match (self.types.kind(ty), pieces) {
            (_, []) => f.write_str("zeroinitializer"),
            (TypeKind::Array { len, element: Type::I8 }, _) => {
                let mut bytes = vec![0; len as usize];
                for piece in pieces {
                    let byte = piece.value.all_bits().expect("a byte is a number");
                    bytes[(u64::from(piece.offset) - first) as usize] = byte as u8;
                }
                write_string(f, &bytes)
            }
            (TypeKind::Array { len, element }, _) => {
                let stride = self.types.size(element);
                let elements = (0..u64::from(len)).map(|i| part(element, i * stride));
                write!(f, "[{}]", separated(elements, ", "))
            }
            _ if let Some(structure) = self.types.structure(ty) => {
                structure.write_body(f, |field| part(field.ty, field.offset))
            }
            (_, [piece, ..]) => self.write_scalar(f, ty, piece),
        }
    }

    fn write_typed_scalar(&self, f: &mut Formatter<'_>, ty: Type, piece: &Piece) -> fmt::Result {
        write!(f, "{} ", self.types.display(ty))?;
        self.write_scalar(f, ty, piece)
    }

    fn write_scalar(&self, f: &mut Formatter<'_>, ty: Type, piece: &Piece) -> fmt::Result {
        let Some((name, own)) = self.symbol(piece.value) else {
            return match piece.value.integer().filter(|_| self.types.is_pointer(ty)) {
                Some(number) => write!(f, "inttoptr (i64 {number} to {})", self.types.display(ty)),
                None => write_number(f, piece.value),
            };
        };
        let cast = |value: String, from: String, to: String| match to.as_str() {
            _ if from == to => value,
            "i64" => format!("ptrtoint ({from} {value} to {to})"),
            _ => format!("bitcast ({from} {value} to {to})"),
        };
        let (mut address, mut from) = (format!("@{name}"), self.types.display(own).to_string());
        if piece.addend != 0 {
            let bytes = if self.types.has_opaque_pointers { "ptr" } else { "i8*" };
            let base = cast(address, from, bytes.into());
            address = format!("getelementptr (i8, {bytes} {base}, i64 {})", piece.addend);
            from = bytes.into();
        }
        f.write_str(&cast(address, from, self.types.display(ty).to_string()))
    }

    /// The name and the pointer type of a global or a function.
    fn symbol(&self, value: Value) -> Option<(String, Type)> {
        match value {
            Value::Global(id) => Some((self.globals[id].name.clone(), self.globals[id].pointer_ty)),
            Value::Function(id) => {
                Some((self.functions[id].printed_name().to_string(), self.functions[id].pointer_ty))
            }
            _ => None,
        }
    }

    /// Writes a packed structure of values and gaps, and gives that the global's name and type
    /// through an alias.
    fn write_in_pieces(
        &self,
        f: &mut Formatter<'_>,
        global: &Global,
        unit: Type,
        linkage: &str,
        keyword: &str,
    ) -> fmt::Result {
        let (mut types, mut values) = (Vec::new(), Vec::new());
        let mut next = 0;
        let listed = global.initial.iter().map(|piece| (u64::from(piece.offset), Some(piece)));
        for (offset, piece) in listed.chain([(self.types.size(global.ty), None)]) {
            if offset > next {
                let len = (offset - next) / self.types.size(unit);
                let gap = format!("[{len} x {}]", self.types.display(unit));
                values.push(format!("{gap} zeroinitializer"));
                types.push(gap);
            }
            if let Some(piece) = piece {
                let own = piece.value.number_type().or(self.symbol(piece.value).map(|it| it.1));
                let ty = own.expect("a piece is a number or an address");
                types.push(self.types.display(ty).to_string());
                values.push(from_fn(|f| self.write_typed_scalar(f, ty, piece)).to_string());
                next = offset + self.types.size(ty);
            }
        }
        let (name, ty) = (&global.name, self.types.display(global.ty));
        let (packed, values) = (format!("<{{ {} }}>", types.join(", ")), values.join(", "));
        let align = self.types.variable_align(global.ty, global.align).max(16);
        // The name tells toyc's reader whether the program depends on that alignment.
        let data = format!("{name}.{}", if global.align.is_some() { "aligned" } else { "data" });
        writeln!(f, "@{data} = {linkage}{keyword} {packed} <{{ {values} }}>, align {align}")?;
        write!(f, "@{name} = {linkage}alias {ty}, ")?;
        if self.types.has_opaque_pointers {
            return write!(f, "ptr @{data}");
        }
        write!(f, "{ty}* bitcast ({packed}* @{data} to {ty}*)")
    }
}

fn write_string(f: &mut Formatter<'_>, bytes: &[u8]) -> fmt::Result {
    f.write_str("c\"")?;
    for &byte in bytes {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).fmt(f)?,
            _ => write!(f, "\\{byte:02X}")?,
        }
    }
    f.write_str("\"")
}
