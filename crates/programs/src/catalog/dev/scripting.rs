//! Ruby, Perl, PHP and Elixir, with their package and task tools.

use super::common::{
    command_or_shell_text, drastic, group, hides_command, installer, interpreter, is_plain, obeying, script,
    script_or_check, sounds_drastic, suite, targets, task, task_in, tool, work,
};
use crate::catalog::prelude::*;

/// Commands of Rails, Artisan and Mix that run code from their arguments or their standard input.
const CONSOLES: &str = "runner r console c dbconsole db tinker eval run cmd do";

pub(super) const PROGRAMS: &[Draft] = &[
    interpreter("ruby", "Ruby 4.0")
        .probes("--version -v --help -h")
        .options(&[
            values(Role::Code, "-e"),
            switches("-a, -c, -l, -n, -p, -w, -W, -0"),
            attached(Role::Text, "-i, -F"),
            values(Role::Mention, "-I, -r"),
            values(Role::Folder, "-C"),
            switches("-S").dangerous(Danger::RunsAnything),
        ])
        .refine(|call| script_or_check(call, "-c")),
    interpreter("perl", UNCOMPARED).probes("--version -v --help -h").options(&[
        values(Role::Code, "-e, -E"),
        // These paste their text into the program.
        attached(Role::Text, "-M, -m, -F, -d").dangerous(Danger::RunsAnything),
        switches("-a, -c, -l, -n, -p, -s, -T, -w, -W, -0, -7"),
        attached(Role::Text, "-i"),
        values(Role::Mention, "-I"),
        switches("-S").dangerous(Danger::RunsAnything),
    ]),
    interpreter("php", "PHP 8.5")
        .probes("--version -v --help -h -m")
        .options(&[
            values(Role::Code, "-r --run, -B, -R, -E"),
            switches("-a --interactive").runs(CodeSource::Inline),
            switches("-l --syntax-check, -n, -f --file"),
            values(Role::Mention, "-d --define, -c, -z").dangerous(Danger::RunsAnything),
            values(Role::Text, "-S --server").dangerous(Danger::Publishes),
        ])
        .refine(php),
    // These go on to read standard input after any file that they are given.
    interpreter("irb pry psysh iex", UNCOMPARED).probes("").refine(|call| {
        call.run(CodeSource::Inline);
        script(call);
    }),
    suite("bundle bundler", "Bundler 4.0").configured_by(&obeying(&["Gemfile", "gems.rb", ".bundle"])).subcommands(&[
        group("exec e").syntax(Syntax::Posix).refine(command_or_shell_text),
        installer("install, update, add").options(&[
            switches("--quiet, --local, --all, --conservative"),
            values(Role::Text, "-j --jobs, --retry, -g --group, -v --version"),
            values(Role::Mention, "-s --source, --git, --github, --gemfile, --target-rbconfig")
                .dangerous(Danger::RunsAnything),
        ]),
        drastic("config", Danger::Escalates),
        drastic("plugin, console", Danger::RunsAnything),
    ]),
    suite("gem", "RubyGems 4.0").subcommands(&[
        work("list, build"),
        drastic("install i, update, uninstall, cleanup, sources", Danger::ChangesSystem),
        drastic("push, yank, owner, signin", Danger::Publishes),
    ]),
    suite("rake", "Rake 13.3")
        .options(&[
            switches("-T --tasks, -t --trace, -q --quiet"),
            values(Role::Code, "-e --execute, -E --execute-continue, -p --execute-print"),
            values(Role::Mention, "-f --rakefile, -r --require, -R --rakelibdir --rakelib, -I --libdir")
                .dangerous(Danger::RunsAnything),
            switches("-g --system").dangerous(Danger::RunsAnything),
            values(Role::Folder, "-C --directory"),
        ])
        .refine(rake),
    suite("rails", UNCOMPARED).probes("").syntax(Syntax::Posix).refine(framework),
    suite("artisan", UNCOMPARED).probes("").syntax(Syntax::Posix).refine(framework),
    tool("rspec", UNCOMPARED).probes("").options(&[values(Role::Text, "-e --example, -t --tag")]),
    tool("rubocop", UNCOMPARED).probes(""),
    tool("standardrb", UNCOMPARED).probes(""),
    tool("phpunit pest paratest", UNCOMPARED).probes("").options(&[
        values(Role::Text, "--filter, --group, --testsuite"),
        values(Role::Mention, "-d, --php, --passthru-php").dangerous(Danger::RunsAnything),
    ]),
    suite("composer", UNCOMPARED).configured_by(&obeying(&["composer.json"])).refine(task).subcommands(&[
        installer("install i, update u upgrade, require r"),
        group("run-script run").refine(task),
        drastic("exec, create-project", Danger::RunsAnything).refine(hides_command),
        drastic("global, config, self-update", Danger::ChangesSystem),
    ]),
    suite("mix", UNCOMPARED).probes("--version").syntax(Syntax::Posix).refine(framework).subcommands(&[
        drastic("hex.publish, hex.retire, hex.owner", Danger::Publishes),
        drastic("archive.install, escript.install", Danger::ChangesSystem),
    ]),
];

