//! The functions of the SysY dialects: `runtime.c`, in Rust.

use super::printf::Field;
use super::scanner::{Input, Scanner};
use super::streams::STDIN;
use super::{Caller, Library, printf};
use crate::dialect::Dialect;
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
            _ => return self.call_on_number(builtin, dialect, number, caller),
        };
        let start = caller.argument(CType::Pointer)?;
        let offsets = |length: u64| (0..(length as i32).max(0) as u64).map(|index| 4 * index);
        if builtin.result().is_some() {
            let length = self.call_on_number(Builtin::GetInt, dialect, 0, caller)?;
            for offset in offsets(length) {
                let number = self.call_on_number(element, dialect, 0, caller)?;
                caller.store(start, offset, 4, number)?;
            }
            return Ok(length);
        }
        self.print(format!("{}:", number as i32).as_bytes())?;
        for offset in offsets(number) {
            self.print(b" ")?;
            self.call_on_number(element, dialect, caller.load(start, offset, 4)?, caller)?;
        }
        self.print(b"\n")?;
        Ok(0)
    }

    /// Where the input has no number, the result is zero.
    fn call_on_number<C: Caller>(
        &mut self,
        builtin: Builtin,
        dialect: Dialect,
        number: u64,
        caller: &mut C,
    ) -> Result<u64, C::Error> {
        match builtin {
            Builtin::GetInt | Builtin::GetFloat => return self.get_number(builtin, caller),
            Builtin::GetChar => return self.get_byte(STDIN, caller),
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

    fn get_number<C: Caller>(&mut self, builtin: Builtin, caller: &mut C) -> Result<u64, C::Error> {
        let mut scanner = Scanner::new(Input::Stream(&mut self.streams, STDIN), caller);
        let number = match builtin {
            Builtin::GetInt => scanner.integer(10, true, usize::MAX)?,
            _ => scanner.float(4, usize::MAX)?,
        };
        self.input_has_run_out |= number.is_none() && scanner.peek()?.is_none();
        if self.is_buaa && builtin == Builtin::GetInt {
            while scanner.next_if(|byte| b" \t\r".contains(byte))?.is_some() {}
            scanner.next_if(|&byte| byte == b'\n')?;
        }
        Ok((number.unwrap_or(0) as u32).into())
    }
}
