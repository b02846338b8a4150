//! Integers as polynomials: in trip `t` of `for (i = 1; ...; i++)`, `i * n + 2` is `n*t + n + 2`.
//!
//! Coefficients wrap as `int` does, so a polynomial has exactly the value that it stands for.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Sub};

use smallvec::{SmallVec, smallvec};

use crate::ir::{InstId, Value};

/// What is not taken apart any further.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::opt) enum Atom {
    Param(u32),
    /// A value from before the loop.
    Invariant(InstId),
    /// What the vectoriser computes before a loop: the number of the last trip that may be shared,
    /// and of the last lane that gets a trip.
    LastTrip,
    LastLane,
    /// How many trips a loop has finished. It is known by its index in the nest's `loops`.
    Trip(usize),
    /// A value that changes in the loop in some other way.
    Unknown(InstId),
}

impl Atom {
    pub fn is_invariant(self) -> bool {
        !matches!(self, Atom::Trip(_) | Atom::Unknown(_))
    }

    /// The value of the program that it stands for.
    pub fn value(self) -> Option<Value> {
        match self {
            Atom::Param(index) => Some(Value::Param(index)),
            Atom::Invariant(id) | Atom::Unknown(id) => Some(Value::Inst(id)),
            _ => None,
        }
    }
}

/// Atoms in order, to be multiplied.
pub(in crate::opt) type Product = SmallVec<[Atom; 2]>;

/// The coefficient of each product. None is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::opt) struct Poly(BTreeMap<Product, i32>);

impl Poly {
    pub fn terms(&self) -> impl Iterator<Item = (&Product, i32)> {
        self.0.iter().map(|(product, &coefficient)| (product, coefficient))
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.0.keys().flatten().copied()
    }

    pub fn constant(&self) -> Option<i32> {
        self.atoms().next().is_none().then(|| self.0.values().sum())
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_invariant(&self) -> bool {
        self.atoms().all(Atom::is_invariant)
    }

    /// Writes the polynomial as `quotient * atom + rest`, and returns those two.
    pub fn divide(&self, atom: Atom) -> (Poly, Poly) {
        let (mut quotient, mut rest) = (Poly::default(), Poly::default());
        for (product, coefficient) in self.terms() {
            let mut product = product.clone();
            match product.iter().position(|&factor| factor == atom) {
                Some(index) => {
                    product.remove(index);
                    quotient.add_term(product, coefficient);
                }
                None => rest.add_term(product, coefficient),
            }
        }
        (quotient, rest)
    }

    /// What is left when multiples of `modulus` are taken out. A constant ends up nearest to zero.
    pub fn remainder(&self, modulus: &Poly) -> Poly {
        let [(factors, step)] = modulus.terms().collect::<Vec<_>>()[..] else {
            return if self == modulus { Poly::default() } else { self.clone() };
        };
        let count = |product: &Product, atom| product.iter().filter(|&own| own == atom).count();
        let reduce = |(product, coefficient): (&Product, i32)| {
            let (value, step) = (i64::from(coefficient), i64::from(step).abs());
            let reduced = (value + step / 2).rem_euclid(step) - step / 2;
            let divides = factors.iter().all(|atom| count(product, atom) >= count(factors, atom));
            let takes_it = divides && (reduced == 0 || product == factors);
            (product.clone(), if takes_it { reduced as i32 } else { coefficient })
        };
        self.terms().map(reduce).collect()
    }

    pub fn evaluate(&self, value_of: impl Fn(Atom) -> i32) -> i32 {
        let term = |(product, coefficient): (&Product, i32)| {
            product.iter().fold(coefficient, |all, &atom| all.wrapping_mul(value_of(atom)))
        };
        self.terms().map(term).fold(0, i32::wrapping_add)
    }

    fn add_term(&mut self, product: Product, coefficient: i32) {
        let sum = self.0.remove(&product).unwrap_or(0).wrapping_add(coefficient);
        if sum != 0 {
            self.0.insert(product, sum);
        }
    }
}

impl FromIterator<(Product, i32)> for Poly {
    fn from_iter<I: IntoIterator<Item = (Product, i32)>>(terms: I) -> Poly {
        let mut sum = Poly::default();
        terms.into_iter().for_each(|(product, coefficient)| sum.add_term(product, coefficient));
        sum
    }
}

impl From<i32> for Poly {
    fn from(constant: i32) -> Poly {
        [(Product::new(), constant)].into_iter().collect()
    }
}

impl From<Atom> for Poly {
    fn from(atom: Atom) -> Poly {
        [(smallvec![atom], 1)].into_iter().collect()
    }
}

impl From<&Poly> for Poly {
    fn from(poly: &Poly) -> Poly {
        poly.clone()
    }
}

impl<T: Into<Poly>> Add<T> for Poly {
    type Output = Poly;

    fn add(mut self, other: T) -> Poly {
        other.into().0.into_iter().for_each(|(product, factor)| self.add_term(product, factor));
        self
    }
}

impl<T: Into<Poly>> Sub<T> for Poly {
    type Output = Poly;

    fn sub(self, other: T) -> Poly {
        self + other.into() * -1
    }
}

impl<T: Into<Poly>> Mul<T> for Poly {
    type Output = Poly;

    fn mul(self, other: T) -> Poly {
        let other = other.into();
        let pairs = self.terms().flat_map(|left| other.terms().map(move |right| (left, right)));
        let multiply = |((left, a), (right, b)): ((&Product, i32), (&Product, i32))| {
            let mut product: Product = left.iter().chain(right).copied().collect();
            product.sort_unstable();
            (product, a.wrapping_mul(b))
        };
        pairs.map(multiply).collect()
    }
}
