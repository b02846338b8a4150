//! Prints the syntax tree for `-emit-ast`: a node per line, with its children indented below it.

use std::fmt::{self, Display, Formatter};

use super::*;
use crate::ir::Value;

/// Deeper nodes are marked with their depth instead, or a long sum would print quadratic blanks.
const MAX_INDENT: usize = 40;

#[derive(Clone, Copy)]
enum Node {
    /// With what to call it, if it is a variable.
    Decl(DeclId, &'static str),
    Derivation(DerivationId),
    Attribute(AttributeId),
    Init(InitId),
    Stmt(StmtId),
    Expr(ExprId),
    Omitted,
}

impl Display for Ast<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let own = self.items.iter().filter(|item| !item.is_library);
        let nodes = own.flat_map(|item| match self.stmts[item.stmt].kind {
            StmtKind::Declare(decls) => self.decl_nodes(decls, "Var"),
            _ => vec![Node::Stmt(item.stmt)],
        });
        let mut pending: Vec<_> = nodes.map(|node| (node, 0)).rev().collect();
        while let Some((node, depth)) = pending.pop() {
            write!(f, "{:1$}", "", 2 * depth.min(MAX_INDENT))?;
            if depth > MAX_INDENT {
                write!(f, "({depth}) ")?;
            }
            let (label, children) = self.describe(node);
            writeln!(f, "{label}")?;
            pending.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
        }
        Ok(())
    }
}

fn nodes<T: Copy>(ids: &[T], node: fn(T) -> Node) -> Vec<Node> {
    ids.iter().copied().map(node).collect()
}

