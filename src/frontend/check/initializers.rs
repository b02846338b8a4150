//! Works out which scalar of a variable each value of its initialiser is for.
//!
//! Values fill the array in row-major order. An inner brace stands for the largest sub-array that
//! starts at the current position, and whatever it leaves out of that is zero. The dialects differ
//! only where C would see a mistake or a lone scalar:
//!
//! ```text
//! int a[5][2] = {1, {2, 3}, {4}, {5, 6, 7}};
//! SysY:  an error: the brace {2, 3} is in mid-row, so it may hold one value only
//! SysYF: 1 0  2 3  4 0  5 6  7 0: a brace moves on to the next row, and may run over
//! ```

use super::Checker;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::frontend::ast::*;
use crate::runtime::Dialect;
use crate::support::source::Span;

/// The scalars that a brace may fill.
#[derive(Clone, Copy)]
struct Region<'d> {
    /// The number of scalars in the brace's own sub-array, and in each smaller kind, down to 1.
    sizes: &'d [u32],
    start: u32,
    limit: u32,
}

impl Checker<'_> {
    pub(super) fn initializer(&mut self, var: VarId, init: InitId) -> Result<()> {
        let dims = &self.facts.dims[var];
        if let (&Init::Value(value), []) = (&self.ast.inits[init], dims) {
            return self.initializing(var, |checker| checker.initial_value(var, 0, value));
        }
        let sizes: smallvec::SmallVec<[u32; 4]> =
            (0..=dims.len()).map(|i| dims[i..].iter().product()).collect();
        if let Init::Value(value) = self.ast.inits[init] {
            self.expression(value)?;
            return Err(Code::Initializer
                .at(self.span(value), "an array must be initialised with a list in braces"));
        }
        let region = Region { sizes: &sizes, start: 0, limit: sizes[0] };
        let filled = self.initializing(var, |checker| checker.fill(var, init, region))?;
        if self.ast.vars[var].is_unsized {
            self.facts.dims[var][0] = filled.div_ceil(sizes[1].max(1));
        }
        Ok(())
    }

    fn initializing<T>(&mut self, var: VarId, check: impl FnOnce(&mut Self) -> T) -> T {
        self.being_initialized = Some(var);
        let result = check(self);
        self.being_initialized = None;
        result
    }

    fn initial_value(&mut self, var: VarId, position: u32, value: ExprId) -> Result<()> {
        self.number(value)?;
        self.facts.initial.push(var, (position, value));
        Ok(())
    }

    /// Returns the position after the last scalar that `init` gives a value, or an inner brace covers.
    fn fill(&mut self, var: VarId, init: InitId, region: Region<'_>) -> Result<u32> {
        match &self.ast.inits[init] {
            &Init::Value(value) => {
                if region.start >= region.limit {
                    return Err(self.too_many(var, self.span(value)));
                }
                self.initial_value(var, region.start, value)?;
                Ok(region.start + 1)
            }
            Init::List { items, span } => self.nested(*span, |checker| {
                let mut next = region.start;
                for &item in &checker.ast[*items] {
                    next = match checker.ast.inits[item] {
                        Init::Value(_) => {
                            checker.fill(var, item, Region { start: next, ..region })?
                        }
                        Init::List { span, .. } => {
                            let inner = checker
                                .inner_region(region, next)
                                .ok_or_else(|| checker.too_many(var, span))?;
                            let filled = (checker.fill(var, item, inner)? - inner.start).max(1);
                            inner.start
                                + filled.checked_next_multiple_of(inner.sizes[0]).unwrap_or(0)
                        }
                    };
                }
                Ok(next)
            }),
        }
    }

    /// The region of a brace that opens at position `next` in `outer`, if there is room for one.
    fn inner_region<'d>(&self, outer: Region<'d>, next: u32) -> Option<Region<'d>> {
        let start = match (self.dialect, outer.sizes) {
            (Dialect::SysYF, &[_, .., row, _]) if row > 0 => next.next_multiple_of(row),
            _ => next,
        };
        if start >= outer.limit && outer.sizes[0] > 0 {
            return None;
        }
        let scalar = outer.sizes.len() - 1;
        let level =
            (1..scalar).find(|&level| start.is_multiple_of(outer.sizes[level])).unwrap_or(scalar);
        let sizes = &outer.sizes[level..];
        let may_run_over = self.dialect == Dialect::SysYF && level < scalar;
        Some(Region {
            sizes,
            start,
            limit: if may_run_over { outer.limit } else { outer.limit.min(start + sizes[0]) },
        })
    }

    fn too_many(&self, var: VarId, span: Span) -> Diagnostic {
        let name = self.ast.vars[var].name;
        Code::Initializer
            .at(span, format!("there is no room for this in the initialiser of `{}`", name.text))
            .with_label(name.span, "declared here")
    }
}
