//! IPv4 addresses in every spelling that a URL allows, such as `0x7f.1`.

use std::net::Ipv4Addr;

/// Whether `name`, in lower case, ends in a number. It is then an address, or no host at all.
pub(super) fn is_meant(name: &str) -> bool {
    let last = name.rsplit('.').next().unwrap_or(name);
    match last.strip_prefix("0x") {
        Some(digits) => digits.bytes().all(|byte| byte.is_ascii_hexdigit()),
        None => last.bytes().all(|byte| byte.is_ascii_digit()),
    }
}

/// Each number but the last is one byte, and the last fills the bytes that are left.
pub(super) fn parse(name: &str) -> Option<Ipv4Addr> {
    let numbers: Vec<u32> = name.split('.').map(number).collect::<Option<_>>()?;
    let (&last, first) = numbers.split_last().filter(|(_, first)| first.len() < 4)?;
    let mut bytes = last.to_be_bytes();
    for (byte, &number) in bytes.iter_mut().zip(first) {
        *byte = u8::try_from(number).ok().filter(|_| *byte == 0)?;
    }
    Some(bytes.into())
}

fn number(text: &str) -> Option<u32> {
    match text.strip_prefix("0x") {
        Some("") => Some(0),
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => u32::from_str_radix(text, if text.starts_with('0') { 8 } else { 10 }).ok(),
    }
}
