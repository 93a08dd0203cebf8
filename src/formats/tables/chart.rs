//! A chart downloaded from W&B. Its first column is x, and each line has the columns `RUN - TAG`, `RUN - TAG__MIN` and
//! `RUN - TAG__MAX`.

const BETWEEN: &str = " - ";

pub fn is_chart(header: &[String]) -> bool {
    let is_line = |names: &[String]| {
        let has = |name: &String, suffix| name.strip_suffix(suffix) == Some(&names[0]);
        names[0].contains(BETWEEN) && has(&names[1], "__MIN") && has(&names[2], "__MAX")
    };
    let Some((x, lines)) = header.split_first() else { return false };
    // People delete the extremes, which mostly repeat the line.
    let is_tidied = x == "Step" && !lines.is_empty() && lines.iter().all(|name| run_and_tag(name).is_some());
    is_tidied || lines.windows(3).any(is_line)
}

pub fn is_extreme(name: &str) -> bool {
    name.contains(BETWEEN) && (name.ends_with("__MIN") || name.ends_with("__MAX"))
}

/// People put dashes in the names of runs more often than programs put them in tags.
pub fn run_and_tag(name: &str) -> Option<(&str, &str)> {
    name.rsplit_once(BETWEEN).filter(|(run, tag)| !run.is_empty() && !tag.is_empty())
}

/// The name of a column for the second or a later run of one name.
pub fn numbered(name: &str, number: usize) -> Option<String> {
    run_and_tag(name).map(|(run, tag)| format!("{run} ({number}){BETWEEN}{tag}"))
}
