//! Random scripts of calls, and the search for the shortest one that fails.

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestCaseResult, TestError, TestRunner, basic_result_cache};

use super::calls::{Action, Call};

fn call() -> impl Strategy<Value = Call> {
    let actions: Vec<Action> = Action::WEIGHTS.into_iter().flat_map(|(weight, action)| vec![action; weight]).collect();
    (prop::sample::select(actions), any::<u64>()).prop_map(|(action, seed)| Call { action, seed }).no_shrink()
}

/// Scripts of `length` calls. One shrinks by dropping halves, then quarters and so on, which takes far fewer runs
/// than dropping calls one at a time.
fn script(length: usize) -> BoxedStrategy<Vec<Call>> {
    let calls = match length {
        1 => call().prop_map(|call| vec![call]).boxed(),
        _ => [script(length / 2), script(length - length / 2)].prop_map(|halves| halves.concat()).boxed(),
    };
    // The flag starts true, and shrinks to false.
    (prop::bool::weighted(1.0), calls).prop_map(|(keep, calls)| if keep { calls } else { Vec::new() }).boxed()
}

/// Tests the script of one seed. A failure comes with its reason, and with the script shrunk.
pub fn check(seed: u64, length: usize, test: impl Fn(&[Call]) -> TestCaseResult) -> Result<(), TestError<Vec<Call>>> {
    let config = ProptestConfig {
        cases: 1,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        max_shrink_iters: 10 * length as u32,
        max_shrink_time: 300_000,
        // Shrinking within a part that has been dropped gives the same script again.
        result_cache: basic_result_cache,
        ..ProptestConfig::default()
    };
    TestRunner::new(config).run(&script(length), |calls| test(&calls))
}

#[test]
fn failing_script_shrinks_to_the_calls_that_matter() {
    let culprits = [Action::AddJoint, Action::Query, Action::RemoveBody];
    let outcome = check(0, 400, |calls| {
        let mut actions = calls.iter().map(|call| call.action);
        let has_them_in_order = culprits.iter().all(|culprit| actions.any(|action| action == *culprit));
        prop_assert!(!has_them_in_order);
        Ok(())
    });
    let Err(TestError::Fail(_, shrunk)) = outcome else { panic!("{outcome:?}") };
    assert_eq!(shrunk.iter().map(|call| call.action).collect::<Vec<_>>(), culprits);
}
