# Runs each script that arrives on standard input in a subshell, and follows its output with a mark and its status.

# Defines `grep` and `find` as Claude Code does. It starts its own copies, so PATH has no say in which run.
ugrep=$(type -P ugrep) && bfs=$(type -P bfs) || { echo 'ugrep and bfs must be installed'; exit 1; }
bfs_options=(-S dfs -regextype findutils-default)
# An older bfs does not know that name.
"$bfs" "${bfs_options[@]}" -quit 2> /dev/null || bfs_options=(-S dfs)
use_embedded_tools() {
    grep() {
        local word
        for word; do
            case $word in
                -[zZ]* | -[!-]*[zZ]* | --null* | --filter* | --pager* | --config*) command grep "$@"; return ;;
            esac
        done
        "$ugrep" -G --ignore-files --hidden -I --exclude-dir={.git,.svn,.hg,.bzr,.jj,.sl} "$@"
    }
    find() { "$bfs" "${bfs_options[@]}" "$@"; }
}

# No file grows past a mebibyte.
ulimit -f 1024 -c 0
while read -r length && read -r -N "$length" script; do
    (eval "$script") < /dev/null 2>&1
    printf '\0ended\0%03d' $?
done
