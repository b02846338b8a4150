//! What a debugger needs to know and the IR has forgotten: each variable's name, scope and C type.

use std::ops::Range;

use super::Checked;
use super::ast::{DeclId, StmtId, StmtKind, Ty};
use super::facts::Role;
use super::types::{Kind, Types};
use crate::support::source::Span;

/// Of all units of a program.
#[derive(Default)]
pub(crate) struct DebugInfo {
    /// A type is known by its index here.
    pub types: Vec<Type>,
    pub variables: Vec<Variable>,
}

pub(crate) struct Type {
    pub spelling: String,
    /// In bytes.
    pub size: Option<u64>,
    pub form: Form,
}

pub(crate) enum Form {
    Integer {
        is_signed: bool,
        is_character: bool,
    },
    Real,
    Pointer(usize),
    Array(usize),
    Record(Vec<Field>),
    /// `void`, or a function.
    Other,
}

pub(crate) struct Field {
    pub name: String,
    pub ty: usize,
    pub offset: u64,
    /// For a bit-field, which bits it has from the byte at `offset` on.
    pub bits: Option<Range<u8>>,
}

pub(crate) struct Variable {
    pub name: String,
    /// The name in its declaration, which its alloca or its global has as its span too.
    pub span: Span,
    pub ty: usize,
    /// For a local, the offset at which its scope ends.
    pub scope_end: Option<u32>,
    /// For a structure that is a parameter, which of the IR's parameters is its address.
    pub argument: Option<usize>,
}

impl DebugInfo {
    pub fn add(&mut self, Checked { ast, facts, .. }: &Checked<'_>) {
        let (types, first) = (&facts.types, self.types.len());
        self.types.extend(types.all().map(|ty| describe(types, ty, first)));
        let mut add = |id: DeclId, scope: Option<Span>, argument: Option<usize>| {
            let (name, declared) = (ast.decls[id].name, facts.declared[id]);
            let scope_end = match declared.role {
                _ if name.text.is_empty() => return,
                Role::Local => scope.map(|scope| scope.end),
                Role::Static if declared.first == id => None,
                _ => return,
            };
            let (name, span, ty) = (name.text.into(), name.span, first + declared.ty.index());
            self.variables.push(Variable { name, span, ty, scope_end, argument });
        };
        let declared_by = |stmt: StmtId| match ast.stmts[stmt].kind {
            StmtKind::Declare(decls) => &ast[decls],
            _ => &[],
        };
        for item in ast.items.iter().filter(|item| !item.is_library) {
            for &id in declared_by(item.stmt) {
                add(id, None, None);
                let Some(body) = ast.decls[id].body else { continue };
                let is_record = |ty| types.record(ty).is_some();
                let signature = types.signature(facts.declared[id].ty);
                let hidden = usize::from(signature.is_some_and(|it| is_record(it.result)));
                for (index, &param) in (hidden..).zip(ast.params(id).unwrap_or_default()) {
                    let argument = is_record(facts.declared[param].ty).then_some(index);
                    add(param, Some(ast.stmts[body].span), argument);
                }
            }
        }
        for stmt in ast.stmts.values() {
            let inner = match &stmt.kind {
                StmtKind::Block(stmts) => &ast[*stmts],
                StmtKind::For { init, .. } => std::slice::from_ref(init),
                _ => &[],
            };
            let decls = inner.iter().flat_map(|&stmt| declared_by(stmt));
            decls.for_each(|&id| add(id, Some(stmt.span), None));
        }
        self.variables.sort_by_key(|variable| variable.span.start);
    }
}

/// The types of this unit are numbered from `first` on.
fn describe(types: &Types<'_>, ty: Ty, first: usize) -> Type {
    let form = match *types.kind(ty) {
        Kind::Pointer(target) => Form::Pointer(first + target.index()),
        Kind::Array(element, _) | Kind::VariableArray(element, _) => {
            Form::Array(first + element.index())
        }
        _ if let Some(record) = types.record(ty) => {
            let fields = record.members.iter().map(|member| Field {
                name: member.name.into(),
                ty: first + member.ty.index(),
                offset: member.offset,
                bits: member.bits.map(|bits| bits.shift..bits.shift + bits.width),
            });
            Form::Record(fields.collect())
        }
        _ if ty.is_integer() => {
            Form::Integer { is_signed: ty.is_signed(), is_character: ty == Ty::CHAR }
        }
        _ if ty.is_floating() => Form::Real,
        _ => Form::Other,
    };
    Type { spelling: types.spell(ty), size: types.size(ty), form }
}
