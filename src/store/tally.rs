//! Which of a run's series were changed by appending to one of its files.

use super::Store;

impl Store {
    /// The length of each of the run's series, and then all that its series share. Empty if there is no such run.
    pub fn tally(&self, run: &str) -> Vec<f64> {
        let Ok(run) = self.run(run) else { return Vec::new() };
        let mut tally: Vec<f64> = self.all_series(run).map(|series| series.count() as f64).collect();
        tally.extend(self.shared_conclusions(run));
        tally.extend(self.repeats(run).iter().flat_map(|repeats| [repeats.first, repeats.last]).map(f64::from));
        tally.push(run.series.len() as f64);
        tally
    }

    /// The tags that have grown since `before` was tallied, given that points were only added. `None` if others may
    /// look different too, as after a restart.
    pub fn tags_changed_since(&self, run: &str, before: &[f64]) -> Option<Vec<&str>> {
        let now = self.tally(run);
        let series = &self.run(run).ok()?.series;
        if before.get(series.len()..) != now.get(series.len()..) {
            return None;
        }
        let grown = series.iter().enumerate().filter(|&(index, _)| before[index] != now[index]);
        Some(grown.map(|(_, series)| self.tags[series.tag].name.as_str()).collect())
    }
}
