//! The subcommands with which tools destroy data and infrastructure.

use super::Resource::{Bucket, Cluster, Database, Infrastructure, Repository, Table, Volumes};
use super::{Command, ProgramConsequence, Resource, destroys};
use crate::ArgValue;

/// What is lost, and the words that say so.
///
/// The words are subcommands in order, then perhaps an option that has to be given, or after `!` one that must not be.
/// `|` parts alternatives, a final `*` stands for any ending, and `..` for any number of operands.
type Verb = (Resource, &'static str);

pub(super) fn destruction(command: Command<'_>) -> Option<ProgramConsequence<'_>> {
    let verbs = verbs_of(command.tool);
    let found = verbs.iter().find_map(|&(resource, pattern)| Some(destroys(resource, last_matched(command, pattern)?)));
    found.or_else(|| Some(destroys(Repository, repository_deleted_by_api(command)?)))
}

/// The index of the last word that matters in `gh api -X DELETE repos/OWNER/NAME`.
fn repository_deleted_by_api(command: Command<'_>) -> Option<usize> {
    (command.tool == "gh").then(|| last_matched(command, "api"))??;
    let is_delete = |word: &ArgValue<'_>| {
        word.start().trim_start_matches("-X").trim_start_matches("--method=").eq_ignore_ascii_case("delete")
    };
    let is_repository = |word: &ArgValue<'_>| {
        let name = word.text().and_then(|path| path.trim_matches('/').strip_prefix("repos/"));
        name.is_some_and(|name| name.split('/').count() == 2)
    };
    Some(command.arguments().find(is_delete)?.word.max(command.operands().find(is_repository)?.word))
}

fn verbs_of(tool: &str) -> &'static [Verb] {
    [containers, clouds, hosts, databases, frameworks].iter().find_map(|family| family(tool)).unwrap_or_default()
}

fn containers(tool: &str) -> Option<&'static [Verb]> {
    Some(match tool {
        "docker" | "podman" | "nerdctl" => &[
            (Volumes, "volume rm|remove|prune"),
            (Volumes, "system prune --volumes"),
            (Volumes, "system reset"),
            (Volumes, "compose down -v|--volumes"),
            (Cluster, "stack rm|remove|down"),
        ],
        "docker-compose" | "podman-compose" => &[(Volumes, "down -v|--volumes")],
        "kubectl" | "oc" | "k" => &[
            (Cluster, "delete ns|ns/*|namespace*|project|crd|crds|crd/*|customresourcedefinition*|node|nodes|all"),
            (Volumes, "delete pv|pv/*|pvc|pvc/*|pvc,*|persistentvolume*"),
            (Cluster, "delete --all|-A|--all-namespaces"),
        ],
        "helm" => &[(Cluster, "uninstall|delete|del|un")],
        "helmfile" => &[(Cluster, "destroy|delete")],
        "eksctl" | "kops" => &[(Cluster, "delete cluster|nodegroup")],
        "kubeadm" => &[(Cluster, "reset")],
        _ => return None,
    })
}

