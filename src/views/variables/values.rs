//! Writes bytes of memory as C would write a value of their type: `{x = 3, next = → block 2}`.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::exec::stepping::{Object, Paused, Target};
use crate::frontend::debug_info::{DebugInfo, Field, Form, Variable};
use crate::support::text::counted;

/// Of one variable's scalars and aggregates, and of a string's characters.
const MAX_PARTS: usize = 100;
const UNSET: &str = "?";
const UNTYPED: &str = "no pointer here tells its type";

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Piece {
    Text(String),
    /// With the number of the object that it leads into.
    Pointer(String, u32),
}

pub(super) struct Reader<'a, 'p> {
    paused: Paused<'p>,
    info: &'a DebugInfo,
    /// By its object's number: each variable, and its function unless that is the running one.
    variables: FxHashMap<u32, (&'a Variable, Option<&'a str>)>,
    /// The numbers of all blocks, in order.
    blocks: Vec<u32>,
    /// The blocks to which a pointer has been written, each with the type that it points to.
    reached: IndexMap<u32, (Object, usize)>,
    /// The value so far, and how many more parts it may have.
    pieces: Vec<Piece>,
    room: usize,
}

impl<'a, 'p> Reader<'a, 'p> {
    pub fn new(paused: Paused<'p>, info: &'a DebugInfo) -> Self {
        let blocks = paused.blocks().map(|block| block.number).collect();
        let (variables, reached, pieces) = Default::default();
        Reader { paused, info, variables, blocks, reached, pieces, room: 0 }
    }

    pub fn name(&mut self, object: Object, variable: &'a Variable, function: Option<&'a str>) {
        self.variables.entry(object.number).or_insert((variable, function));
    }

    pub fn reached(&self) -> impl Iterator<Item = Object> {
        self.reached.values().map(|&(block, _)| block)
    }

    /// Blocks are numbered in the order in which they were allocated.
    pub fn block_name(&self, block: Object) -> String {
        format!("block {}", self.blocks.partition_point(|&number| number <= block.number))
    }

    pub fn value(&mut self, object: Object, offset: u64, ty: usize) -> Vec<Piece> {
        self.room = MAX_PARTS;
        self.write(object, offset, ty);
        std::mem::take(&mut self.pieces)
    }

    /// Its type and its value.
    pub fn block(&mut self, block: Object) -> (String, Vec<Piece>) {
        let Some(&(_, ty)) = self.reached.get(&block.number) else {
            return (counted(block.len as usize, "byte"), vec![Piece::Text(UNTYPED.into())]);
        };
        let (spelling, count) = (&self.info.types[ty].spelling, block.len / self.size(ty));
        if count == 1 {
            return (spelling.clone(), self.value(block, 0, ty));
        }
        self.room = MAX_PARTS;
        self.write_elements(block, 0, ty, count);
        (format!("{count} × {spelling}"), std::mem::take(&mut self.pieces))
    }

    /// 0 if it is not known.
    fn size(&self, ty: usize) -> u64 {
        self.info.types[ty].size.unwrap_or(0)
    }

    fn is_character(&self, ty: usize) -> bool {
        matches!(self.info.types[ty].form, Form::Integer { is_character: true, .. })
    }

    fn say(&mut self, text: &str) {
        match self.pieces.last_mut() {
            Some(Piece::Text(so_far)) => *so_far += text,
            _ => self.pieces.push(Piece::Text(text.into())),
        }
    }

    fn write(&mut self, object: Object, offset: u64, ty: usize) {
        let size = self.size(ty);
        match self.info.types[ty].form {
            Form::Integer { .. } | Form::Real => {
                let bits = self.paused.bits(object, offset, size as u32);
                self.say(&bits.map_or(UNSET.into(), |bits| self.number(bits, 8 * size as u32, ty)));
            }
            Form::Pointer(target) => {
                self.write_pointer(self.paused.pointer(object, offset), target)
            }
            Form::Array(mut element) => {
                // The rows of a variable-length array have no known length, and run together.
                while let (0, &Form::Array(inner)) =
                    (self.size(element), &self.info.types[element].form)
                {
                    element = inner;
                }
                let bytes = if size > 0 { size } else { object.len.saturating_sub(offset) };
                self.write_elements(object, offset, element, bytes / self.size(element).max(1));
            }
            Form::Record(ref fields) => self.write_list(fields.iter(), |reader, field| {
                reader.write_field(object, offset + field.offset, field)
            }),
            Form::Other => self.say(UNSET),
        }
    }

    fn write_list<T>(&mut self, parts: impl Iterator<Item = T>, write: impl Fn(&mut Self, T)) {
        self.say("{");
        for (index, part) in parts.enumerate() {
            self.say(if index > 0 { ", " } else { "" });
            let Some(room) = self.room.checked_sub(1) else {
                self.say("…");
                break;
            };
            self.room = room;
            write(self, part);
        }
        self.say("}");
    }

    fn write_elements(&mut self, object: Object, offset: u64, element: usize, count: u64) {
        let size = self.size(element);
        match self.is_character(element).then(|| self.string(object, offset, count)).flatten() {
            Some(string) => self.say(&string),
            None => self.write_list(0..count, |reader, index| {
                reader.write(object, offset + index * size, element)
            }),
        }
    }

