//! The top level of a file: global variables, and the headers of functions.

use rustc_hash::FxHashSet;

use super::attributes::{CONVENTIONS, OF_VALUES};
use super::errors::{defined_twice, unsupported};
use super::parser::{Parser, Symbol};
use super::tokens::{Cursor, Kind, NewName};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::ir::verify::verify_file;
use crate::ir::{Align, FuncId, Function, Global, GlobalId, Linkage, Module, Param, Type};
use crate::runtime::{self, library_function};
use crate::support::source::Span;
use crate::support::text::is_plain_symbol;

/// A function whose body is still to be read, with the types that the file gives.
pub(super) struct Definition<'a> {
    pub id: FuncId,
    pub params: Vec<(NewName<'a>, Type)>,
    pub result: Type,
    pub body: Cursor<'a>,
}

/// What may name any symbol of the file, and so is read last.
enum Later<'a> {
    Initializer(GlobalId, Type, Cursor<'a>),
    Body(Definition<'a>),
}

struct Header<'a> {
    name: &'a str,
    function: Function,
    params: Vec<(NewName<'a>, Type)>,
    result: Type,
}

impl<'a> Parser<'a> {
    pub(super) fn file(mut self, verifies: bool) -> Result<Module> {
        self.named_types()?;
        let mut later = Vec::new();
        while self.cursor.kind() != Kind::End {
            later.extend(self.top_level_item()?);
        }
        for item in later {
            match item {
                Later::Initializer(id, ty, start) => {
                    self.cursor = start;
                    self.initializer(id, ty)?;
                    let (global, align) = (&mut self.module.globals[id], self.cursor.alignment());
                    let align = align.filter(|_| !self.aligned_for_llvm.contains(&id));
                    global.align =
                        align.and_then(|bytes| Align::beyond(&self.module.types, global.ty, bytes));
                }
                Later::Body(definition) => self.function_body(definition, verifies)?,
            }
        }
        self.simplify_symbol_names();
        if verifies {
            verify_file(&self.module)?;
        }
        self.check_layout()?;
        Ok(self.module)
    }

    fn top_level_item(&mut self) -> Result<Option<Later<'a>>> {
        let mut later = None;
        self.body.start = self.cursor.span();
        match (self.cursor.kind(), self.cursor.peek()) {
            (Kind::Word, "define") => return Ok(Some(Later::Body(self.definition()?))),
            (Kind::Word, "declare") => self.symbol_or_complaint(Self::declaration)?,
            (_, "@llvm.global_ctors" | "@llvm.global_dtors") => {
                return Err(unsupported(self.cursor.span(), "code that runs outside `main`"));
            }
            (Kind::Global, _) => {
                self.symbol_or_complaint(|parser, name| parser.global(name, &mut later))?
            }
            (Kind::Local, _) if self.cursor.ahead().is_at("=", "type") => _ = self.cursor.advance(),
            (Kind::Word, "target") if self.cursor.ahead().is_at("datalayout", "=") => {
                self.cursor.advance();
                self.layout = Some(self.cursor.ahead().ahead()).filter(|it| it.peek() != "\"\"");
            }
            (Kind::Word, "target") if self.cursor.ahead().is_at("triple", "=") => {
                self.cursor.advance();
                self.triple = Some(self.cursor.ahead().ahead().peek().trim_matches('"'));
            }
            (Kind::Word, "source_filename" | "target" | "attributes")
            | (Kind::Metadata | Kind::Annotation, _) => _ = self.cursor.advance(),
            _ => return Err(self.cursor.expected("`define`, `declare` or a global variable")),
        }
        self.cursor.skip_rest_of_line()?;
        Ok(later)
    }

    fn symbol_or_complaint(
        &mut self,
        parse: impl FnOnce(&mut Self, &str) -> Result<Symbol>,
    ) -> Result<()> {
        let start = self.cursor;
        let mut at_name = start;
        while at_name.kind() != Kind::Global && !at_name.ahead().starts_line() {
            at_name.advance();
        }
        let (span, name) = (at_name.span(), at_name.name(Kind::Global, "a name with `@`")?);
        let symbol = match parse(self, name) {
            Err(complaint) if complaint.code() == Some(Code::UnsupportedIr) => {
                self.cursor = start.ahead();
                Symbol::Unsupported(complaint)
            }
            result => result?,
        };
        self.define_symbol(name, symbol, span)
    }

    fn define_symbol(&mut self, name: &'a str, symbol: Symbol, span: Span) -> Result<()> {
        match self.symbols.insert(name, (symbol, span)) {
            Some((_, first)) => Err(defined_twice(span, first)),
            None => Ok(()),
        }
    }

    /// Takes a name with `@`.
    pub(super) fn symbol(&mut self) -> Result<Symbol> {
        let (span, name) = (self.cursor.span(), self.cursor.name(Kind::Global, "a name with `@`")?);
        match self.symbols.get(name) {
            Some((Symbol::Unsupported(why), _)) => Err(why.clone().with_label(span, "needed here")),
            Some((symbol, _)) => Ok(symbol.clone()),
            None if name.starts_with("llvm.") => Ok(Symbol::Intrinsic),
            None => Err(Diagnostic::at(span, "this name is not declared")),
        }
    }

    /// `@name = global TYPE CONSTANT`
    fn global(&mut self, name: &str, later: &mut Option<Later<'a>>) -> Result<Symbol> {
        let span = self.cursor.span();
        self.cursor.advance();
        self.cursor.expect("=")?;
        let linkage = match (self.cursor.peek() == "external", self.cursor.linkage()?) {
            (true, _) => Linkage::Imported,
            (_, true) => Linkage::Internal,
            _ => Linkage::External,
        };
        let keyword = self.cursor;
        match self.cursor.advance() {
            "alias" => return self.alias(name),
            "global" | "constant" => {}
            word @ ("appending" | "extern_weak" | "ifunc") => {
                return Err(unsupported(keyword.span(), &format!("`{word}`")));
            }
            _ => return Err(keyword.expected("`global` or `constant`")),
        }
        let (start, written) = (self.cursor.span(), self.written_type()?);
        let written = match self.check_sized(written, start) {
            // Only the file that defines it needs its size.
            Err(_) if linkage == Linkage::Imported => self.opaque_pointer().map(|_| Type::I8)?,
            result => result?,
        };
        self.not_on_wave(written)?;
        let ty = self.in_memory(written)?;
        let global = Global::new(&mut self.module.types, name.into(), ty, span);
        let id = self.module.globals.push(Global {
            is_constant: keyword.peek() == "constant",
            linkage,
            ..global
        });
        if linkage != Linkage::Imported {
            *later = Some(Later::Initializer(id, written, self.cursor));
            // The initialiser may start on the next line.
            self.cursor.skip_group()?;
        }
        Ok(Symbol::Global(id))
    }

    /// toyc prints a mostly zero array as `@name.data` or `@name.aligned`, and an alias with the
    /// real name and type.
    fn alias(&mut self, name: &str) -> Result<Symbol> {
        let (start, ty) = (self.cursor.span(), self.member_type()?);
        let mut aliasee = self.cursor;
        while aliasee.kind() != Kind::Global && !aliasee.starts_line() {
            aliasee.advance();
        }
        let data = aliasee.name(Kind::Global, "").unwrap_or_default();
        let (types, suffix) = (&mut self.module.types, data.strip_prefix(name));
        match self.symbols.get(data) {
            Some(&(Symbol::Global(id), _))
                if matches!(suffix, Some(".data" | ".aligned"))
                    && matches!(aliasee.peek(), "to" | ",") != aliasee.starts_line()
                    && types.size(self.module.globals[id].ty) == types.size(ty) =>
            {
                let global = &mut self.module.globals[id];
                (global.name, global.ty, global.pointer_ty) =
                    (name.into(), ty, types.pointer_to(ty));
                self.aligned_for_llvm.extend((suffix == Some(".data")).then_some(id));
                Ok(Symbol::Global(id))
            }
            _ => Err(unsupported(start, "this alias")),
        }
    }

    fn declaration(&mut self, name: &str) -> Result<Symbol> {
        if name.starts_with("llvm.") {
            self.declare_intrinsic(name);
            self.cursor.advance();
            return Ok(Symbol::Intrinsic);
        }
        let mut function = self.header()?.function;
        // In C, `int getint();` says nothing about the parameters.
        if let Some(known) =
            library_function(name).filter(|_| function.is_variadic && function.params.is_empty())
        {
            // The function gets another type than the file gives it.
            self.opaque_pointer()?;
            let own = self.module.library_declaration(known);
            (function.params, function.is_variadic) = (own.params, own.is_variadic);
        }
        Ok(Symbol::Function(self.module.add_function(function)))
    }

    fn definition(&mut self) -> Result<Definition<'a>> {
        let Header { name, function, params, result } = self.header()?;
        let span = function.span;
        while self.cursor.peek() != "{" {
            if matches!(self.cursor.kind(), Kind::End | Kind::Label | Kind::Local) {
                return Err(self.cursor.expected("`{`"));
            }
            self.cursor.skip_group()?;
        }
        let body = self.cursor.ahead();
        self.cursor.skip_group()?;

        let id = self.module.add_function(function);
        self.defined.insert(id);
        self.define_symbol(name, Symbol::Function(id), span)?;
        Ok(Definition { id, params, result, body })
    }

    /// `define TYPE @name(TYPE %name, ...)`, or the same with `declare`.
    fn header(&mut self) -> Result<Header<'a>> {
        self.cursor.advance();
        while self.cursor.kind() == Kind::Metadata {
            self.cursor.advance();
        }
        let is_internal = self.cursor.linkage()?;
        [CONVENTIONS, OF_VALUES]
            .into_iter()
            .try_for_each(|words| self.cursor.skip_attributes(words))?;
        let is_void = !self.cursor.is_at("void", "(") && self.cursor.eat("void");
        let written = if is_void { Type::VOID } else { self.member_type()? };
        let (span, name) = (self.cursor.span(), self.cursor.name(Kind::Global, "a name with `@`")?);
        let (result, is_stored) = self.passed_back(written)?;
        let mut params = Vec::from_iter(is_stored.then(|| Param::new(Type::PTR)));
        let (link_name, printed) = name.rsplit_once(Function::BY_ADDRESS).unwrap_or((name, "0"));
        let (link_name, printed) = printed.parse().map_or((name, 0), |mask| (link_name, mask));
        let mut by_address = printed | u64::from(is_stored);
        let mut is_variadic = false;
        let listed = self.list("(", ")", |parser| {
            if is_variadic {
                return Err(parser.cursor.expected("`)`"));
            }
            is_variadic = parser.cursor.eat("...");
            if is_variadic {
                return Ok(None);
            }
            let ty = parser.member_type()?;
            let extension = parser.cursor.extension();
            parser.cursor.skip_attributes(OF_VALUES)?;
            by_address |= Function::param_bit(params.len(), parser.by_value()?.is_some());
            let leaves = parser.leaves(ty)?.into_iter();
            params.extend(leaves.map(|(ty, _)| Param { extension, ..Param::new(ty) }));
            Ok(Some((parser.cursor.definition(Kind::Local), ty)))
        })?;
        let listed: Vec<_> = listed.into_iter().flatten().collect();
        let function = Function {
            name: link_name.into(),
            by_address,
            params,
            result,
            is_variadic,
            is_internal,
            span,
            ..Function::default()
        };
        Ok(Header { name, function, params: listed, result: written })
    }

    /// Renames the symbols that assembly could not spell, or that toyc has a use for.
    fn simplify_symbol_names(&mut self) {
        let globals = self.module.globals.values_mut().map(|global| &mut global.name);
        // A declaration's name is all that there is to it, so it has the first claim.
        let (declared, defined): (Vec<_>, Vec<_>) =
            self.module.functions.values_mut().partition(|it| it.is_declaration());
        let [declared, defined] =
            [declared, defined].map(|list| list.into_iter().map(|it| &mut it.name));
        let mut taken = FxHashSet::default();
        let mut is_free = |name: &String| {
            is_plain_symbol(name)
                && !runtime::OWN_SYMBOLS.contains(&name.as_str())
                && taken.insert(name.clone())
        };
        let unfit: Vec<&mut String> =
            declared.chain(globals).chain(defined).filter(|name| !is_free(name)).collect();
        let mut suffixes = 1..;
        for name in unfit {
            let stem = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            let mut candidates = suffixes.by_ref().map(|suffix| format!("sym.{stem}.{suffix}"));
            *name = candidates.find(&mut is_free).expect("there is no end to the suffixes");
        }
    }
}