fn php(call: &mut Call<'_>) {
    let operands = call.operands();
    match operands.split_first() {
        Some((&file, rest)) if file.is_one_of("artisan bin/console") && !call.has(&["-l"]) => {
            call.touch(Access::Read, file);
            framework_command(call, rest);
        }
        _ => script_or_check(call, "-l"),
    }
}

/// `TEST=file` and `SPEC=file` only choose among the tests.
fn rake(call: &mut Call<'_>) {
    let chosen_file = |word: ArgValue<'_>| {
        let file = word.strip_prefix("TEST=").or(word.strip_prefix("SPEC="));
        file.is_some_and(|file| is_plain(file) && !file.start().starts_with('-'))
    };
    for choice in call.operands().into_iter().filter(|&word| chosen_file(word)) {
        call.mention(choice);
    }
    call.meaning.operands.retain(|word| !chosen_file(*word));
    targets(call);
}

fn framework(call: &mut Call<'_>) {
    framework_command(call, &call.operands());
}

fn framework_command<'a>(call: &mut Call<'a>, words: &[ArgValue<'a>]) {
    task_in(call, words);
    let Some((&name, rest)) = words.split_first() else { return };
    if name.is_one_of(CONSOLES) {
        call.apply(Role::Code, name);
    } else if name.start().starts_with('-') {
        call.hazard(name.word, Danger::Obscures);
    }
    // Rails runs several tasks in a row, as in `db:migrate db:drop`.
    for task in rest.iter().filter(|word| word.start().contains(':') && sounds_drastic(word.start())) {
        call.hazard(task.word, Danger::Deletes);
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("perl -0pi -e s/a/b/ a.txt", "run inline, run, mention a.txt; hazard s/a/b/; grant never"),
        ("ruby -Itest test/a.rb", "mention test, run, read test/a.rb; grant ruby -Itest test/a.rb :*"),
        ("ruby -ryaml -e 1", "mention yaml, run inline, run; hazard 1; grant never"),
        ("bundle exec rspec spec", "run, inner [rspec spec], configured; grant bundle exec rspec :*"),
        ("bundle exec 'a; b'", "run, inner [a; b], run inline, configured; hazard a; b; grant never"),
        ("rails db:migrate db:drop", "run, mention db:migrate, mention db:drop; hazard db:drop; grant exact"),
        ("rails runner 1", "run, mention runner, mention 1, run inline; hazard runner; grant never"),
        ("php artisan test", "run, read artisan, mention test; grant php artisan test :*"),
        ("php -r 1", "run inline, run; hazard 1; grant never"),
        ("mix test a.exs", "run, mention test, mention a.exs; grant mix test :*"),
        ("composer require a/b", "run, network, mention a/b, configured; hazard a/b; grant exact"),
        ("ruby -c a.rb", "run, read a.rb; grant ruby -c :*"),
        ("rake test TEST=a.rb", "run, mention TEST=a.rb, mention a.rb, mention test; grant rake test :*"),
        ("bundle install --jobs 4", "run, network, configured; grant bundle install :*"),
    ]);
}
