//! Prints the syntax tree for `-emit-ast`: a node per line, with its children indented below it.

use std::fmt::{self, Display, Formatter};

use super::ast::*;

/// Deeper nodes are marked with their depth instead, or a long sum would print quadratic blanks.
const MAX_INDENT: usize = 40;

#[derive(Clone, Copy)]
enum Node {
    Function(FunctionId),
    Param(VarId),
    Var(VarId),
    Dimension(Option<ExprId>),
    Init(InitId),
    Stmt(StmtId),
    Expr(ExprId),
    Omitted,
}

impl Display for Ast<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut pending = Vec::new();
        for item in self.items.iter().rev() {
            match item {
                Item::Function(id) => pending.push((Node::Function(*id), 0)),
                Item::Variables(vars) => {
                    pending.extend(self[*vars].iter().rev().map(|&id| (Node::Var(id), 0)))
                }
            }
        }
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
            Node::Function(id) => {
                let Function { name, result, params, body, .. } = &self.functions[id];
                let role = if body.is_some() { "Function" } else { "Prototype" };
                let label =
                    format!("{role} {} {}", result.map_or("void", Scalar::keyword), name.text);
                (
                    label,
                    [nodes(&self[*params], Node::Param), nodes(body.as_slice(), Node::Stmt)]
                        .concat(),
                )
            }
            Node::Param(id) => self.describe_var("Param", id),
            Node::Var(id) => {
                self.describe_var(if self.vars[id].is_const { "Const" } else { "Var" }, id)
            }
            Node::Dimension(size) => ("Dimension".into(), nodes(size.as_slice(), Node::Expr)),
            Node::Init(id) => match &self.inits[id] {
                Init::Value(value) => self.describe_expr(*value),
                Init::List { items, .. } => ("List".into(), nodes(&self[*items], Node::Init)),
            },
            Node::Stmt(id) => {
                let (label, children) = self.describe_stmt(id);
                (label.into(), children)
            }
            Node::Expr(id) => self.describe_expr(id),
            Node::Omitted => ("Empty".into(), vec![]),
        }
    }

    fn describe_var(&self, role: &str, id: VarId) -> (String, Vec<Node>) {
        let Var { name, scalar, open_dim, is_unsized, dims, init, .. } = &self.vars[id];
        let dims = open_dim
            .or(is_unsized.then_some(None))
            .into_iter()
            .chain(self[*dims].iter().copied().map(Some));
        let children = dims.map(Node::Dimension).chain(init.map(Node::Init));
        (format!("{role} {} {}", scalar.keyword(), name.text), children.collect())
    }

    fn describe_stmt(&self, id: StmtId) -> (&'static str, Vec<Node>) {
        match self.stmts[id].kind {
            StmtKind::Empty => ("Empty", vec![]),
            StmtKind::Declare(vars) => ("Declare", nodes(&self[vars], Node::Var)),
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
        }
    }

    fn describe_expr(&self, id: ExprId) -> (String, Vec<Node>) {
        let (label, children) = match &self.exprs[id].kind {
            ExprKind::Number(Constant::Int(value)) => (format!("Int {value}"), vec![]),
            ExprKind::Number(Constant::Float(value)) => (format!("Float {value:?}"), vec![]),
            ExprKind::String(literal) => (format!("String {literal}"), vec![]),
            ExprKind::Paren(inner) => ("Paren".into(), vec![*inner]),
            ExprKind::Variable { name, indices } => {
                (format!("Name {}", name.text), self[*indices].to_vec())
            }
            ExprKind::Call { name, args } => (format!("Call {}", name.text), self[*args].to_vec()),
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
            ExprKind::Cast { to, operand } => (format!("Cast {}", to.keyword()), vec![*operand]),
            ExprKind::Binary { op, lhs, rhs } => {
                (format!("Binary {}", op.symbol()), vec![*lhs, *rhs])
            }
        };
        (label, nodes(&children, Node::Expr))
    }
}
