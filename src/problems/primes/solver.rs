//! The reference solver.

use super::rules::{MODULUS, PRIMES};
use crate::kit::dialogue::{Dialogue, Hangup};
use crate::kit::modular::{inverse, mul};

pub fn solve(dialogue: &mut dyn Dialogue) -> Result<(), Hangup> {
    let size = dialogue.receive()? as usize;
    dialogue.send(format_args!("? 1 {size}"));
    let total = dialogue.receive()?;
    let (mut before, mut answer) = (1, String::from("!"));
    for start in (0..size).step_by(2) {
        let cut = start + 2;
        let prefix = if cut >= size {
            total
        } else if 2 * cut >= size {
            dialogue.send(format_args!("? 1 {cut}"));
            dialogue.receive()?
        } else {
            dialogue.send(format_args!("? {} {size}", cut + 1));
            mul::<MODULUS>(total, inverse::<MODULUS>(dialogue.receive()?))
        };
        let mut block = mul::<MODULUS>(prefix, inverse::<MODULUS>(before));
        for prime in PRIMES {
            while block > 0 && block % prime == 0 {
                block /= prime;
                answer += &format!(" {prime}");
            }
        }
        before = prefix;
    }
    dialogue.send(format_args!("{answer}"));
    Ok(())
}
