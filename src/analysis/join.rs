//! One tag of several jobs as that of one run. That a job continues the one before is given, so it needs no evidence.

use super::series::Series;

fn kept_steps(series: &Series) -> impl Iterator<Item = f64> {
    series.steps.iter().zip(&series.superseded).filter(|&(_, &mark)| mark == 0).map(|(&step, _)| step)
}

/// The step from which a job redoes what came before. Nothing if it has only strays.
fn resumes_at(earlier: &Series, job: &Series) -> Option<f64> {
    let first = kept_steps(job).next()?;
    if first != 0.0 {
        return Some(first);
    }
    // A job may log at step 0 before it loads its checkpoint, or log its final result there.
    let Some(second) = kept_steps(earlier).find(|&step| step > 0.0) else { return Some(first) };
    let next = kept_steps(job).find(|&step| step > 0.0)?;
    Some(if next <= second { first } else { next })
}

/// Each job supersedes the points of those before it, from its own first step on.
pub fn join(jobs: Vec<Series>) -> Series {
    let mut joined = Series::default();
    for job in jobs {
        if let Some(start) = resumes_at(&joined, &job) {
            for (mark, &step) in joined.superseded.iter_mut().zip(&joined.steps) {
                *mark |= u8::from(step >= start);
            }
        }
        joined.steps.extend(job.steps);
        joined.times.extend(job.times);
        joined.values.extend(job.values);
        joined.superseded.extend(job.superseded);
    }
    joined
}
