//! Reads types.

use super::attributes::is_among;
use super::errors::{defined_twice, unsupported};
use super::parser::{Parser, Undefined};
use super::tokens::Kind;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::ir::{LANES, Signature, Type};
use crate::support::source::Span;

/// As for source.
const MAX_BYTES: u64 = 1 << 31;
const MAX_STARS: usize = 100;

impl<'a> Parser<'a> {
    /// Finds every `%name = type ...`, since a type may be used before that line.
    pub(super) fn named_types(&mut self) -> Result<()> {
        let (mut scan, mut order) = (self.cursor, Vec::new());
        while scan.kind() != Kind::End {
            if scan.kind() != Kind::Local || scan.ahead().ahead().peek() != "type" {
                scan.advance();
                continue;
            }
            let (span, name) = (scan.span(), scan.name(Kind::Local, "a name")?);
            let body = scan.ahead().ahead();
            let is_structure = matches!(body.peek(), "{" | "opaque") || body.ahead().peek() == "{";
            let ty = if is_structure && body.peek() != "[" {
                let ty = self.module.types.declare_struct(&plain_name(name));
                self.undefined.insert(ty, Undefined::Unread(body));
                *order.push_mut(ty)
            } else {
                self.at(body, Self::written_type)?
            };
            if let Some((_, first)) = self.named_types.insert(name, (ty, span)) {
                return Err(defined_twice(span, first));
            }
        }
        order.into_iter().try_for_each(|ty| match self.define(ty) {
            Err(error) if error.code() != Some(Code::UnsupportedIr) => Err(error),
            _ => Ok(()),
        })
    }

    fn define(&mut self, ty: Type) -> Result<()> {
        let body = match self.undefined.get(&ty) {
            None => return Ok(()),
            Some(Undefined::Unusable(why)) => return Err(why.clone()),
            Some(&Undefined::Unread(body)) => body,
        };
        let circle = Diagnostic::at(body.span(), "this structure contains itself");
        self.undefined.insert(ty, Undefined::Unusable(circle));
        let fields = self.at(body, |parser| match parser.cursor.peek() {
            "opaque" => Err(unsupported(body.span(), "the size of an opaque structure")),
            _ => parser.nested(Self::fields),
        });
        let (fields, is_packed) = fields.inspect_err(|why| {
            self.undefined.insert(ty, Undefined::Unusable(why.clone()));
        })?;
        self.module.types.define_struct(ty, &fields, is_packed);
        self.undefined.remove(&ty);
        Ok(())
    }

    pub(super) fn written_type(&mut self) -> Result<Type> {
        let start = self.cursor.span();
        let mut ty = self.nested(Self::type_without_suffix)?;
        for _ in 0..MAX_STARS {
            if self.cursor.peek() == "(" {
                ty = self.nested(|parser| parser.function_type(ty))?;
            } else if !self.cursor.eat("*") {
                return Ok(ty);
            } else if ty == Type::VOID {
                return Err(Diagnostic::at(self.cursor.since(start), "LLVM has no `void*`"));
            } else if self.module.types.lane(ty).is_some() {
                ty = self.opaque_pointer()?;
            } else {
                ty = self.module.types.pointer_to(ty);
            }
        }
        Err(unsupported(self.cursor.since(start), "this type"))
    }

    /// The type of a value, or of what is in memory.
    pub(super) fn sized_type(&mut self) -> Result<Type> {
        let (start, ty) = (self.cursor.span(), self.written_type()?);
        self.check_sized(ty, self.cursor.since(start))
    }

    pub(super) fn check_sized(&mut self, ty: Type, span: Span) -> Result<Type> {
        if ty == Type::VOID || self.module.types.signature(ty).is_some() {
            return Err(Diagnostic::at(span, "no value has this type"));
        }
        if self.module.types.is_aggregate(ty) {
            self.define(ty)?;
        }
        if self.module.types.size(ty) > MAX_BYTES {
            return Err(Diagnostic::at(span, "an array or structure may take at most 2 GiB"));
        }
        Ok(ty)
    }

    /// The same for a place where the IR has no vectors.
    pub(super) fn member_type(&mut self) -> Result<Type> {
        let ty = self.sized_type()?;
        self.not_on_wave(ty).map(|()| ty)
    }

    /// Fails on the first reading, which is for files whose pointers all have exact types.
    pub(super) fn opaque_pointer(&self) -> Result<Type> {
        let is_opaque = self.module.types.has_opaque_pointers;
        is_opaque.then_some(Type::PTR).ok_or_else(|| unsupported(self.cursor.span(), "`ptr`"))
    }

