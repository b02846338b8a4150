//! Reads MIR: toyc's own, `llc`'s, and what people write by hand.
//!
//! What toyc has no model of is kept as [`verbatim`](super::verbatim) text, so that a file from
//! `llc` is printed again byte for byte. Comments are dropped, as `llc` drops them.

mod blocks;
mod instructions;
mod memory;
mod operands;
mod piece;
mod properties;
mod symbols;
mod yaml;

use rustc_hash::{FxHashMap, FxHashSet};

use self::piece::Piece;
use self::symbols::Symbols;
use self::yaml::Document;
use super::{BlockId, FrameIndex, Function, FunctionPrinter, Module, VirtReg};
use crate::diagnostic::look_alike;
use crate::diagnostic::{Code, Diagnostic, Result};

/// The result has passed [`verify_structure`](super::verify::verify_structure).
pub(crate) fn parse(text: &str) -> Result<Module> {
    read(text).map_err(|error| look_alike::blame(error.or_code(Code::InvalidMir), text))
}

fn read(text: &str) -> Result<Module> {
    let mut module = Module { ir_text: Some(String::new()), ..Module::default() };
    let mut symbols = Symbols::default();

    // A body may call any function of the file, so the names come first.
    let mut definitions = Vec::new();
    let mut defined = FxHashSet::default();
    for (position, document) in yaml::documents(Piece { text, start: 0 }).into_iter().enumerate() {
        match document {
            Document::Ir(text) if position == 0 => {
                symbols::read_ir_module(text, &mut module, &mut symbols)?
            }
            Document::Ir(text) => {
                return Err(text.trim().error("only the first document may be IR"));
            }
            Document::Function(marker, text) => {
                let keys = yaml::keys(text)?;
                let name = keys.iter().find(|(key, _)| key.text == "name");
                let name = name.ok_or_else(|| marker.error("this function has no `name`"))?;
                let name = yaml::value(name.1)?;
                let id = symbols.function(&mut module, &name.scalar);
                if !defined.insert(id) {
                    return Err(name.piece.error("this function is defined twice"));
                }
                module.functions[id].text.position = position;
                definitions.push((id, keys));
            }
        }
    }
    if module.functions.is_empty() && module.data.size == 0 {
        return Err(Diagnostic::error("the file has no machine function"));
    }

    for (id, keys) in definitions {
        let mut parser = Parser::new(&module, &symbols, module.functions[id].clone(), text.len());
        if let Some(body) = parser.properties(&keys)? {
            parser.body(body)?;
        }
        module.functions[id] = parser.finish();
    }
    super::verify::verify_structure(&module)?;
    Ok(module)
}

/// Reads one function.
struct Parser<'a> {
    module: &'a Module,
    symbols: &'a Symbols,
    function: Function,
    blocks: FxHashMap<u32, BlockId>,
    /// By whether they are fixed, and their number.
    objects: FxHashMap<(bool, u32), FrameIndex>,
    /// The objects that LLVM may reach from one another's addresses.
    local_block: Vec<FrameIndex>,
    named_registers: FxHashMap<&'a str, VirtReg>,
    /// The virtual registers of a class that toyc does not have.
    of_other_class: FxHashSet<VirtReg>,
    /// Tables are indexed by register number, so a small file must not have huge ones.
    max_register: usize,
    /// The properties' text, without comments.
    header: String,
}

impl<'a> Parser<'a> {
    fn new(module: &'a Module, symbols: &'a Symbols, function: Function, file_size: usize) -> Self {
        Parser {
            module,
            symbols,
            function,
            blocks: FxHashMap::default(),
            objects: FxHashMap::default(),
            local_block: Vec::new(),
            named_registers: FxHashMap::default(),
            of_other_class: FxHashSet::default(),
            max_register: file_size.max(1 << 20),
            header: String::new(),
        }
    }

    fn printer(&self) -> FunctionPrinter<'_> {
        FunctionPrinter { module: self.module, function: &self.function }
    }

    fn finish(mut self) -> Function {
        let frame = &mut self.function.frame;
        if self.local_block.iter().any(|&slot| frame[slot].escapes) {
            self.local_block.iter().for_each(|&slot| frame[slot].escapes = true);
        }

        // A function that toyc wrote needs no text, and so goes on as if it had never been a file.
        let properties = std::mem::take(&mut self.function.text.properties);
        let objects: Vec<_> =
            self.function.frame.values_mut().map(|object| object.text.take()).collect();
        if self.function.is_declaration() || self.printer().properties().to_string() != self.header
        {
            self.function.text.properties = properties;
            self.function
                .frame
                .values_mut()
                .zip(objects)
                .for_each(|(object, text)| object.text = text);
        }
        self.function
    }
}
