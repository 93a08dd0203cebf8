//! What the names of columns, and the words in them, say.

/// Taken at their word, in this order.
const USUAL: [&str; 10] = [
    "step",
    "global_step",
    "_step",
    "time/total_timesteps",
    "training_iteration",
    "round",
    "round_num",
    "key",
    "iteration",
    "iter",
];

/// What is counted, best first.
const UNITS: [(&str, Tier); 7] = [
    ("step steps timestep timesteps", Tier::Steps),
    ("iteration iterations iter iters itr it niter", Tier::Steps),
    ("update updates nupdates round rounds", Tier::Steps),
    ("frames interacts interactions", Tier::Steps),
    ("batch batches minibatch", Tier::Steps),
    ("epoch epochs", Tier::OtherEpoch),
    ("episode episodes", Tier::Episodes),
];

/// Words that leave a count a count. They may also be joined to the unit, as in `globalstep`.
const QUALIFIERS: &str = "global current curr cur train training trainer env environment agent optimizer optim time \
    total cumulative num number nr no n i idx index id count counter done completed sampled trained lifetime \
    so far elapsed taken seen";

/// Words that make it a rate, a setting, a duration or the length of something.
const DISQUALIFIERS: &str = "per max min mean avg average std best last warmup accum accumulation accumulate decay \
    save logging episode episodes ep eps episodic rollout remaining left skipped since this \
    loss acc accuracy reward lr sec secs seconds ms tokens samples";

/// Groups whose members are settings or lengths, however they are named.
const OTHER_GROUPS: &str = "config cfg args params hparams episode";

const EVALUATION: &str = "val valid validate validation validating eval evaluate evaluation test testing dev";

/// Columns whose words tell kinds of rows apart.
pub const KIND_COLUMNS: [&str; 4] = ["mode", "phase", "split", "stage"];
/// These have other uses too, so they count only if they hold a word such as `train` or `val`.
pub const VAGUE_KIND_COLUMNS: [&str; 6] = ["subset", "set", "dataset", "type", "kind", "event"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Usual,
    Steps,
    Epoch,
    OtherEpoch,
    Episodes,
}

/// A name that could be the step column's. Lesser is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    tier: Tier,
    /// It counts validation's steps.
    pub is_evaluation: bool,
    /// Its place in `USUAL` or `UNITS`.
    order: usize,
    /// It has a word that is not known, or reads as a size, like `total_steps`. Only a rise shows that it counts.
    pub is_vague: bool,
    is_local: bool,
    pub is_plural: bool,
}

impl Rank {
    /// Whether the name is enough, whatever the column's numbers do.
    pub fn is_trusted(self) -> bool {
        matches!(self.tier, Tier::Usual | Tier::Epoch)
    }

    pub fn counts_epochs(self) -> bool {
        matches!(self.tier, Tier::Epoch | Tier::OtherEpoch)
    }
}

pub fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

/// In lower case. Punctuation separates them, and so do the capitals of `TotalEnvSteps`.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for letter in name.chars() {
        if after_lower && letter.is_ascii_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter.to_ascii_lowercase() } else { ' ' });
        after_lower = letter.is_ascii_lowercase();
    }
    spaced.split_ascii_whitespace().map(String::from).collect()
}

pub fn has_word(name: &str, list: &str) -> bool {
    words(name).iter().any(|word| is_among(word, list))
}

/// The index in `UNITS` of a word, which may have qualifiers joined to its front.
fn unit_of(word: &str) -> Option<usize> {
    let whole = UNITS.iter().position(|(units, _)| is_among(word, units));
    whole.or_else(|| QUALIFIERS.split_ascii_whitespace().find_map(|front| unit_of(word.strip_prefix(front)?)))
}

/// Spares most names of a wide table from being taken apart.
fn mentions_unit(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    let parts = ["step", "iter", "itr", "update", "round", "batch", "epoch", "frames", "interact", "episode"];
    name.len() <= 128 && (lower == "it" || parts.iter().any(|part| lower.contains(part)))
}

pub fn rank(name: &str) -> Option<Rank> {
    let trusted =
        |tier, order| Rank { tier, order, is_evaluation: false, is_vague: false, is_local: false, is_plural: false };
    if let Some(order) = USUAL.iter().position(|usual| name.eq_ignore_ascii_case(usual)) {
        return Some(trusted(Tier::Usual, order));
    }
    if name.eq_ignore_ascii_case("epoch") {
        return Some(trusted(Tier::Epoch, 0));
    }
    if !mentions_unit(name) {
        return None;
    }
    // The dot of `Step No.` separates nothing.
    let name = name.trim_end_matches('.');
    let (group, own) = name.rsplit_once(['/', '.']).unwrap_or(("", name));
    let words = words(own);
    let at = words.iter().rposition(|word| !is_among(word, QUALIFIERS))?;
    let order = unit_of(&words[at])?;
    let before = &words[..at];
    // In `step_time` a duration is meant, and in `time_step` a step.
    let is_duration = words[at + 1..].iter().any(|word| word == "time");
    if is_duration || before.iter().any(|word| is_among(word, DISQUALIFIERS)) || has_word(group, OTHER_GROUPS) {
        return None;
    }
    let is_plural = words[at].ends_with('s');
    let is_size = matches!(before, [word] if is_among(word, "total num n")) && !words[at].starts_with("time");
    let is_batch = words[at].contains("batch");
    let is_vague = is_size || is_batch || before.iter().any(|word| !is_among(word, QUALIFIERS));
    let is_local = !words.iter().any(|word| word.starts_with("global"));
    Some(Rank { tier: UNITS[order].1, is_evaluation: is_evaluation(name), order, is_vague, is_local, is_plural })
}

pub fn is_epoch(name: &str) -> bool {
    rank(name).is_some_and(|rank| rank.counts_epochs() && !rank.is_vague && !rank.is_plural)
}

pub fn is_evaluation(word: &str) -> bool {
    has_word(word, EVALUATION)
}

pub fn is_training(word: &str) -> bool {
    has_word(word, "train training") && !is_evaluation(word)
}

/// The index of the name that the user means.
pub fn find_chosen<Name: AsRef<str>>(names: &[Name], chosen: &str) -> Option<usize> {
    let exact = names.iter().position(|name| name.as_ref() == chosen);
    exact.or_else(|| names.iter().position(|name| name.as_ref().eq_ignore_ascii_case(chosen)))
}

/// By names alone: the index of the chosen one, or else of the best that is trusted.
pub fn find_step<Name: AsRef<str>>(names: &[Name], chosen: Option<&str>) -> Option<usize> {
    let usual = |step: &str| names.iter().position(|name| name.as_ref().eq_ignore_ascii_case(step));
    chosen.and_then(|chosen| find_chosen(names, chosen)).or_else(|| USUAL.into_iter().chain(["epoch"]).find_map(usual))
}
