//! Makes a panic trap where it starts.
//!
//! The core has no panic hook, so a panic builds a message that nobody can read and then traps. Every check stays;
//! what goes is the code and the source locations for those messages.

use std::collections::HashSet;
use walrus::ir::{Instr, InstrSeqId, Unreachable};
use walrus::{ConstExpr, DataKind, FunctionId, LocalFunction, Module, ir::Value};

pub fn strip(module: &mut Module) {
    let is_panic = |id| module.funcs.get(id).name.as_deref().is_some_and(|name| name.contains("panicking"));
    let mut trapping: HashSet<FunctionId> = module
        .funcs
        .iter_local()
        .filter(|(id, function)| is_panic(*id) && never_returns(function))
        .map(|(id, _)| id)
        .collect();
    // Helpers such as `unwrap_failed` turn out to do nothing but trap, and then so do their callers' branches.
    let mut known = 0;
    while known < trapping.len() {
        known = trapping.len();
        for (id, function) in module.funcs.iter_local_mut() {
            for block in blocks(function) {
                cut_at_trap(function, block, &trapping);
            }
            if never_returns(function) && instructions(function).all(|instr| is_local(instr) || is_forward(instr)) {
                trapping.insert(id);
            }
        }
    }
    walrus::passes::gc::run(module);
    for id in module.data.iter().map(|data| data.id()).collect::<Vec<_>>() {
        let data = module.data.get_mut(id);
        if let DataKind::Active { offset: ConstExpr::Value(Value::I32(base)), .. } = data.kind {
            blank_locations(&mut data.value, base as usize);
        }
    }
}

fn blocks(function: &LocalFunction) -> Vec<InstrSeqId> {
    let mut found = vec![function.entry_block()];
    let mut next = 0;
    while let Some(&block) = found.get(next) {
        next += 1;
        for (instr, _) in &function.block(block).instrs {
            match instr {
                Instr::Block(inner) => found.push(inner.seq),
                Instr::Loop(inner) => found.push(inner.seq),
                Instr::IfElse(inner) => found.extend([inner.consequent, inner.alternative]),
                _ => {}
            }
        }
    }
    found
}

fn instructions(function: &LocalFunction) -> impl Iterator<Item = &Instr> {
    blocks(function).into_iter().flat_map(|block| function.block(block).instrs.iter().map(|(instr, _)| instr))
}

/// Whether it neither branches nor calls, and so cannot keep a later trap from being reached.
fn is_local(instr: &Instr) -> bool {
    use Instr::*;
    matches!(
        instr,
        Const(_)
            | LocalGet(_)
            | LocalSet(_)
            | LocalTee(_)
            | GlobalGet(_)
            | GlobalSet(_)
            | Load(_)
            | Store(_)
            | Unop(_)
            | Binop(_)
            | Select(_)
            | Drop(_)
            | Unreachable(_)
    )
}

fn is_forward(instr: &Instr) -> bool {
    matches!(instr, Instr::Block(_) | Instr::IfElse(_) | Instr::Br(_) | Instr::BrIf(_) | Instr::BrTable(_))
}

fn never_returns(function: &LocalFunction) -> bool {
    let entry = function.entry_block();
    let leaves = |instr: &Instr| match instr {
        Instr::Return(_) | Instr::ReturnCall(_) | Instr::ReturnCallIndirect(_) => true,
        Instr::Br(br) => br.block == entry,
        Instr::BrIf(br) => br.block == entry,
        Instr::BrTable(br) => br.default == entry || br.blocks.contains(&entry),
        _ => false,
    };
    matches!(function.block(entry).instrs.last(), Some((Instr::Unreachable(_), _)))
        && !instructions(function).any(leaves)
}

/// Replaces a call that must trap, and the straight-line code that leads up to it, with the trap.
fn cut_at_trap(function: &mut LocalFunction, block: InstrSeqId, trapping: &HashSet<FunctionId>) {
    let instrs = &mut function.block_mut(block).instrs;
    let traps = |instr: &Instr| matches!(instr, Instr::Call(call) if trapping.contains(&call.func));
    let Some(at) = instrs.iter().position(|(instr, _)| traps(instr)) else { return };
    let place = instrs[at].1;
    instrs.truncate(instrs[..at].iter().rposition(|(instr, _)| !is_local(instr)).map_or(0, |kept| kept + 1));
    instrs.push((Unreachable {}.into(), place));
}

/// Zeroes each `core::panic::Location` (a pointer to a file name, its length, a line and a column), and those names.
fn blank_locations(data: &mut [u8], base: usize) {
    let word = |at: usize| u32::from_le_bytes([data[at], data[at + 1], data[at + 2], data[at + 3]]) as usize;
    let mut ranges = Vec::new();
    for at in (0..data.len().saturating_sub(15)).filter(|at| (base + at).is_multiple_of(4)) {
        let (Some(start), length) = (word(at).checked_sub(base), word(at + 4)) else { continue };
        let name = data.get(start..=start + length).and_then(|name| name.strip_suffix(b".rs\0"));
        if name.is_some_and(|name| name.iter().all(|byte| *byte >= b' ')) {
            ranges.extend([at..at + 16, start..start + length]);
        }
    }
    ranges.into_iter().for_each(|range| data[range].fill(0));
}
