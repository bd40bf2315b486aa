//! Laws of canonical hashing and of confirmation tokens.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, UNIX_EPOCH};

use safety_tokens::{Digest, Payload, RedeemError, TokenStore};
use serde_json::{Number, Value};
use sha2::{Digest as _, Sha256};

/// The digest is that of an independent RFC 8785 encoder, unless that encoder loses a number.
pub fn hashing_agrees_with_rfc_8785(value: &Value) {
    let canonical = serde_json_canonicalizer::to_string(value).expect("JSON has a canonical form");
    let agrees = digest(value).to_string() == hex::encode(Sha256::digest(&canonical));
    assert_eq!(agrees, same(value, &as_floats(value)), "{value} is {canonical}");
}

/// Two values hash alike if they are the same, however their numbers are spelt, and only then.
pub fn only_the_same_values_hash_alike(left: &Value, right: &Value) {
    assert_eq!(digest(left) == digest(right), same(left, right), "{left} and {right}");
}

/// A token confirms its own payload, in time, on its first use, and nothing else does.
///
/// `script` is any bytes: each issues a token, moves the clock, or presents an earlier token.
pub fn a_token_confirms_only_its_first_timely_and_matching_use(script: &[u8]) {
    const LIFETIME: u64 = 16;
    let clock = Arc::new(AtomicU64::new(0));
    let reader = Arc::clone(&clock);
    let store = TokenStore::new()
        .with_lifetime(Duration::from_secs(LIFETIME))
        .with_clock(move || UNIX_EPOCH + Duration::from_secs(reader.load(Ordering::Relaxed)));
    let empty = digest(&Value::Null);
    let payloads =
        ["a", "b"].map(|tool| Payload { tool, workspace: "", risk_class: "", arguments: empty, preview: empty });

    let mut issued = Vec::new();
    // A longer script could fill the store, which may then drop a good token.
    for &byte in script.iter().take(TokenStore::DEFAULT_CAPACITY.get()) {
        let (payload, number) = (&payloads[usize::from(byte & 1)], byte >> 5);
        let now = clock.load(Ordering::Relaxed);
        match byte >> 1 & 3 {
            0 => {
                let token = store.issue(payload).expect("memory is always available").token;
                issued.push((token, Some((payload, now + LIFETIME))));
            }
            1 => clock.store(now + u64::from(number), Ordering::Relaxed),
            _ => {
                let Some((token, unspent)) = issued.iter_mut().nth_back(number.into()) else {
                    continue;
                };
                match (unspent.take(), store.redeem(token, payload)) {
                    (Some((bound, expiry)), Ok(_)) if now < expiry && bound == payload => {}
                    (Some((bound, expiry)), Err(RedeemError::Mismatch)) if now < expiry && bound != payload => {}
                    (Some((_, expiry)), Err(RedeemError::Expired)) if now >= expiry => {}
                    (Some((_, expiry)), Err(RedeemError::Unknown)) if now >= expiry + LIFETIME => {}
                    (None, Err(RedeemError::Unknown)) => {}
                    (held, outcome) => panic!("at {now}, {held:?} gave {outcome:?}"),
                }
            }
        }
    }
}

fn digest(value: &Value) -> Digest {
    Digest::of(value).expect("parsed JSON can be hashed")
}

fn same(left: &Value, right: &Value) -> bool {
    map_numbers(left, &exact) == map_numbers(right, &exact)
}

fn as_floats(value: &Value) -> Value {
    map_numbers(value, &|number| number.as_f64().into())
}

/// Spells a whole float as the integer that it equals, so that `==` compares values.
#[expect(clippy::cast_possible_truncation, reason = "a float too large to fit is left as it is")]
fn exact(number: &Number) -> Value {
    let whole = number.as_f64().filter(|float| number.is_f64() && float.fract() == 0.0);
    whole.and_then(|float| Number::from_i128(float as i128)).unwrap_or(number.clone()).into()
}

fn map_numbers(value: &Value, map: &impl Fn(&Number) -> Value) -> Value {
    match value {
        Value::Number(number) => map(number),
        Value::Array(items) => items.iter().map(|item| map_numbers(item, map)).collect(),
        Value::Object(members) => members.iter().map(|(key, member)| (key, map_numbers(member, map))).collect(),
        other => other.clone(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use serde_json::Value;

    /// Text that needs escapes, and whose order differs between UTF-8 and UTF-16.
    const TEXT: &str = "[a1\"\\\\,:\\x00\\n\\x7f\u{fb33}\u{1f600}]{0,3}|dry_run|null";

    /// Integers about a power of two, where floats start to skip some.
    fn near_a_limit() -> impl Strategy<Value = u64> {
        (prop_oneof![Just(2), 52..64], 0..5_u64).prop_map(|(power, by)| (1 << power) - 2 + by)
    }

    fn json() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![
            any::<Option<bool>>().prop_map(Value::from),
            any::<f64>().prop_map(Value::from),
            any::<i64>().prop_map(|integer| Value::from(integer >> 10)),
            near_a_limit().prop_map(Value::from),
            TEXT.prop_map(Value::from),
        ];
        leaf.prop_recursive(4, 24, 5, |inner| {
            prop_oneof![
                vec(inner.clone(), 0..5).prop_map(Value::from),
                vec((TEXT, inner), 0..5).prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(crate::config())]

        #[test]
        fn hashing_agrees_with_rfc_8785(value in json()) {
            super::hashing_agrees_with_rfc_8785(&value);
        }

        #[test]
        fn only_the_same_values_hash_alike(left in json(), right in json()) {
            super::only_the_same_values_hash_alike(&left, &right);
            super::only_the_same_values_hash_alike(&left, &super::as_floats(&left));
        }

        #[test]
        fn a_token_confirms_only_its_first_timely_and_matching_use(
            script in vec(any::<u8>(), 0..300),
        ) {
            super::a_token_confirms_only_its_first_timely_and_matching_use(&script);
        }
    }
}