    /// Fails on the readings that keep vectors, if `ty` is one.
    pub(super) fn not_on_wave(&self, ty: Type) -> Result<()> {
        if self.is_wave(ty) { Err(self.reread()) } else { Ok(()) }
    }

    fn type_without_suffix(&mut self) -> Result<Type> {
        let span = self.cursor.span();
        if self.cursor.kind() == Kind::Local {
            let (written, name) = (self.cursor.peek(), self.cursor.name(Kind::Local, "a type")?);
            let found = self.named_types.get(name).map(|&(ty, _)| ty);
            return found.ok_or_else(|| Diagnostic::expected(span, "a type", written));
        }
        if self.cursor.peek() == "{" || self.cursor.is_at("<", "{") {
            let (fields, is_packed) = self.fields()?;
            return Ok(self.module.types.literal_struct(&fields, is_packed));
        }
        let word = self.cursor.advance();
        Ok(match (word, word.strip_prefix('i').and_then(|bits| bits.parse::<u32>().ok())) {
            (_, Some(bits @ 1..=64)) => Type::int(bits),
            (_, Some(bits @ 65..=128)) => self.wide_type(bits),
            ("void", _) => Type::VOID,
            ("float", _) => Type::FLOAT,
            ("double", _) => Type::DOUBLE,
            ("ptr", _) => {
                self.cursor.skip_attributes("addrspace")?;
                self.opaque_pointer()?
            }
            ("[", _) => {
                let (len, element) = self.length_and_element("]")?;
                self.module.types.array_of(len, element)
            }
            ("<", _) => self.vector_type(span)?,
            (_, bits)
                if bits.is_some() || is_among(word, "half bfloat fp128 x86_fp80 metadata") =>
            {
                return Err(unsupported(span, &format!("the type `{word}`")));
            }
            _ => return Err(Diagnostic::expected(span, "a type", word)),
        })
    }

    /// `N x TYPE`
    fn length_and_element(&mut self, close: &str) -> Result<(u32, Type)> {
        let start = self.cursor.span();
        let len = u32::try_from(self.cursor.integer()?)
            .map_err(|_| Diagnostic::at(start, "an array cannot have this length"))?;
        self.cursor.expect("x")?;
        let element = self.member_type()?;
        self.cursor.expect(close)?;
        Ok((len, element))
    }

    fn vector_type(&mut self, start: Span) -> Result<Type> {
        if self.cursor.peek() == "vscale" {
            return Err(unsupported(self.cursor.span(), "a scalable vector"));
        }
        let ((len, lane), types) = (self.length_and_element(">")?, &self.module.types);
        if self.high_half(lane).is_some() {
            return Err(unsupported(self.cursor.since(start), "a lane of more than 64 bits"));
        }
        if len == 0 || types.is_aggregate(lane) || types.lane(lane).is_some() {
            return Err(Diagnostic::at(self.cursor.since(start), "there is no such vector"));
        }
        let fits_lane = lane.is_float() || matches!(lane.width(), 1 | 8 | 16 | 32 | 64);
        if self.keeps_vectors && (len != LANES || !fits_lane) {
            return Err(self.reread());
        }
        Ok(self.module.types.vector_of(len, lane))
    }

    /// `{ TYPE, ... }`, and whether it is packed.
    fn fields(&mut self) -> Result<(Vec<Type>, bool)> {
        let is_packed = self.cursor.eat("<");
        let start = self.cursor.span();
        let fields = self.list("{", "}", Self::member_type)?;
        // Its alignment differs between versions of LLVM.
        if fields.iter().any(|&ty| self.high_half(self.module.types.innermost(ty)).is_some()) {
            return Err(unsupported(self.cursor.since(start), "a field of more than 64 bits"));
        }
        if is_packed {
            self.cursor.expect(">")?;
        }
        Ok((fields, is_packed))
    }

    fn function_type(&mut self, result: Type) -> Result<Type> {
        let listed = self.list("(", ")", |parser| match parser.cursor.eat("...") {
            true => Ok(None),
            false => parser.written_type().map(Some),
        })?;
        let params: Vec<Type> = listed.iter().flatten().copied().collect();
        let types = &self.module.types;
        // Such a function has another type in the IR.
        if params
            .iter()
            .chain([&result])
            .any(|&ty| types.is_aggregate(ty) || types.lane(ty).is_some())
        {
            self.opaque_pointer()?;
        }
        let is_variadic = params.len() < listed.len();
        Ok(self.module.types.function_type(Signature { result, params, is_variadic }))
    }
}

/// A name that needs no quotes, and is no number.
fn plain_name(name: &str) -> String {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "_");
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("type.{name}") }
}
