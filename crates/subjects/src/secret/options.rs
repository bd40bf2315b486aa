//! Passwords that can only be recognised by knowing the program, as in `mysqldump -pX`.
//!
//! The program may stand anywhere among the words, so that one behind `ssh host` or `docker exec db` is found too.

use programs::spelling::{is_listed, last_component};

use super::text::is_placeholder;

/// How a program is given a password.
#[derive(Clone, Copy)]
struct Marks {
    /// The letters of the short options whose attached value is one.
    letters: &'static str,
    /// The letters of the switches that may come before those in the same word.
    switches: &'static str,
    /// The words that a password follows, either as the next word or after `=`.
    before: &'static str,
    /// The character between user and password, as in `curl -u me:x`. A value without it is only a user's name.
    separator: Option<char>,
}

/// The programs that log on to an Oracle database with `user/password@database`.
const ORACLE_CLIENTS: &str = "adrci dgmgrl exp expdp imp impdp rman sql sqlcl sqlldr sqlplus sqlplus64";

const NONE: Marks = Marks { letters: "", switches: "", before: "", separator: None };

const fn short(letters: &'static str, before: &'static str) -> Marks {
    Marks { letters, before, ..NONE }
}

fn marks_of(program: &str) -> Option<Marks> {
    Some(match program {
        _ if program.starts_with("mysql") || program.starts_with("mariadb") => {
            Marks { switches: "ABCENcdfinqstv", ..short("p", "password") }
        }
        "7z" | "7za" | "7zr" | "7zz" | "rar" | "unrar" => Marks { switches: "h", ..short("p", "") },
        "zip" | "unzip" | "zipcloak" => Marks { switches: "0123456789Xejlmnopqrtuvy", ..short("P", "-P") },
        "login" | "sshpass" | "mongo" | "mongosh" | "mongodump" | "mongorestore" | "mongoexport" | "mongoimport"
        | "cqlsh" | "cypher-shell" | "mycli" | "unar" | "useradd" | "usermod" => short("p", "-p"),
        "sqlcmd" | "bcp" | "ipmitool" | "mosquitto_pub" | "mosquitto_sub" => short("P", "-P"),
        "ldapsearch" | "ldapadd" | "ldapmodify" | "ldapdelete" | "ldapwhoami" | "ldappasswd" => {
            Marks { switches: "LZx", ..short("w", "-w") }
        }
        "redis-cli" | "valkey-cli" | "redis-benchmark" => short("", "-a auth AUTH requirepass"),
        "openssl" => short("", "-k -K -hmac"),
        "security" => short("pwP", "-p -w -P"),
        "ssh-keygen" => Marks { switches: "pq", ..short("NP", "-N -P") },
        "secret" => short("b", "-b --body"),
        "curl" => Marks { switches: "#GILOSfgiksv", separator: Some(':'), ..short("uU", "-u -U --user --proxy-user") },
        "smbclient" | "rpcclient" => Marks { separator: Some('%'), ..short("U", "-U --user") },
        "lftp" => Marks { separator: Some(','), ..short("u", "-u") },
        _ => return None,
    })
}

/// The indices of the words that hold such a password.
pub(super) fn passwords<'w>(words: impl Iterator<Item = &'w str>) -> impl Iterator<Item = usize> {
    // A word may only look like a program: in `mysql login -px`, `login` is a database. So the options of the last two
    // programs seen both count.
    let mut programs = [None::<Marks>; 2];
    let mut takes_password_operand = false;
    let mut before = "";
    let mut oracle_client = None;
    words.enumerate().filter_map(move |(index, word)| {
        let is_operand = !word.starts_with('-') && !is_placeholder(word);
        let holds_one = oracle_client.is_some_and(|client| is_oracle_logon(client, word))
            || (takes_password_operand && is_operand)
            || programs.iter().flatten().any(|marks| marks.value_in(before, word).is_some_and(|it| marks.fits(it)));
        takes_password_operand |= matches!((before, word), ("cargo" | "vault", "login"))
            || (last_component(before) == "htpasswd" && word.starts_with('-') && word.contains('b'));
        if let Some(marks) = marks_of(last_component(word)) {
            programs = [Some(marks), programs[0]];
        }
        oracle_client = oracle_client.or(Some(last_component(word)).filter(|name| is_listed(ORACLE_CLIENTS, name)));
        before = word;
        holds_one.then_some(index)
    })
}

/// Whether `word` is `user/password`, perhaps after `userid=` or the like, and perhaps followed by `@database`.
fn is_oracle_logon(client: &str, word: &str) -> bool {
    let keyed =
        word.split_once('=').filter(|(key, _)| is_listed("userid target catalog auxiliary", &key.to_ascii_lowercase()));
    let Some((user, rest)) = keyed.map_or(word, |(_, logon)| logon).split_once('/') else { return false };
    // These names are also ordinary words, so `ls sql a/b` must not count.
    let needs_database = is_listed("exp imp sql", client);
    !user.is_empty()
        && !user.contains(['@', '=', '.'])
        && !is_placeholder(rest.split_once('@').map_or(rest, |(password, _)| password))
        && (rest.contains('@') || !needs_database)
}

/// Finds the values of `-p` and `-P` in a command that also names a user, as in `tool -u me -p x`. Such a value is
/// usually a password, unless it is a port number.
pub(super) fn passwords_beside_user<'w>(words: impl Iterator<Item = &'w str> + Clone) -> impl Iterator<Item = usize> {
    let has_user = words.clone().any(|word| ["-u", "-U", "--user"].iter().any(|option| word.starts_with(option)));
    let marks = short("pP", "-p -P");
    let is_password = move |value: &str| marks.fits(value) && value.parse::<u16>().is_err();
    let pairs = std::iter::once("").chain(words.clone()).zip(words).enumerate();
    pairs
        .filter(move |(_, (before, word))| has_user && marks.value_in(before, word).is_some_and(is_password))
        .map(|(index, _)| index)
}

impl Marks {
    /// The part of `word` that stands in a password's place.
    fn value_in<'w>(&self, before: &str, word: &'w str) -> Option<&'w str> {
        let takes_next = |letter: char| self.before.split(' ').any(|option| option.chars().eq(['-', letter]));
        let ends_cluster = self.in_cluster(before).is_some_and(|(letter, rest)| rest.is_empty() && takes_next(letter));
        if is_listed(self.before, before) || ends_cluster {
            return Some(word);
        }
        let joined = word.split_once('=').filter(|(name, _)| is_listed(self.before, name));
        joined.map(|(_, value)| value).or(self.in_cluster(word).map(|(_, rest)| rest))
    }

    /// The letter of a password's option in a word such as `-vpX`, and what follows it.
    fn in_cluster<'w>(&self, word: &'w str) -> Option<(char, &'w str)> {
        let mut rest = word.strip_prefix('-')?.trim_start_matches(|letter| self.switches.contains(letter)).chars();
        rest.next().filter(|&letter| self.letters.contains(letter)).map(|letter| (letter, rest.as_str()))
    }

    fn fits(&self, value: &str) -> bool {
        let password = self.separator.map_or(Some(value), |separator| Some(value.split_once(separator)?.1));
        password.is_some_and(|password| !is_placeholder(password))
    }
}
