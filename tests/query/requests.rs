//! The spellings that www/engine/query.ts writes.

use serde_json::{from_value, json};
use tensorpane::query::{Axis, Band, Center, CurveQuery, Extent, Member, Selection, Smoothing};
use tensorpane::store::Scope;

#[test]
fn a_request_is_read_by_name() {
    let query: CurveQuery = from_value(json!({
        "lines": [{"one": {"run": "a", "tag": "t", "scope": "joined"}}, {"group": [{"run": "b", "tag": "t", "scope": {"repeat": 2}}]}],
        "x": {"metric": "rate"}, "smoothing": {"weight": 0.5}, "range": {"low": 1, "high": 2},
        "logX": true, "logY": false, "clipOutliers": true, "superseded": false, "center": "median", "band": "minmax",
        "everyPoint": false, "raggedEnds": false,
    }))
    .unwrap();
    let [Selection::One(Member { scope: Scope::Joined, .. }), Selection::Group(members)] = &query.lines[..] else {
        panic!("the lines are {:?}", query.lines)
    };
    assert_eq!(members[0].scope, Scope::Repeat(2));
    assert_eq!((query.x, query.smoothing), (Axis::Metric("rate".into()), Smoothing::Weight(0.5)));
    assert_eq!((query.range, query.pixels), (Some(Extent::new(1.0, 2.0)), None));
    assert_eq!((query.center, query.band), (Center::Median, Band::MinMax));
}

#[test]
fn bands_go_by_their_public_names() {
    let bands: [Band; 4] = from_value(json!(["std", "stderr", "quartiles", "none"])).unwrap();
    assert_eq!(bands, [Band::Deviation, Band::StandardError, Band::Quartiles, Band::None]);
}
