//! Chooses the step column, by the names of a table's columns and by what their numbers do.

use super::survey::{Column, Survey};
use super::vocabulary::Rank;

/// A fall is taken for a resume if it comes back to one of this many numbers before it.
const RECALL: usize = 200;
/// A plainly named column that rises this often may also fall once to a new number, as irregular steps do at a resume.
const RISES_BEFORE_DOUBT: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Course {
    Constant,
    /// Whole numbers that rise, apart from resumes and new epochs.
    Counts,
    /// It rises at times.
    Wanders,
    Falls,
}

/// What is known of each row.
pub struct Context<'a> {
    pub epochs: &'a [Option<f64>],
    pub is_training: &'a [bool],
}

fn course(column: &Column, context: &Context) -> Course {
    let numbers: Vec<_> = column.numbers.iter().filter(|&&(row, _)| context.is_training[row]).collect();
    if numbers.iter().all(|(_, number)| *number == numbers[0].1) {
        return Course::Constant;
    }
    let is_vague = column.rank.is_some_and(|rank| rank.is_vague);
    let mut rises = 0;
    let mut rises_in_epoch = 0;
    let mut stalls_at_epoch = 0;
    let mut returns = 0;
    let mut other_falls = 0;
    for (i, pair) in numbers.windows(2).enumerate() {
        let (&(row_before, before), &(row, number)) = (pair[0], pair[1]);
        let epochs = context.epochs[row_before].zip(context.epochs[row]);
        if number > before {
            rises += 1;
            rises_in_epoch += usize::from(epochs.is_some_and(|(from, to)| from == to));
        } else if epochs.is_some_and(|(from, to)| to > from) {
            // A count may rest at zero while training warms up. So does one of mishaps, such as `nan_batches`.
            stalls_at_epoch += usize::from(before != 0.0 || is_vague);
        } else if number < before && epochs.is_none_or(|(from, to)| to == from) {
            if numbers[..=i].iter().rev().take(RECALL).any(|(_, earlier)| *earlier == number) {
                returns += 1;
            } else {
                other_falls += 1;
            }
        }
    }
    // Only a counter that rises within an epoch can start again with the next.
    if rises_in_epoch == 0 {
        other_falls += stalls_at_epoch;
    }
    let is_whole = numbers.iter().all(|(_, number)| number.fract() == 0.0 && *number >= 0.0);
    let is_epoch = column.rank.is_some_and(Rank::counts_epochs);
    let resumes = usize::from(!is_vague && rises >= RISES_BEFORE_DOUBT);
    let has_few_falls = other_falls <= rises / 20 + resumes;
    match rises {
        0 => Course::Falls,
        _ if (is_whole || is_epoch) && has_few_falls && 3 * returns <= rises => Course::Counts,
        _ => Course::Wanders,
    }
}

pub struct Choice<'a> {
    pub column: Option<&'a Column>,
    /// A better name lost, or the best won, only because nothing has changed so far.
    pub is_doubtful: bool,
}

pub fn choose<'a>(survey: &'a Survey, context: &Context) -> Choice<'a> {
    let named = survey.columns.iter().filter(|column| column.has_numbers);
    let named: Vec<(Rank, &Column)> = named.filter_map(|column| Some((column.rank?, column))).collect();
    let fullest = named.iter().map(|(_, column)| column.numbers.len()).max().unwrap_or(0);
    // A column that most rows lack would cost those rows.
    let usable = named.into_iter().filter(|(rank, column)| rank.is_trusted() || 2 * column.numbers.len() >= fullest);
    let candidates: Vec<_> = usable.map(|(rank, column)| (rank, column, course(column, context))).collect();
    let best = |accept: &dyn Fn(Rank, &Column, Course) -> bool| {
        let accepted = candidates.iter().filter(|&&(rank, column, course)| accept(rank, column, course));
        accepted.min_by_key(|(rank, ..)| *rank).copied()
    };

    let is_believed = |rank: Rank, _: &Column, course| rank.is_trusted() && course != Course::Constant;
    let any_rises =
        best(&|rank, _, course| course == Course::Counts || (rank.is_trusted() && course == Course::Wanders));
    let winner = match any_rises {
        Some(_) => best(&|rank, column, course| course == Course::Counts || is_believed(rank, column, course)),
        None => {
            best(&|rank, column, course| rank.is_trusted() || (course == Course::Constant && is_plain(rank, column)))
        }
    };
    let is_doubtful = best(&|_, _, course| course == Course::Constant).is_some_and(|(constant, ..)| match winner {
        Some((rank, _, Course::Constant)) => candidates.len() > 1 || !rank.is_trusted(),
        Some((rank, ..)) => constant < rank,
        None => true,
    });
    Choice { column: winner.map(|(_, column, _)| column), is_doubtful }
}

/// Whether a column that has not changed is a count all the same. The same `steps` in several rows is a setting.
fn is_plain(rank: Rank, column: &Column) -> bool {
    let is_whole = column.numbers.iter().all(|(_, number)| number.fract() == 0.0);
    !rank.is_vague && is_whole && (!rank.is_plural || column.numbers.len() == 1)
}
