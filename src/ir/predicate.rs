//! Comparisons as sets of outcomes, which makes their algebra a matter of bits.

use super::Predicate::{self, *};

bitflags::bitflags! {
    /// How two numbers may stand to each other.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Outcomes: u8 {
        const LESS = 1;
        const EQUAL = 2;
        const GREATER = 4;
        /// One is a NaN.
        const UNORDERED = 8;
        const ORDERED = 7;
    }
}

impl Outcomes {
    #[inline(always)]
    pub fn of<T: PartialOrd>(a: T, b: T) -> Outcomes {
        let bits = u8::from(a < b) | u8::from(a == b) << 1 | u8::from(a > b) << 2;
        if bits == 0 { Outcomes::UNORDERED } else { Outcomes::from_bits_retain(bits) }
    }

    /// The same with the two numbers exchanged.
    pub fn swapped(self) -> Outcomes {
        let mut result = self;
        result.set(Outcomes::LESS, self.contains(Outcomes::GREATER));
        result.set(Outcomes::GREATER, self.contains(Outcomes::LESS));
        result
    }
}

impl Predicate {
    pub fn is_float(self) -> bool {
        !matches!(self, Eq | Ne) && !self.is_signed() && !self.is_unsigned()
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Slt | Sle | Sgt | Sge)
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Ult | Ule | Ugt | Uge)
    }

    /// Those for which it holds.
    pub fn outcomes(self) -> Outcomes {
        let ordered = match self {
            Eq | Oeq | Ueq => Outcomes::EQUAL,
            Ne | One | Une => Outcomes::LESS | Outcomes::GREATER,
            Slt | Ult | Olt | FUlt => Outcomes::LESS,
            Sle | Ule | Ole | FUle => Outcomes::LESS | Outcomes::EQUAL,
            Sgt | Ugt | Ogt | FUgt => Outcomes::GREATER,
            Sge | Uge | Oge | FUge => Outcomes::GREATER | Outcomes::EQUAL,
            Ord => Outcomes::ORDERED,
            Uno => Outcomes::empty(),
        };
        let is_unordered = matches!(self, Ueq | Une | FUlt | FUle | FUgt | FUge | Uno);
        if is_unordered { ordered | Outcomes::UNORDERED } else { ordered }
    }

    /// Holds exactly when this one does not.
    pub fn inverse(self) -> Predicate {
        let all = if self.is_float() { Outcomes::all() } else { Outcomes::ORDERED };
        self.relative(all - self.outcomes())
    }

    /// Gives the same result with its operands exchanged.
    pub fn swapped(self) -> Predicate {
        self.relative(self.outcomes().swapped())
    }

    /// The same relation of integers, taken as signed.
    pub fn signed(self) -> Predicate {
        Slt.relative(self.outcomes())
    }

    pub fn unsigned(self) -> Predicate {
        if self.is_signed() { Ult.relative(self.outcomes()) } else { self }
    }

    /// `<` for `<=`, and `>` for `>=`.
    pub fn strict(self) -> Predicate {
        self.relative(self.outcomes() - Outcomes::EQUAL)
    }

    fn relative(self, outcomes: Outcomes) -> Predicate {
        let kind = |predicate: Predicate| (predicate.is_float(), predicate.is_unsigned());
        let mut all = Predicate::ALL.iter().copied();
        all.find(|&other| other.outcomes() == outcomes && kind(other) == kind(self))
            .expect("the predicates are closed under negation and exchange")
    }
}
