//! Characters that a reader cannot see.

/// Whether a character shows as nothing, passes for a plain space, or changes how other text is shown.
pub fn is_invisible(letter: char) -> bool {
    letter.is_control()
        || (letter.is_whitespace() && letter != ' ')
        || matches!(
            letter,
            '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{2800}' | '\u{3164}' | '\u{ffa0}' | '\u{e0100}'..='\u{e01ef}'
        )
        || matches!(letter,
            '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}' | '\u{e0000}'..='\u{e007f}')
}

/// The first invisible character in `text`. Joiners after a non-ASCII character are skipped, because some scripts and
/// emoji need them.
pub(super) fn stray_invisible(text: &str) -> Option<char> {
    let is_joiner = |letter| matches!(letter, '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}');
    let before = [' '].into_iter().chain(text.chars());
    let is_stray =
        |&(before, letter): &(char, char)| if is_joiner(letter) { before.is_ascii() } else { is_invisible(letter) };
    before.zip(text.chars()).find(is_stray).map(|(_, letter)| letter)
}