    fn write_field(&mut self, object: Object, offset: u64, field: &Field) {
        if !field.name.is_empty() {
            self.say(&format!("{} = ", field.name));
        }
        let Some(bits) = &field.bits else { return self.write(object, offset, field.ty) };
        let bytes = (0..bits.end.div_ceil(8)).rev().try_fold(0, |all: u128, index| {
            Some(all << 8 | u128::from(self.paused.bits(object, offset + u64::from(index), 1)?))
        });
        let number = |all| self.number((all >> bits.start) as u64, bits.len() as u32, field.ty);
        self.say(&bytes.map_or(UNSET.into(), number));
    }

    /// It is in the lowest `width` of `bits`.
    fn number(&self, bits: u64, width: u32, ty: usize) -> String {
        let highest = bits << (64 - width);
        match self.info.types[ty].form {
            Form::Integer { is_character: true, .. }
                if width == 8 && matches!(bits, 9 | 10 | 32..127) =>
            {
                format!("{bits} {:?}", bits as u8 as char)
            }
            Form::Integer { is_signed: true, .. } => (highest as i64 >> (64 - width)).to_string(),
            Form::Real if width == 32 => format!("{:?}", f32::from_bits(bits as u32)),
            Form::Real => format!("{:?}", f64::from_bits(bits)),
            _ => (highest >> (64 - width)).to_string(),
        }
    }

    /// In quotes, if the next `count` bytes begin with text and a zero.
    fn string(&self, object: Object, offset: u64, count: u64) -> Option<String> {
        let mut bytes = Vec::new();
        for at in offset..offset + count {
            match self.paused.bits(object, at, 1)? as u8 {
                0 => return Some(format!("{:?}", String::from_utf8_lossy(&bytes))),
                _ if bytes.len() == MAX_PARTS => {
                    return Some(format!("{:?}…", String::from_utf8_lossy(&bytes)));
                }
                1..9 => return None,
                byte => bytes.push(byte),
            }
        }
        None
    }

    /// `ty` is what it points to.
    fn write_pointer(&mut self, target: Target<'_>, ty: usize) {
        let (object, offset) = match target {
            Target::Unset => return self.say(UNSET),
            Target::Address(0) => return self.say("NULL"),
            Target::Address(bits) => return self.say(&format!("{bits:#x}")),
            Target::Function(name) => return self.say(&format!("→ {name}()")),
            Target::Object(block, _) if block.has_ended && block.is_block => {
                return self.say(&format!("→ {}, which has been freed", self.block_name(block)));
            }
            Target::Object(object, offset) if !object.has_ended => (object, offset),
            Target::Object(..) | Target::Gone => {
                return self.say("→ something that no longer exists");
            }
        };
        if object.is_block && (1..=object.len).contains(&self.size(ty)) {
            self.reached.entry(object.number).or_insert((object, ty));
        }
        let start = u64::try_from(offset).ok().filter(|_| self.is_character(ty));
        let string = start.and_then(|start| self.string(object, start, object.len));
        match self.place(object, offset, ty) {
            Some(place) => {
                self.pieces.push(Piece::Pointer(format!("→ {place}"), object.number));
                string.into_iter().for_each(|string| self.say(&format!(" {string}")));
            }
            None => {
                self.say(&format!("→ {}", string.as_deref().unwrap_or("something not shown here")))
            }
        }
    }

    /// Such as `a[2].x`, for what has the type `wanted` there.
    fn place(&self, object: Object, offset: i64, wanted: usize) -> Option<String> {
        if let Some(&(variable, function)) = self.variables.get(&object.number) {
            let owner = function.map(|name| format!(" in {name}")).unwrap_or_default();
            return Some(format!(
                "{}{}{owner}",
                variable.name,
                self.path(variable.ty, offset, wanted)
            ));
        }
        let name = object.is_block.then(|| self.block_name(object))?;
        let ty = self.reached.get(&object.number).map_or(wanted, |&(_, ty)| ty);
        Some(match self.size(ty) as i64 {
            size if size > 0 && object.len >= 2 * size as u64 => {
                let inner = self.path(ty, offset.rem_euclid(size), wanted);
                format!("{name}[{}]{inner}", offset.div_euclid(size))
            }
            _ => name + &self.path(ty, offset, wanted),
        })
    }

    /// The way from a value of type `ty` to its part at `offset`.
    fn path(&self, mut ty: usize, mut offset: i64, wanted: usize) -> String {
        let (types, mut path) = (&self.info.types, String::new());
        while offset != 0 || self.size(wanted) > 0 && types[ty].spelling != types[wanted].spelling {
            let has_it = |field: &&Field| {
                (field.offset..field.offset + self.size(field.ty).max(1)).contains(&(offset as u64))
            };
            match types[ty].form {
                Form::Array(element) if self.size(element) > 0 => {
                    let size = self.size(element) as i64;
                    path += &format!("[{}]", offset.div_euclid(size));
                    (ty, offset) = (element, offset.rem_euclid(size));
                }
                Form::Record(ref fields) if let Some(field) = fields.iter().find(has_it) => {
                    path.extend((!field.name.is_empty()).then(|| format!(".{}", field.name)));
                    (ty, offset) = (field.ty, offset - field.offset as i64);
                }
                _ if offset == 0 => break,
                _ => return format!("{path} {offset:+} bytes"),
            }
        }
        path
    }
}
