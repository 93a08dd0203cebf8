//! Where a group's line has points.

use super::decimate::visible;
use super::extent::Extent;
use super::line::Line;
use super::scan::same;
use std::borrow::Cow;

/// When members share few x values, as with wall times, their union is thinned to bound the work.
const MAX_EVALUATIONS: usize = 8_000_000;

/// Every x of the members, in order. Some may be there twice.
fn merged(members: &[Line]) -> Cow<'_, [f64]> {
    if members.len() < 2 {
        return members.first().map_or(&[][..], |member| &member.x).into();
    }
    let (left, right) = members.split_at(members.len() / 2);
    let (mut a, mut b) = (merged(left), merged(right));
    if a.len() < b.len() {
        std::mem::swap(&mut a, &mut b);
    }
    // Runs mostly log at the same steps, though some have come further.
    if same(&a[..b.len()], &b) {
        return a;
    }
    let mut all = Vec::with_capacity(a.len() + b.len());
    let (mut i, mut j) = (0, 0);
    while let (Some(&p), Some(&q)) = (a.get(i), b.get(j)) {
        all.push(if p < q { p } else { q });
        i += usize::from(p <= q);
        j += usize::from(q <= p);
    }
    all.extend_from_slice(&a[i..]);
    all.extend_from_slice(&b[j..]);
    all.into()
}

/// Every x of the members, if that is not too many. Otherwise those of `range` come first, and its spikes before all.
pub fn union(members: &[Line], range: Option<Extent>) -> Vec<f64> {
    let mut all = merged(members).into_owned();
    all.dedup();
    let affordable = MAX_EVALUATIONS / members.len().max(1);
    let longest = members.iter().map(|member| member.x.len()).max().unwrap_or(0);
    if all.len() <= affordable.max(longest).max(2) {
        return all;
    }
    let inside = visible(&all, range);
    let wanted = &all[inside.start.saturating_sub(1)..all.len().min(inside.end + 1)];
    // The whole line's ends are reported too, and on a log axis it begins at its first positive x.
    let first_positive = all.iter().find(|&&x| x > 0.0).filter(|&&x| x < wanted[0]);
    let mut x = vec![all[0]];
    x.extend(first_positive);
    if wanted.len() <= affordable.max(longest) {
        x.extend(wanted);
    } else {
        // Each interval may add two more.
        x.extend(thinned(wanted, members, (affordable / 3).max(longest).max(2)));
    }
    x.push(all[all.len() - 1]);
    x.dedup();
    x
}

/// The least or greatest value in an interval, and where it is.
#[derive(Clone, Copy)]
struct Peak {
    x: f64,
    y: f64,
}

/// `count` of `all`, evenly, and between each two those where some member has the least and the greatest value.
fn thinned(all: &[f64], members: &[Line], count: usize) -> Vec<f64> {
    let last = all.len() as u64 - 1;
    let even: Vec<f64> = (0..count as u64).map(|i| all[(i * last / (count as u64 - 1)) as usize]).collect();
    let mut lows: Vec<Peak> = even.iter().map(|&x| Peak { x, y: f64::INFINITY }).collect();
    let mut highs: Vec<Peak> = even.iter().map(|&x| Peak { x, y: f64::NEG_INFINITY }).collect();
    for member in members {
        let mut interval = 0;
        for i in visible(&member.x, Some(Extent::new(even[0], even[count - 1]))) {
            let point = Peak { x: member.x[i], y: member.y[i] };
            while even.get(interval + 1).is_some_and(|&edge| edge <= point.x) {
                interval += 1;
            }
            if point.y.is_finite() && point.y < lows[interval].y {
                lows[interval] = point;
            }
            if point.y.is_finite() && point.y > highs[interval].y {
                highs[interval] = point;
            }
        }
    }
    let with_peaks = |i: usize| [even[i], lows[i].x.min(highs[i].x), lows[i].x.max(highs[i].x)];
    (0..count).flat_map(with_peaks).collect()
}

/// A member is about as long as its group if it falls short by no more than this many of its own intervals,
const NEAR_INTERVALS: f64 = 5.0;
/// unless that is more than this share of the group's length.
const FAR_SHARE: f64 = 0.1;
/// At the end, this share is near however often it logs.
const NEAR_SHARE: f64 = 0.01;

/// Lengthens the members that are about as long as the group, by holding their first and last values. Otherwise the
/// group's line would end at the value of whichever ran a few steps longer.
pub fn even_out_ends(members: &mut [Line]) {
    let mut whole = Extent::EMPTY;
    for member in members.iter() {
        member.x.first().into_iter().chain(member.x.last()).for_each(|&x| whole.include(x));
    }
    let length = whole.high - whole.low;
    for member in members.iter_mut().filter(|member| member.x.len() > 1) {
        let last = member.x.len() - 1;
        let interval = (member.x[last] - member.x[0]) / last as f64;
        let near = (NEAR_INTERVALS * interval).min(FAR_SHARE * length);
        let shortfall = whole.high - member.x[last];
        if shortfall > 0.0 && shortfall <= near.max(NEAR_SHARE * length) {
            member.hold(last, whole.high);
        }
        let delay = member.x[0] - whole.low;
        if delay > 0.0 && delay <= near {
            member.hold(0, whole.low);
        }
    }
}
