use toyc::{Dialect, LastUse, OptLevel};

use crate::support::{compile, describe, generator, options, simulated_transcript};

fn check_seed(seed: u64, limits: impl Iterator<Item = usize>) {
    let text = generator::program(seed);
    let mut plain = options(OptLevel::O0, 256, Dialect::SysY);
    plain.last_use = LastUse::Off;
    let expected = simulated_transcript(&compile(&text, &plain), b"").unwrap();
    let others = limits.map(|max_vgprs| (OptLevel::O1, max_vgprs)).chain([(OptLevel::O0, 8)]);
    for options in others.map(|(level, max_vgprs)| options(level, max_vgprs, Dialect::SysY)) {
        let found = simulated_transcript(&compile(&text, &options), b"");
        assert_eq!(found.as_ref(), Ok(&expected), "seed {seed}, {}:\n{text}", describe(&options));
    }
}

#[test]
fn random_programs_agree_across_levels_and_register_limits() {
    let seeds = std::env::var("SEEDS").map_or(150, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        check_seed(seed, [8, 9 + seed as usize % 24, 41 + seed as usize % 24, 256].into_iter());
    }
}

#[test]
fn every_register_limit_works() {
    check_seed(7, toyc::Options::VGPR_LIMITS);
}
