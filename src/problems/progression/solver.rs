//! The reference solver.

use super::modulus::P;
use crate::kit::dialogue::{Dialogue, Hangup};

pub fn solve(dialogue: &mut dyn Dialogue) -> Result<(), Hangup> {
    let n = dialogue.receive()? as usize;
    dialogue.receive()?;
    let mut beaten = vec![Vec::new(); n + 1];
    let least = knockout(dialogue, (1..=n).collect(), &mut beaten)?;
    let second = knockout(dialogue, beaten[least].clone(), &mut beaten)?;
    dialogue.send(format_args!("? {least}\n? {second}"));
    let (low, high) = (dialogue.receive()?, dialogue.receive()?);
    dialogue.send(format_args!("! {}", (high % P + P - low % P) % P));
    Ok(())
}

fn knockout(
    dialogue: &mut dyn Dialogue,
    mut players: Vec<usize>,
    beaten: &mut [Vec<usize>],
) -> Result<usize, Hangup> {
    while players.len() > 1 {
        let mut winners = Vec::new();
        for pair in players.chunks(2) {
            let (mut x, mut y) = (pair[0], pair[pair.len() - 1]);
            if x != y {
                dialogue.send(format_args!("> {x} {y}"));
                if dialogue.receive()? == 1 {
                    (x, y) = (y, x);
                }
                beaten[x].push(y);
            }
            winners.push(x);
        }
        players = winners;
    }
    players.pop().ok_or(Hangup)
}
