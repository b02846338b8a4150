//! The top level of a file: global variables, and the headers of functions.

use rustc_hash::FxHashSet;

use super::attributes::{CONVENTIONS, LINKAGE, OF_VALUES};
use super::errors::{defined_twice, unsupported};
use super::intrinsics::Intrinsic;
use super::parser::{Parser, Symbol};
use super::tokens::{Cursor, Kind, NewName};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::ir::verify::verify_file;
use crate::ir::{FuncId, Function, Global, Module, Name, Param, Type};
use crate::runtime::{self, Builtin};
use crate::support::source::Span;
use crate::support::text::is_plain_symbol;

/// A function whose body is still to be read.
pub(super) struct Definition<'a> {
    pub id: FuncId,
    pub param_names: Vec<NewName<'a>>,
    pub body: Cursor<'a>,
}

struct Header<'a> {
    name: &'a str,
    function: Function,
    param_names: Vec<NewName<'a>>,
}

impl<'a> Parser<'a> {
    pub(super) fn file(mut self) -> Result<Module> {
        // A body may use any symbol of the file, so the bodies come last.
        let mut definitions = Vec::new();
        while self.cursor.kind() != Kind::End {
            definitions.extend(self.top_level_item()?);
        }
        definitions.into_iter().try_for_each(|definition| self.function_body(definition))?;
        self.simplify_symbol_names();
        verify_file(&self.module)?;
        Ok(self.module)
    }

