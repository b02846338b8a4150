//! What the code is for.

/// A processor, as `-mcpu` names it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cpu {
    /// RDNA3, which has no last-use loads. toyc only runs passes on MIR for it.
    Gfx1100,
    /// RDNA4.
    #[default]
    Gfx1200,
    /// RDNA4 too, with the same instructions.
    Gfx1201,
}

impl Cpu {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Cpu::Gfx1100 => "gfx1100",
            Cpu::Gfx1200 => "gfx1200",
            Cpu::Gfx1201 => "gfx1201",
        }
    }

    /// The one that behaves like the AMD GPU of this name.
    pub(crate) fn like(name: &str) -> Cpu {
        match name.strip_prefix("gfx") {
            Some("1201") => Cpu::Gfx1201,
            Some(model) if model.starts_with('1') && model >= "12" => Cpu::Gfx1200,
            _ => Cpu::Gfx1100,
        }
    }

    /// 12 for GFX12.
    pub(crate) fn generation(self) -> u32 {
        match self {
            Cpu::Gfx1100 => 11,
            Cpu::Gfx1200 | Cpu::Gfx1201 => 12,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub cpu: Cpu,
    /// The code may use v0 to v(`max_vgprs` - 1).
    pub max_vgprs: usize,
}

impl Target {
    pub const MIN_VGPRS: usize = 8;
    pub const ALL_VGPRS: usize = 256;
}

impl Default for Target {
    fn default() -> Target {
        Target { cpu: Cpu::default(), max_vgprs: Target::ALL_VGPRS }
    }
}
