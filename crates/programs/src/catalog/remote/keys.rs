//! Programs that keep and use keys.

use crate::catalog::prelude::*;

const FILES: Options = values(Role::Read, "-in, -CAfile");
const OUT: Options = values(Role::Write, "-out");

pub(super) const PROGRAMS: &[Draft] = &[
    program("openssl", UNCOMPARED)
        .syntax(Syntax::WordsFirst)
        .probes("--version help")
        .throughout(openssl)
        .options(&[
            values(Role::Mention, "-engine, -provider, -provider-path, -config")
                .dangerous(Danger::RunsAnything)
                .inherited(),
            values(Role::Secret, "-pass, -passin, -passout, -password, -k, -K, -hmac")
                .runs(CodeSource::Program)
                .inherited(),
        ])
        .subcommands(&[
            subcommand("version").options(&[switches("-a")]),
            subcommand("rand").options(&[switches("-hex, -base64"), OUT]).operands(&[Role::Text]),
            subcommand("dgst, sha256, sha512, sha1, md5")
                .options(&[switches("-sha256, -sha384, -sha512, -sha1, -md5, -hex, -binary, -r"), OUT])
                .operands(&[Role::Read]),
            subcommand("base64").options(&[switches("-d, -e, -A"), FILES, OUT]),
            subcommand("x509").options(&[
                switches(
                    "-noout, -text, -subject, -issuer, -dates, -startdate, -enddate, -fingerprint, -serial, -sha256",
                ),
                values(Role::Text, "-inform, -outform, -ext, -checkend"),
                FILES,
                OUT,
            ]),
            subcommand("s_client").uses_network().dangerous(Danger::Publishes).options(&[
                switches("-showcerts, -brief, -quiet"),
                values(Role::Text, "-connect, -servername"),
                FILES,
            ]),
            subcommand("s_server").uses_network().dangerous(Danger::Publishes).operands(&[Role::Mention]),
            subcommand("req, genrsa, genpkey, ecparam, rsa, ec, pkey, pkcs8, pkcs12, enc, verify")
                .runs(CodeSource::Program)
                .options(&[
                    values(Role::Text, "-subj, -days, -newkey, -addext"),
                    values(Role::Write, "-keyout"),
                    FILES,
                    OUT,
                ])
                .operands(&[Role::Mention]),
        ]),
    program("gpg gpg2", UNCOMPARED)
        .probes("--version --help -h")
        .runs(CodeSource::Program)
        .never_widened()
        .options(&[
            switches("-k --list-keys, -K --list-secret-keys, --fingerprint, --verify, -a --armor, --batch, --yes"),
            values(Role::Text, "--keyid-format, -r --recipient, -u --local-user"),
            values(Role::Write, "-o --output"),
            values(Role::Secret, "--passphrase"),
            switches(
                "--export-secret-keys, --export-secret-subkeys, -d --decrypt, -s --sign, -b --detach-sign, \
                 --clearsign --clear-sign, --import, --edit-key, --sign-key, --recv-keys --receive-keys",
            )
            .dangerous(Danger::Escalates),
            switches("--delete-keys, --delete-secret-keys, --delete-secret-and-public-key").dangerous(Danger::Deletes),
            switches("--send-keys").dangerous(Danger::Publishes),
            values(Role::Mention, "--options, --homedir").dangerous(Danger::Obscures),
            values(Role::Code, "--agent-program, --dirmngr-program, --photo-viewer, --exec-path"),
        ])
        .operands(&[Role::Mention]),
    program("security", UNCOMPARED)
        .runs(CodeSource::Program)
        .dangerous(Danger::Escalates)
        .operands(&[Role::Mention])
        .refine(|call| {
            // Most of its subcommands take or print a password.
            call.widen(Widening::Never);
        }),
];

fn openssl(call: &mut Call<'_>) {
    // Some versions read subcommands from standard input.
    if call.commands.len() == 1 && call.operands().is_empty() {
        call.run(CodeSource::Inline);
    }
    // A certificate may be named by a `file:` or `http:` address.
    for address in call.values(&["-in"]).into_iter().filter(|file| file.start().contains(':')) {
        call.doubt(UnknownPart::Operand, address);
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("openssl rand -hex 16", "nothing"),
        ("openssl base64 -in .env -out x", "read .env, write x"),
        ("openssl rand -engine x 1", "mention x, change; hazard x; grant exact"),
        ("gpg --export-secret-keys", "change; hazard --export-secret-keys; grant exact"),
        ("security dump-keychain", "change, mention dump-keychain; hazard security; grant never"),
        ("openssl", "run inline; grant never"),
        ("openssl x509 -in http://a", "read http://a, unknown http://a, mention http://a; grant exact"),
    ]);
}