fn clouds(tool: &str) -> Option<&'static [Verb]> {
    Some(match tool {
        "terraform" | "tofu" | "terragrunt" => &[
            (Infrastructure, "destroy"),
            (Infrastructure, "run-all|run destroy"),
            (Infrastructure, "apply -destroy|--destroy"),
            (Infrastructure, "workspace delete -force"),
        ],
        "pulumi" => &[(Infrastructure, "destroy|down|dn"), (Infrastructure, "stack rm")],
        "cdk" | "aws-cdk" | "cdktf" => &[(Infrastructure, "destroy")],
        "serverless" | "sls" | "sst" => &[(Infrastructure, "remove")],
        "sam" | "amplify" => &[(Infrastructure, "delete")],
        "aws" => &[
            (Bucket, "s3 rb"),
            (Bucket, "s3 rm --recursive"),
            (Bucket, "s3 sync --delete"),
            (Bucket, "s3api delete-bucket|delete-objects"),
            (Database, "* delete-db-instance|delete-db-cluster|delete-db-snapshot|delete-database|delete-table"),
            (Cluster, "* delete-cluster|delete-cache-cluster|delete-replication-group|delete-nodegroup"),
            (Volumes, "* delete-volume|delete-file-system|delete-snapshot|delete-backup-vault"),
            (Repository, "* delete-repository"),
            (
                Infrastructure,
                "* terminate-*|delete-stack*|delete-vpc|delete-hosted-zone|delete-function|delete-service|\
                 delete-user-pool|delete-domain|delete-queue|delete-stream|delete-secret|schedule-key-deletion",
            ),
        ],
        "gcloud" => &[
            (Bucket, "storage rm -r|-R|--recursive"),
            (Bucket, "storage rsync --delete-unmatched-destination-objects"),
            (Bucket, ".. buckets delete"),
            (Database, ".. databases delete"),
            (Cluster, ".. clusters|node-pools delete"),
            (Infrastructure, ".. projects|instances|disks|services|functions|repositories|deployments|secrets delete"),
        ],
        "gsutil" => &[(Bucket, "rb"), (Bucket, "rm -r|-R|-rf|-ra"), (Bucket, "rsync -d|-dr|-rd !-n")],
        "bq" => &[(Table, "rm")],
        "rclone" => &[(Bucket, "purge|sync|delete !-n")],
        "s3cmd" | "mc" => {
            &[(Bucket, "rb"), (Bucket, "rm|del -r|--recursive"), (Bucket, "sync|mirror --delete-removed|--remove")]
        }
        "az" => &[
            (Bucket, "storage account|container|share delete"),
            (Bucket, "storage .. delete-batch"),
            (Database, "sql|postgres|mysql|cosmosdb|redis .. delete"),
            (Infrastructure, "group|vm|vmss|aks|disk|webapp|functionapp|containerapp|keyvault|acr delete"),
        ],
        "doctl" | "hcloud" => &[(
            Infrastructure,
            ".. droplet|server|cluster|database|databases|db|volume|apps|app|projects delete|rm|del",
        )],
        _ => return None,
    })
}

fn hosts(tool: &str) -> Option<&'static [Verb]> {
    Some(match tool {
        "gh" | "glab" => &[(Repository, "repo delete")],
        "fly" | "flyctl" => &[
            (Infrastructure, "destroy"),
            (Volumes, "volumes|volume|vol destroy|delete|rm"),
            (Infrastructure, "apps|app|machine|machines|postgres|pg|mpg|redis|storage destroy|delete|remove|rm"),
        ],
        "heroku" => &[(Database, "pg:reset"), (Infrastructure, "destroy|apps:destroy|apps:delete|addons:destroy")],
        "vercel" => &[(Infrastructure, "remove|rm"), (Infrastructure, "project|projects|domains remove|rm")],
        "netlify" => &[(Infrastructure, "sites:delete")],
        "railway" => &[(Infrastructure, "delete|down"), (Infrastructure, "volume|environment delete")],
        "firebase" => &[(Database, "database:remove"), (Database, "firestore:delete|firestore:databases:delete")],
        "supabase" => &[(Database, "db reset"), (Volumes, "stop --no-backup"), (Infrastructure, "projects delete")],
        "wrangler" => &[
            (Infrastructure, "delete"),
            (Database, "d1|kv:namespace delete"),
            (Infrastructure, "r2|kv|pages bucket|namespace|project delete"),
        ],
        "turso" | "pscale" | "neonctl" | "neon" => &[(Database, "db|database|databases|projects destroy|delete")],
        _ => return None,
    })
}

fn databases(tool: &str) -> Option<&'static [Verb]> {
    Some(match tool {
        "dropdb" | "pg_dropcluster" => &[(Database, "")],
        "mysqladmin" | "mariadb-admin" => &[(Database, "drop")],
        "pg_restore" => &[(Table, "-c|--clean")],
        "mongorestore" => &[(Table, "--drop")],
        "redis-cli" | "valkey-cli" | "keydb-cli" => &[(Database, "flushall|flushdb")],
        "kafka-topics" | "kafka-topics.sh" => &[(Table, "--delete")],
        _ => return None,
    })
}

