# In a new mount namespace, leaves only the folder $0 writable, then runs the other arguments.
set -euo pipefail

cd "$0"
for shared in /tmp /var/tmp /run /dev/shm; do
    if [[ -d $shared ]]; then mount --no-mtab --types tmpfs empty "$shared"; fi
done
mkdir -p "$0"
mount --no-mtab --no-canonicalize --bind . "$0"

mapfile -t mounts < /proc/self/mounts
for line in "${mounts[@]}"; do
    read -r _ point _ <<< "$line"
    printf -v point %b "$point"
    # One that is hidden by another, or out of this user's reach, cannot be written through.
    if [[ $point != "$0" ]] && mountpoint --quiet "$point"; then mount --no-mtab -o remount,bind,ro "$point"; fi
done

cd "$0"
exec "$@"
