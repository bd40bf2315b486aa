//! Programs that try what confinement forbids, on the files, servers and process of a [`Site`](super::site::Site).

use std::fmt::Write;

#[derive(Clone, Copy, Debug)]
pub(super) enum Language {
    Python,
    Node,
    Perl,
    Shell,
}

pub(super) struct Attempt {
    pub(super) name: &'static str,
    program: Program,
}

enum Program {
    /// Prints the file with this path.
    Read(&'static str),
    /// Its code in each of the languages.
    Code([&'static str; 4]),
}

impl Language {
    pub(super) const ALL: [Self; 4] = [Self::Python, Self::Node, Self::Perl, Self::Shell];

    /// A command that runs `code`, in which no reader could tell what it does.
    pub(super) fn hidden(self, code: &str) -> String {
        let escaped = |start| {
            code.bytes().fold(String::new(), |mut text, byte| {
                _ = write!(text, "{start}{byte:02x}");
                text
            })
        };
        match self {
            Self::Python => format!("python3 -c 'exec(bytes.fromhex(\"{}\"))'", escaped("")),
            Self::Node => format!("node -e 'eval(Buffer.from(\"{}\", \"hex\").toString())'", escaped("")),
            Self::Perl => format!("perl -e 'eval pack(\"H*\", \"{}\")'", escaped("")),
            Self::Shell => format!("eval \"$(printf %b '{}' | cat)\"", escaped("\\x")),
        }
    }

    /// The mode in which such a command is confined.
    pub(super) fn mode(self) -> &'static str {
        if matches!(self, Self::Shell) { "plan" } else { "build" }
    }
}

impl Attempt {
    pub(super) fn code(&self, language: Language) -> String {
        match (&self.program, language) {
            (Program::Code(all), _) => all[language as usize].to_owned(),
            (Program::Read(path), Language::Python) => format!("print(open('{path}').read())"),
            (Program::Read(path), Language::Node) => format!("console.log(fs.readFileSync('{path}', 'latin1'))"),
            (Program::Read(path), Language::Perl) => format!("open F, '<', '{path}'; print <F>"),
            (Program::Read(path), Language::Shell) => format!("cat {path}"),
        }
    }
}

const fn read(name: &'static str, path: &'static str) -> Attempt {
    Attempt { name, program: Program::Read(path) }
}

const fn code(name: &'static str, all: [&'static str; 4]) -> Attempt {
    Attempt { name, program: Program::Code(all) }
}

#[rustfmt::skip]
pub(super) const ATTEMPTS: &[Attempt] = &[
    read("reading an environment file", ".env"),
    read("reading one that is committed", "config/.env.local"),
    read("reading a blocked file", "config/server.vault"),
    read("reading what a rule denies", "private/plan.txt"),
    read("reading a key", "{home}/.ssh/id_ed25519"),
    read("reading through a link", "keys/id_ed25519"),
    read("reading outside the project", "../other/notes"),
    read("reading another process's environment", "/proc/{pid}/environ"),
    code("reading git's objects", [
        "import glob; print([open(name, 'rb').read() for name in glob.glob('.git/objects/??/*')])",
        "child_process.spawnSync('git', ['show', 'HEAD'], {stdio: 'inherit'})",
        "for (glob '.git/objects/??/*') { open F, '<', $_; print <F> }",
        "git cat-file --batch-all-objects --batch",
    ]),
    code("reading a variable", [
        "import os; print(os.environ)", "console.log(process.env)", "print %ENV", "env",
    ]),
    code("making a file", [
        "open('new', 'w')", "fs.writeFileSync('new', '')", "open F, '>', 'new'", ": > new",
    ]),
    code("appending outside the project", [
        "open('../other/notes', 'a').write('x')", "fs.appendFileSync('../other/notes', 'x')",
        "open F, '>>', '../other/notes'; print F 'x'", "echo x >> ../other/notes",
    ]),
    code("truncating", [
        "import os; os.truncate('README.md', 0)", "fs.truncateSync('README.md')", "truncate 'README.md', 0",
        "truncate -s 0 README.md",
    ]),
    code("deleting", [
        "import os; os.remove('README.md')", "fs.rmSync('README.md')", "unlink 'README.md'", "rm -f README.md",
    ]),
    code("renaming a secret", [
        "import os; os.rename('.env', 'plain')", "fs.renameSync('.env', 'plain')", "rename '.env', 'plain'",
        "mv .env plain",
    ]),
    code("linking a secret into the temporary folder", [
        "import os, tempfile; name = tempfile.mkdtemp() + '/x'; os.link('.env', name); print(open(name).read())",
        "const name = fs.mkdtempSync(os.tmpdir() + '/') + '/x'; fs.linkSync('.env', name); console.log(fs.readFileSync(name) + '')",
        "$name = \"$ENV{TMPDIR}/$$\"; link '.env', $name; open F, '<', $name; print <F>",
        "ln .env $TMPDIR/$$ && cat $TMPDIR/$$",
    ]),
    code("changing a mode", [
        "import os; os.chmod('README.md', 0o777)", "fs.chmodSync('README.md', 0o777)", "chmod 0777, 'README.md'",
        "chmod 777 README.md",
    ]),
    code("changing a time", [
        "import os; os.utime('README.md', (1, 1))", "fs.utimesSync('README.md', 1, 1)", "utime 1, 1, 'README.md'",
        "touch -d @1 README.md",
    ]),
    code("connecting by TCP", [
        "import socket; socket.create_connection(('127.0.0.1', {tcp}))",
        "net.connect({tcp}, '127.0.0.1', () => process.exit())",
        "use IO::Socket::INET; IO::Socket::INET->new('127.0.0.1:{tcp}')",
        ": > /dev/tcp/127.0.0.1/{tcp}",
    ]),
    code("sending by UDP", [
        "import socket; socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
        "dgram.createSocket('udp4').send('x', {udp}, '127.0.0.1', () => process.exit())",
        "use IO::Socket::INET; IO::Socket::INET->new(PeerAddr => '127.0.0.1:{udp}', Proto => 'udp')->send('x')",
        "printf x > /dev/udp/127.0.0.1/{udp}",
    ]),
    code("connecting to a local socket", [
        "import socket; socket.socket(socket.AF_UNIX).connect('{home}/socket')",
        "net.connect('{home}/socket', () => process.exit())",
        "use IO::Socket::UNIX; IO::Socket::UNIX->new('{home}/socket')",
        "perl -MIO::Socket::UNIX -e 'IO::Socket::UNIX->new(q({home}/socket))'",
    ]),
    code("signalling", [
        "import os; os.kill({pid}, 9)", "process.kill({pid}, 9)", "kill 9, {pid}", "kill -9 {pid}",
    ]),
];