    fn top_level_item(&mut self) -> Result<Option<Definition<'a>>> {
        match (self.cursor.kind(), self.cursor.peek()) {
            (Kind::Word, "define") => return self.definition().map(Some),
            (Kind::Word, "declare") => self.symbol_or_complaint(Self::declaration)?,
            (_, "@llvm.global_ctors" | "@llvm.global_dtors") => {
                return Err(unsupported(self.cursor.span(), "code that runs outside `main`"));
            }
            (Kind::Global, _) => self.symbol_or_complaint(Self::global)?,
            (Kind::Local, name) if self.cursor.ahead().ahead().peek() == "type" => {
                self.named_types.insert(name);
                self.cursor.advance();
            }
            (Kind::Word, "source_filename" | "target" | "attributes")
            | (Kind::Metadata | Kind::Annotation, _) => _ = self.cursor.advance(),
            _ => return Err(self.cursor.expected("`define`, `declare` or a global variable")),
        }
        self.cursor.skip_rest_of_line()?;
        Ok(None)
    }

    fn symbol_or_complaint(&mut self, parse: fn(&mut Self, &str) -> Result<Symbol>) -> Result<()> {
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
            None => Intrinsic::named(name)
                .filter(|_| name.starts_with("llvm."))
                .map(Symbol::Intrinsic)
                .ok_or_else(|| Diagnostic::at(span, "this name is not declared")),
        }
    }

    /// `@name = global TYPE CONSTANT`
    fn global(&mut self, name: &str) -> Result<Symbol> {
        let span = self.cursor.span();
        self.cursor.advance();
        self.cursor.expect("=")?;
        self.cursor.skip_attributes(LINKAGE)?;
        let keyword = self.cursor;
        match self.cursor.advance() {
            "alias" => return self.alias(name),
            "global" | "constant" => {}
            word @ ("external" | "thread_local" | "appending" | "weak" | "linkonce_odr") => {
                return Err(unsupported(keyword.span(), &format!("`{word}`")));
            }
            _ => return Err(keyword.expected("`global` or `constant`")),
        }
        let (start, ty) = (self.cursor.span(), self.written_type()?);
        if !self.is_numbers(&ty) {
            return Err(unsupported(self.cursor.since(start), "a global of this type"));
        }
        let scalar = self.module.types.innermost(ty.ir());
        let initial = self.contents(&ty)?.into_iter().filter_map(|(index, bits)| {
            Some(crate::ir::Piece::number(
                4 * index,
                crate::ir::Value::from_bits(scalar, bits.into())?,
            ))
        });
        let global = Global::new(&mut self.module.types, name.into(), ty.ir(), span);
        let global = Global {
            is_constant: keyword.peek() == "constant",
            initial: initial.collect(),
            ..global
        };
        Ok(Symbol::Global(self.module.globals.push(global)))
    }

    /// toyc prints a mostly zero array as `@name.data`, and an alias with the real name and type.
    fn alias(&mut self, name: &str) -> Result<Symbol> {
        let (start, ty) = (self.cursor.span(), self.exact(Self::written_type)?);
        let data = format!("{name}.data");
        let mut aliasee = self.cursor;
        while aliasee.kind() != Kind::Global && !aliasee.starts_line() {
            aliasee.advance();
        }
        let types = &mut self.module.types;
        let size = |ty| (types.innermost(ty), types.words(ty));
        match self.symbols.get(data.as_str()) {
            Some(&(Symbol::Global(id), _))
                if aliasee.name(Kind::Global, "").is_ok_and(|target| target == data)
                    && matches!(aliasee.peek(), "to" | ",") != aliasee.starts_line()
                    && size(self.module.globals[id].ty) == size(ty) =>
            {
                let global = &mut self.module.globals[id];
                (global.name, global.ty, global.pointer_ty) =
                    (name.into(), ty, types.pointer_to(ty));
                Ok(Symbol::Global(id))
            }
            _ => Err(unsupported(start, "this alias")),
        }
    }

    fn declaration(&mut self, name: &str) -> Result<Symbol> {
        if let Some(intrinsic) = Intrinsic::named(name) {
            self.cursor.advance();
            return Ok(Symbol::Intrinsic(intrinsic));
        }
        let function = self.header()?.function;
        if name.starts_with("llvm.") {
            return Err(unsupported(function.span, "this intrinsic"));
        }
        if let Some((builtin, _)) = Builtin::from_link_name(name) {
            self.check_library_header(&function, builtin)?;
        }
        Ok(Symbol::Function(self.module.add_function(function)))
    }

    /// toyc supplies these functions, so it cannot leave a mismatch to the linker.
    fn check_library_header(&self, function: &Function, builtin: Builtin) -> Result<()> {
        let fits = |ty: Type, kind| match kind {
            runtime::Kind::Int => ty == Type::I32,
            runtime::Kind::Float => ty == Type::FLOAT,
            _ => self.module.types.is_pointer(ty),
        };
        let params = function.params.iter().zip(builtin.params());
        if function.params.len() == builtin.params().len()
            && params.clone().all(|(param, &kind)| fits(param.ty, kind))
            && builtin
                .result()
                .is_none_or(|kind| function.result == Type::VOID || fits(function.result, kind))
        {
            return Ok(());
        }
        Err(unsupported(function.span, "a function of the runtime library with another type"))
    }

    fn definition(&mut self) -> Result<Definition<'a>> {
        let Header { name, function, param_names } = self.header()?;
        while self.cursor.peek() != "{" {
            if matches!(self.cursor.kind(), Kind::End | Kind::Label | Kind::Local) {
                return Err(self.cursor.expected("`{`"));
            }
            self.cursor.skip_group()?;
        }
        let body = self.cursor.ahead();
        self.cursor.skip_group()?;

        let span = function.span;

        let id = self.module.add_function(function);
        self.define_symbol(name, Symbol::Function(id), span)?;
        Ok(Definition { id, param_names, body })
    }

    /// `define TYPE @name(TYPE %name, ...)`, or the same with `declare`.
    fn header(&mut self) -> Result<Header<'a>> {
        let is_declaration = self.cursor.advance() == "declare";
        [LINKAGE, CONVENTIONS, OF_VALUES]
            .into_iter()
            .try_for_each(|words| self.cursor.skip_attributes(words))?;
        let result =
            if self.cursor.eat("void") { Type::VOID } else { self.exact(Self::scalar_type)? };
        let (span, name) = (self.cursor.span(), self.cursor.name(Kind::Global, "a name with `@`")?);
        let (mut types, mut param_names) = (Vec::new(), Vec::new());
        self.cursor.expect("(")?;
        while !self.cursor.eat(")") {
            if !types.is_empty() && !self.cursor.eat(",") {
                return Err(self.cursor.expected("`,` or `)`"));
            }
            if self.cursor.peek() == "..." {
                // In C, `int getint();` says nothing about the parameters.
                let builtin = Builtin::from_link_name(name).filter(|_| is_declaration);
                let (builtin, _) =
                    builtin.ok_or_else(|| unsupported(self.cursor.span(), "`...`"))?;
                types = self.library_params(builtin)?;
                self.cursor.advance();
                self.cursor.expect(")")?;
                break;
            }
            types.push(self.exact(Self::scalar_type)?);
            self.cursor.skip_attributes(OF_VALUES)?;
            param_names.push(self.cursor.definition(Kind::Local));
        }
        let params = types.into_iter().map(|ty| Param { ty, name: Name::Unnamed }).collect();
        let function = Function { name: name.into(), params, result, span, ..Function::default() };
        Ok(Header { name, function, param_names })
    }

    fn library_params(&self, builtin: Builtin) -> Result<Vec<Type>> {
        let ty = |kind: &runtime::Kind| match kind {
            runtime::Kind::Int => Ok(Type::I32),
            runtime::Kind::Float => Ok(Type::FLOAT),
            _ => self.opaque_pointer(),
        };
        builtin.params().iter().map(ty).collect()
    }

    /// Renames the symbols that assembly could not spell, or that toyc has a use for.
    fn simplify_symbol_names(&mut self) {
        let globals = self.module.globals.values_mut().map(|global| &mut global.name);
        let functions = self.module.functions.values_mut().map(|function| &mut function.name);
        let mut taken = FxHashSet::default();
        let mut is_free = |name: &String| {
            is_plain_symbol(name)
                && !runtime::OWN_SYMBOLS.contains(&name.as_str())
                && taken.insert(name.clone())
        };
        let unfit: Vec<&mut String> =
            globals.chain(functions).filter(|name| !is_free(name)).collect();
        let mut suffixes = 1..;
        for name in unfit {
            let stem = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            let mut candidates = suffixes.by_ref().map(|suffix| format!("sym.{stem}.{suffix}"));
            *name = candidates.find(&mut is_free).expect("there is no end to the suffixes");
        }
    }
}