fn frameworks(tool: &str) -> Option<&'static [Verb]> {
    Some(match tool {
        "prisma" => &[(Database, "migrate reset"), (Database, "db push --force-reset|--accept-data-loss")],
        "drizzle-kit" => &[(Table, "push|push:* --force")],
        "manage.py" | "django-admin" | "django" => {
            &[(Database, "flush|reset_db|reset_schema"), (Table, "migrate * zero")]
        }
        "artisan" | "sail" => &[(Database, ".. migrate:fresh|migrate:reset|migrate:refresh|db:wipe")],
        "console" => &[(Database, "doctrine:database:drop|doctrine:schema:drop")],
        "ace" => &[(Database, "migration:fresh|migration:reset|migration:refresh|db:wipe|db:truncate")],
        "sequelize" | "sequelize-cli" => &[(Database, "db:drop|db:migrate:undo:all")],
        "knex" => &[(Database, "migrate:rollback --all")],
        "typeorm" | "typeorm-ts-node-commonjs" | "typeorm-ts-node-esm" | "mikro-orm" => {
            &[(Database, "schema:drop|schema:fresh|migration:fresh")]
        }
        "alembic" => &[(Database, "downgrade base !--sql")],
        "flask" => &[(Database, "db downgrade base !--sql")],
        "flyway" => &[(Database, "clean")],
        "mvn" | "mvnw" | "gradle" | "gradlew" => &[(Database, ".. flyway:clean|flywayClean|liquibase:dropAll")],
        "liquibase" => &[(Database, "drop-all|dropAll")],
        "dotnet" => &[(Database, "ef database drop"), (Database, "ef database update 0")],
        "dotnet-ef" => &[(Database, "database drop"), (Database, "database update 0")],
        "diesel" | "sqlx" => &[(Database, "database|db reset|drop")],
        "cargo" => &[(Database, "sqlx database|db reset|drop")],
        "dbmate" | "migrate" => &[(Database, "drop")],
        "goose" => &[(Database, ".. reset")],
        "atlas" => &[(Database, "schema clean")],
        "wp" => &[(Database, "db reset|drop|clean")],
        _ => return None,
    })
}

/// The index of the last word that `pattern` is about, if the command matches it.
fn last_matched(command: Command<'_>, pattern: &str) -> Option<usize> {
    let parts = pattern.split_ascii_whitespace();
    let verbs: Vec<_> = parts.clone().filter(|part| !part.starts_with(['-', '!'])).collect();
    let operands: Vec<_> = command.operands().take(MAX_OPERANDS).collect();
    let mut last = last_verb(command, &verbs, &operands)?;
    for part in parts {
        match part.strip_prefix('!') {
            Some(forbidden) if command.option(forbidden).is_some() => return None,
            None if part.starts_with('-') => last = last.max(command.option(part)?.word),
            _ => {}
        }
    }
    Some(last)
}

/// Subcommands come early, so later operands are not looked at.
const MAX_OPERANDS: usize = 16;

fn last_verb(command: Command<'_>, verbs: &[&str], operands: &[ArgValue<'_>]) -> Option<usize> {
    let (skips_any, verb, later) = match verbs {
        [] => return Some(0),
        ["..", verb, later @ ..] => (true, verb, later),
        [verb, later @ ..] => (false, verb, later),
    };
    for (index, &operand) in operands.iter().enumerate() {
        let text = operand.start();
        let is_named = |name: &str| {
            name.strip_suffix('*').map_or_else(|| name.eq_ignore_ascii_case(text), |start| text.starts_with(start))
        };
        if verb.split('|').any(is_named)
            && let Some(last) = last_verb(command, later, &operands[index + 1..])
        {
            return Some(last.max(operand.word));
        }
        if !skips_any && !command.may_be_value(operand) {
            break;
        }
    }
    None
}