impl Ast<'_> {
    fn describe(&self, node: Node) -> (String, Vec<Node>) {
        match node {
            Node::Decl(id, role) => self.describe_decl(id, role),
            Node::Derivation(id) => match self.derivations[id] {
                Derivation::Pointer { .. } => ("Pointer".into(), vec![]),
                Derivation::Array(len) => ("Dimension".into(), nodes(len.as_slice(), Node::Expr)),
                Derivation::Function { params, .. } => {
                    ("Parameters".into(), self.decl_nodes(params, "Param"))
                }
            },
            Node::Attribute(id) => match self.attributes[id] {
                Attribute::Packed => ("Packed".into(), vec![]),
                Attribute::Pack(bytes) => (format!("Pack {bytes}"), vec![]),
                Attribute::Aligned(bytes) | Attribute::AlignAs(bytes) => {
                    ("Aligned".into(), vec![Node::Expr(bytes)])
                }
            },
            Node::Init(id) => match &self.inits[id] {
                Init::Value(value) => self.describe_expr(*value),
                Init::List { items, .. } => ("List".into(), nodes(&self[*items], Node::Init)),
                Init::Member(name, rest) => (format!("At .{}", name.text), vec![Node::Init(*rest)]),
                Init::Element(index, rest) => {
                    ("At []".into(), vec![Node::Expr(*index), Node::Init(*rest)])
                }
            },
            Node::Stmt(id) => self.describe_stmt(id),
            Node::Expr(id) => self.describe_expr(id),
            Node::Omitted => ("Empty".into(), vec![]),
        }
    }

    fn decl_nodes(&self, decls: Ids<DeclId>, role: &'static str) -> Vec<Node> {
        self[decls].iter().map(|&id| Node::Decl(id, role)).collect()
    }

    fn describe_decl(&self, id: DeclId, role: &str) -> (String, Vec<Node>) {
        let Decl { name, specifiers, derivations, init, body } = self.decls[id];
        let (base, mut children) = match specifiers.base {
            Base::Basic(ty) => (ty.name().to_owned(), vec![]),
            Base::Typedef(typedef) => (self.decls[typedef].name.text.to_owned(), vec![]),
            Base::Tagged(kind, tag) => {
                let listed = self.listed.get(&tag).copied();
                let mut members = self.decl_nodes(listed.unwrap_or_default(), "Member");
                members
                    .extend(nodes(&self[self.decls[tag].specifiers.attributes], Node::Attribute));
                (format!("{} {}", kind.keyword(), self.decls[tag].name.text), members)
            }
        };
        let params = self.params(id);
        children.extend(params.into_iter().flatten().map(|&param| Node::Decl(param, "Param")));
        children
            .extend(nodes(&self[derivations][usize::from(params.is_some())..], Node::Derivation));
        children.extend(self.widths.get(&id).copied().map(Node::Expr));
        children.extend(nodes(&self[specifiers.attributes], Node::Attribute));
        children.extend(init.map(Node::Init).or(body.map(Node::Stmt)));
        let role = match specifiers.storage {
            Some(Storage::Typedef) => "Typedef",
            _ if body.is_some() => "Function",
            _ if params.is_some() => "Prototype",
            _ if specifiers.is_const && role == "Var" => "Const",
            _ => role,
        };
        let storage = match specifiers.storage {
            Some(Storage::Static) => "static ",
            Some(Storage::Extern) => "extern ",
            _ => "",
        };
        (format!("{role} {storage}{base} {}", name.text), children)
    }

    fn describe_stmt(&self, id: StmtId) -> (String, Vec<Node>) {
        let (label, children) = match self.stmts[id].kind {
            StmtKind::Empty => ("Empty", vec![]),
            StmtKind::Declare(decls) => ("Declare", self.decl_nodes(decls, "Var")),
            StmtKind::Assert { condition, message } => {
                ("Assert", nodes(&[condition, message], Node::Expr))
            }
            StmtKind::Switch { value, body } => {
                ("Switch", vec![Node::Expr(value), Node::Stmt(body)])
            }
            StmtKind::Case(Some(value)) => ("Case", vec![Node::Expr(value)]),
            StmtKind::Case(None) => ("Default", vec![]),
            StmtKind::Label(name) => return (format!("Label {name}"), vec![]),
            StmtKind::Goto(name) => return (format!("Goto {name}"), vec![]),
            StmtKind::Block(stmts) => ("Block", nodes(&self[stmts], Node::Stmt)),
            StmtKind::Expr(value) => match self.exprs[value].kind {
                ExprKind::Assign { op: None, target, value } => {
                    ("Assign", nodes(&[target, value], Node::Expr))
                }
                _ => ("Evaluate", vec![Node::Expr(value)]),
            },
            StmtKind::DoWhile { body, condition } => {
                ("DoWhile", vec![Node::Stmt(body), Node::Expr(condition)])
            }
            StmtKind::For { init, condition, step, body } => {
                let [condition, step] =
                    [condition, step].map(|part| part.map_or(Node::Omitted, Node::Expr));
                ("For", vec![Node::Stmt(init), condition, step, Node::Stmt(body)])
            }
            StmtKind::If { condition, then, otherwise } => {
                let children = [Node::Expr(condition), Node::Stmt(then)];
                ("If", children.into_iter().chain(otherwise.map(Node::Stmt)).collect())
            }
            StmtKind::While { condition, body } => {
                ("While", vec![Node::Expr(condition), Node::Stmt(body)])
            }
            StmtKind::Break => ("Break", vec![]),
            StmtKind::Continue => ("Continue", vec![]),
            StmtKind::Return(value) => ("Return", nodes(value.as_slice(), Node::Expr)),
        };
        (label.into(), children)
    }

    fn describe_expr(&self, id: ExprId) -> (String, Vec<Node>) {
        let (label, children) = match &self.exprs[id].kind {
            ExprKind::Number { value: Value::Float(bits), .. } => {
                (format!("Float {:?}", f32::from_bits(*bits)), vec![])
            }
            ExprKind::Number { value, .. } => match value.real() {
                Some(real) => (format!("Double {real:?}"), vec![]),
                None => (format!("Int {}", value.integer().unwrap_or_default()), vec![]),
            },
            ExprKind::String(text) => (format!("String {}", self.strings[*text].written), vec![]),
            ExprKind::Paren(inner) => ("Paren".into(), vec![*inner]),
            ExprKind::Name(_) | ExprKind::Index { .. } => {
                let (root, subscripts) = self.subscripts(id);
                self.applied("Name", "Index", root, subscripts.into_iter().map(|(_, index)| index))
            }
            ExprKind::Call { callee, args } => {
                self.applied("Call", "Call", *callee, self[*args].iter().copied())
            }
            ExprKind::Member { base, name } => (format!("Member {name}"), vec![*base]),
            ExprKind::Deref(pointer) => ("Unary *".into(), vec![*pointer]),
            ExprKind::AddressOf(place) => ("Unary &".into(), vec![*place]),
            ExprKind::SizeOf(operand) => ("SizeOf".into(), vec![*operand]),
            ExprKind::SizeOfType(ty) => return self.describe_type(*ty, "SizeOf", None),
            ExprKind::AlignOf(ty) => return self.describe_type(*ty, "AlignOf", None),
            ExprKind::VaArg { list, ty } => return self.describe_type(*ty, "VaArg", Some(*list)),
            ExprKind::Compound(ty) => return self.describe_type(*ty, "Literal", None),
            ExprKind::Generic { operand, choices } => {
                return (
                    "Generic".into(),
                    [vec![Node::Expr(*operand)], self.decl_nodes(*choices, "Choice")].concat(),
                );
            }
            ExprKind::Unary { op, operand } => (format!("Unary {}", op.symbol()), vec![*operand]),
            ExprKind::Assign { op, target, value } => {
                (format!("Assign {}=", op.map_or("", BinaryOp::symbol)), vec![*target, *value])
            }
            ExprKind::Step { op, is_prefix, target } => (
                format!("{1} {0}{0}", op.symbol(), if *is_prefix { "Prefix" } else { "Postfix" }),
                vec![*target],
            ),
            ExprKind::Conditional { condition, if_true, if_false } => {
                ("Conditional".into(), vec![*condition, *if_true, *if_false])
            }
            ExprKind::Cast { to, operand } => {
                return self.describe_type(*to, "Cast", Some(*operand));
            }
            ExprKind::Binary { op, lhs, rhs } => {
                (format!("Binary {}", op.symbol()), vec![*lhs, *rhs])
            }
        };
        (label, nodes(&children, Node::Expr))
    }

    /// A `base` that is a name goes into the label.
    fn applied(
        &self,
        named: &str,
        unnamed: &str,
        base: ExprId,
        rest: impl Iterator<Item = ExprId>,
    ) -> (String, Vec<ExprId>) {
        match self.exprs[base].kind {
            ExprKind::Name(name) => (format!("{named} {name}"), rest.collect()),
            _ => (unnamed.into(), [base].into_iter().chain(rest).collect()),
        }
    }

    fn describe_type(
        &self,
        ty: DeclId,
        role: &str,
        operand: Option<ExprId>,
    ) -> (String, Vec<Node>) {
        let (label, mut children) = self.describe_decl(ty, role);
        children.extend(operand.map(Node::Expr));
        (label.trim_end().into(), children)
    }
}
