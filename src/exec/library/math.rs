//! `math.h`. Rust's own functions are the host's, and so on Linux they are glibc's to the last bit.
//! What Rust lacks comes from `libm`, a port of musl's, whose last bit may differ.

use super::{Caller, Errno};
use crate::runtime::{CType, Effects, LibraryFunction};

/// The functions that have a `float` form too.
macro_rules! of_either_width {
    ($name:expr, $x:expr, $y:expr, $z:expr) => {
        match $name {
            "sqrt" => Some($x.sqrt()),
            "cbrt" => Some($x.cbrt()),
            "exp" => Some($x.exp()),
            "exp2" => Some($x.exp2()),
            "expm1" => Some($x.exp_m1()),
            "log" => Some($x.ln()),
            "log2" => Some($x.log2()),
            "log10" => Some($x.log10()),
            "log1p" => Some($x.ln_1p()),
            "sin" => Some($x.sin()),
            "cos" => Some($x.cos()),
            "tan" => Some($x.tan()),
            "asin" => Some($x.asin()),
            "acos" => Some($x.acos()),
            "atan" => Some($x.atan()),
            "sinh" => Some($x.sinh()),
            "cosh" => Some($x.cosh()),
            "tanh" => Some($x.tanh()),
            "fabs" => Some($x.abs()),
            "floor" => Some($x.floor()),
            "ceil" => Some($x.ceil()),
            "trunc" => Some($x.trunc()),
            "round" => Some($x.round()),
            "rint" | "nearbyint" => Some($x.round_ties_even()),
            "pow" => Some($x.powf($y)),
            "atan2" => Some($x.atan2($y)),
            "hypot" => Some($x.hypot($y)),
            "fmod" => Some($x % $y),
            "fmin" => Some($x.min($y)),
            "fmax" => Some($x.max($y)),
            "copysign" => Some($x.copysign($y)),
            "fma" => Some($x.mul_add($y, $z)),
            _ => None,
        }
    };
}

/// The result, and what `errno` is to become.
pub(super) fn call<C: Caller>(
    function: &LibraryFunction,
    caller: &mut C,
) -> Result<(u64, Option<Errno>), C::Error> {
    let mut args = [0; 3];
    for (arg, &ty) in args.iter_mut().zip(function.params) {
        *arg = caller.argument(ty)?;
    }
    let result = compute(function, args, caller)?;
    let can_fail = function.effects.contains(Effects::SETS_ERRNO);
    Ok((result, can_fail.then(|| failure(function, args, result)).flatten()))
}

fn failure(function: &LibraryFunction, args: [u64; 3], result: u64) -> Option<Errno> {
    let real = |(&ty, bits): (&CType, u64)| match ty {
        CType::Float => Some(f32::from_bits(bits as u32).into()),
        CType::Double => Some(f64::from_bits(bits)),
        _ => None,
    };
    let mut given = function.params.iter().zip(args).filter_map(real);
    let result = real((&function.result?, result))?;
    if result.is_nan() {
        return (!given.any(f64::is_nan)).then_some(Errno::Domain);
    }
    let has_vanished = result == 0.0
        && matches!(
            function.name.trim_end_matches('f'),
            "exp" | "exp2" | "pow" | "ldexp" | "scalbn"
        )
        && given.clone().all(|it| it != 0.0);
    ((result.is_infinite() || has_vanished) && given.all(f64::is_finite)).then_some(Errno::Range)
}

fn compute<C: Caller>(
    function: &LibraryFunction,
    args: [u64; 3],
    caller: &mut C,
) -> Result<u64, C::Error> {
    if function.result == Some(CType::Float) {
        let [x, y, z] = args.map(|bits| f32::from_bits(bits as u32));
        let result = of_either_width!(&function.name[..function.name.len() - 1], x, y, z);
        return Ok(result.unwrap_or_else(|| libm::ldexpf(x, args[1] as i32)).to_bits().into());
    }
    let [x, y, z] = args.map(f64::from_bits);
    let real = match function.name {
        "lround" | "llround" => return Ok(x.round() as i64 as u64),
        "lrint" | "llrint" => return Ok(x.round_ties_even() as i64 as u64),
        "isnan" => return Ok(x.is_nan().into()),
        "isinf" => return Ok((if x.is_infinite() { x.signum() as i32 } else { 0 } as u32).into()),
        "__finite" => return Ok(x.is_finite().into()),
        "__signbit" => return Ok(x.is_sign_negative().into()),
        "frexp" => {
            caller.store(args[1], 0, 4, libm::frexp(x).1 as u64).map(|()| libm::frexp(x).0)?
        }
        "modf" => caller.store(args[1], 0, 8, x.trunc().to_bits()).map(|()| libm::modf(x).0)?,
        "ldexp" | "scalbn" => libm::ldexp(x, args[1] as i32),
        "asinh" => libm::asinh(x),
        "acosh" => libm::acosh(x),
        "atanh" => libm::atanh(x),
        "erf" => libm::erf(x),
        "tgamma" => libm::tgamma(x),
        "lgamma" => libm::lgamma(x),
        "remainder" => libm::remainder(x, y),
        "fdim" => libm::fdim(x, y),
        "nextafter" => libm::nextafter(x, y),
        name => of_either_width!(name, x, y, z).expect("the table has no other function"),
    };
    Ok(real.to_bits())
}
