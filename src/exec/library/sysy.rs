//! The functions of the SysY dialects: `runtime.c`, in Rust.

use super::printf::Field;
use super::{Caller, EOF, Library, printf};
use crate::dialect::Dialect;
use crate::exec::fault::Cause;
use crate::runtime::format::Conversion;
use crate::runtime::{Builtin, CType, Kind};

impl Library<'_> {
    pub(super) fn call_builtin<C: Caller>(
        &mut self,
        builtin: Builtin,
        dialect: Dialect,
        caller: &mut C,
    ) -> Result<u64, C::Error> {
        let number = match builtin.params().first() {
            Some(Kind::Int) => caller.argument(CType::Int)?,
            Some(Kind::Float) => caller.argument(CType::Float)?,
            _ => 0,
        };
        let element = match builtin {
            Builtin::GetIntArray => Builtin::GetInt,
            Builtin::GetFloatArray => Builtin::GetFloat,
            Builtin::PutIntArray => Builtin::PutInt,
            Builtin::PutFloatArray => Builtin::PutFloat,
            _ => return Ok(self.call_on_number(builtin, dialect, number)?),
        };
        let start = caller.argument(CType::Pointer)?;
        let offsets = |length: u64| (0..(length as i32).max(0) as u64).map(|index| 4 * index);
        if builtin.result().is_some() {
            let length = self.call_on_number(Builtin::GetInt, dialect, 0)?;
            for offset in offsets(length) {
                caller.store(start, offset, 4, self.call_on_number(element, dialect, 0)?)?;
            }
            return Ok(length);
        }
        self.print(format!("{}:", number as i32).as_bytes())?;
        for offset in offsets(number) {
            self.print(b" ")?;
            self.call_on_number(element, dialect, caller.load(start, offset, 4)?)?;
        }
        self.print(b"\n")?;
        Ok(0)
    }

    /// Where the input has no number, the result is zero.
    fn call_on_number(
        &mut self,
        builtin: Builtin,
        dialect: Dialect,
        number: u64,
    ) -> Result<u64, Cause> {
        match builtin {
            Builtin::GetInt => return self.get_int(),
            Builtin::GetFloat => return Ok(self.scanner.float(4, usize::MAX)?.unwrap_or(0)),
            Builtin::GetChar => return Ok(self.scanner.byte()?.map_or(EOF, u64::from)),
            Builtin::PutInt => self.print((number as i32).to_string().as_bytes())?,
            Builtin::PutFloat => {
                let letter = if dialect == Dialect::SysYF { b'f' } else { b'a' };
                let value = f32::from_bits(number as u32);
                let wide =
                    f64::from(value).copysign(if value.is_sign_negative() { -1.0 } else { 1.0 });
                let field = Field { conversion: Conversion::plain(letter), ..Field::default() };
                self.print(&printf::float(&field, wide))?
            }
            Builtin::PutChar => self.print(&[number as u8])?,
            Builtin::StartTime => self.timers.start(number as i32),
            Builtin::StopTime => self.timers.stop(number as i32),
            _ => unreachable!("{builtin:?} takes an array"),
        }
        Ok(0)
    }

    fn get_int(&mut self) -> Result<u64, Cause> {
        let value = self.scanner.integer(10, true, usize::MAX)?.unwrap_or(0);
        if self.is_buaa {
            while self.scanner.next_if(|byte| b" \t\r".contains(byte))?.is_some() {}
            self.scanner.next_if(|&byte| byte == b'\n')?;
        }
        Ok((value as u32).into())
    }
}
