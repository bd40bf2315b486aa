use subjects::Subject;

use crate::{check, invocation};

#[track_caller]
fn expect(expected: bool, commands: &[&str]) {
    let rows: Vec<_> = commands.iter().map(|&command| (command, [expected; 3])).collect();
    check(&rows, |command| {
        let stored = |text: &str| text.parse::<Subject>().expect("it is a subject").holds_secret();
        [invocation(command).holds_secret(), stored(command), stored(&format!("{command} >log"))]
    });
}

#[test]
fn secrets_are_found() {
    let tokens = ["ghp_", "sk-ant-", "xoxb-", "AKIA", "eyJ"].map(|start| format!("novel {start}{}", "A1b2".repeat(5)));
    expect(true, &tokens.each_ref().map(String::as_str));
    expect(
        true,
        &[
            "TOKEN=x make",
            "sshpass -p x ssh host",
            "npm config set //host/:_authToken x",
            "curl 'https://example.com/?a=b&key=x'",
            "STRIPE_KEY=x make",
            "MY_SECRET_VALUE=x make",
            "PGPASSWORD=x psql",
            "DATABASE_URL=postgres://me:x@db/app make",
            "docker run -e API_TOKEN=x image",
            "novel --password=x",
            "novel --api-key x",
            "novel -Ddb.password=x",
            "curl -H 'Authorization: Bearer x' example.com",
            "curl -H X-Api-Key:x example.com",
            "curl -d '{\"accessToken\":\"x\"}' example.com",
            "curl 'https://example.com/?a=1&access_token=x'",
            "git clone https://x@example.com/a",
            "timeout 5 curl -u me:x example.com",
            "mysql -px",
            "sqlplus a/S3cr@db",
            "sqlplus -S a/S3cr",
            "expdp USERID=a/S3cr@db",
            "docker exec db rman target a/S3cr@db",
            "mysqldump -uroot -px shop",
            "mysql -vpx",
            "docker exec db mysqldump -px shop",
            "ssh host 'mysql -px'",
            "zip -rP x a.zip src",
            "unzip -P x a.zip",
            "7z a -px a.7z src",
            "redis-cli -a x ping",
            "redis-cli AUTH x",
            "docker login -u me -p x",
            "helm registry login -px host",
            "openssl enc -pass pass:x",
            "openssl pkcs12 -passin pass:x",
            "keytool -list -storepass x",
            "mongosh -p x",
            "sqlcmd -P x",
            "htpasswd -b users me x",
            "cargo login x",
            "gh secret set A -b x",
            "smbclient -U me%x //host/a",
            "novel -u me -p x",
            "SSHPASS=x make",
            "bash -c 'novel --token x'",
        ],
    );
}

#[test]
fn ordinary_words_are_not_secrets() {
    expect(
        false,
        &[
            "git show 4b825dc642cb6eb9a060e54bf8d69288fbee4904",
            "git clone ssh://git@example.com/a",
            "git commit -m 'Check the password and token: both'",
            "sort --key=2 --sort-key x",
            "TOKEN= PWD=/x make",
            "TOKEN_FILE=x MAX_TOKENS=5 USE_AUTH=true make",
            "novel --password-stdin x --no-password y --token --verbose",
            "npm run token:refresh",
            "cargo test token::expiry src/token.rs:12",
            "grep -rn API_TOKEN src",
            "docker run -u 1000:1000 image",
            "mysql -uapp -p shop",
            "mysql -P3306",
            "sqlplus / as sysdba",
            "sqlplus /@db @scripts/a.sql",
            "ls sql a/b",
            "zip -r a.zip src",
            "docker login --password-stdin host",
            "docker run -u me -p 80:80 image",
            "novel -u me -p 8080",
            "git log -u -p main",
            "mkdir -p login",
            "curl -H 'Authorization: Bearer $TOKEN' example.com",
            "npm_config_registry_mirror_url=x npm i sk-learn-with-a-long-name",
        ],
    );
}

#[test]
fn passwords_in_pipes_and_statements_are_found() {
    for (text, expected) in [
        ("echo x | docker login --password-stdin", true),
        ("sudo -S make <<< x", true),
        ("psql -c \"ALTER ROLE me PASSWORD 'x'\"", true),
        ("echo \"$TOKEN\" | docker login --password-stdin", false),
        ("zip a.zip a; ls -P b", false),
    ] {
        assert_eq!(subjects::text_holds_secret(text), expected, "{text}");
    }
}
