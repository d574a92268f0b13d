# Usage: sh launch.sh PROGRAM [ARGUMENT...]
#
# Starts a program of the Tenon release that tenon.lock pins. The first start on a machine fetches the
# release into the user's cache and checks it. `tenon install --from` writes this file.
#
# Pulumi reads a provider's port from standard output, so this script writes to standard error only.

fail() {
  printf 'tenon launcher: %s\n' "$@" >&2
  exit 1
}

# Sets version, from and checksum. No message quotes a line, which may hold a password.
read_lock() {
  [ -r "$lock" ] || fail "cannot read $lock: restore it from git, or run \`tenon install --from URL\`"
  version='' from='' checksum='' number=0 seen=' '
  while read -r key value; do
    number=$((number + 1))
    case $key in '' | '#'*) continue ;; esac
    case $key in
      version) version=$value ;;
      from) from=$value ;;
      "$platform") checksum=$(printf %s "$value" | tr A-F a-f) ;;
      *[!a-z0-9-]*) key='' ;;
      *-*) ;;
      *) key='' ;;
    esac
    [ -n "$key" ] && [ -n "$value" ] ||
      fail "$lock, line $number: expected \`version VERSION\`, \`from URL\` or \`OS-ARCH CHECKSUM\`"
    case $seen in *" $key "*) fail "$lock, line $number: $key is given twice" ;; esac
    seen="$seen$key "
  done <<END
$(LC_ALL=C sed "1s/^$(printf '\357\273\277')//" <"$lock" | LC_ALL=C tr -d '\r')
END
  case $version in '' | *[!0-9A-Za-z.+-]*) fail "$lock needs a line such as \`version 1.2.3\`, with nothing after the version" ;; esac
  [ -n "$from" ] || fail "$lock needs a line \`from URL\`"
  [ -n "$checksum" ] ||
    fail "$lock has no checksum for $platform: publish an archive for it, and run \`tenon install --from URL\` again"
  case $checksum in *[!0-9a-f]*) checksum='' ;; esac
  [ ${#checksum} -eq 64 ] || fail "$lock: the checksum for $platform is not 64 hexadecimal digits"
}

is_fetched() { [ -x "$release/$program" ] && [ -s "$release/$program" ]; }

# Waits while another launcher fetches the same release, unless it has died or makes no progress. This only
# saves downloads: two that fetch at once do each other no harm.
take_turn() {
  idle=0 before=''
  until (set -C && echo "$$ ${work##*/}" >"$release/.turn") 2>/dev/null; do
    is_fetched && return
    pid='' theirs=''
    { read -r pid theirs <"$release/.turn"; } 2>/dev/null
    now=$(ls -lR "$release/$theirs" 2>/dev/null)
    if [ "$now" = "$before" ]; then idle=$((idle + 1)); else idle=0 before=$now; fi
    if [ "$idle" -ge 20 ] || { [ -n "$pid" ] && ! kill -0 "$pid" 2>/dev/null; }; then
      echo "$$ ${work##*/}" >"$release/.turn"
      return
    fi
    sleep 1
  done
}

clean_up() {
  [ "$(cat "$release/.turn" 2>/dev/null)" != "$$ ${work##*/}" ] || rm -f "$release/.turn"
  rm -rf "$work"
}

# Copies the archive from the URL or the path in source to the file $1.
download() {
  case $source in
    http://* | https://*)
      url=$(printf '%s\n' "$source" | sed 's/ /%20/g; s/"/%22/g; s/\\/%5C/g')
      if command -v curl >/dev/null; then
        # On standard input, a password in the URL stays out of the list of processes.
        printf 'url = "%s"\n' "$url" | curl --config - --fail --silent --show-error --location --globoff \
          --netrc-optional --connect-timeout 20 --speed-time 60 --retry 2 --output "$1"
      elif command -v wget >/dev/null; then
        wget -q -T 60 -O "$1" "$url"
      else
        fail "curl or wget is needed to fetch Tenon"
      fi
      ;;
    *://* | *@*) cat "$source" 2>/dev/null >"$1" ;;
    *) cat "$source" >"$1" ;;
  esac
}

fetch() {
  mkdir -p "$release" && work=$(mktemp -d "$release/.partial.XXXXXX") ||
    fail "cannot write to $release: set TENON_CACHE_DIR to a folder that you can write to"
  trap clean_up EXIT
  trap 'exit 1' HUP INT TERM
  take_turn
  is_fetched && return
  # A launcher that was killed could not clean up.
  find "$release" -name '.partial.*' -prune -mmin +60 -exec rm -rf {} + 2>/dev/null

  source=${TENON_FROM:-$from}
  case $source in *://* | /*) ;; *) source=$here/../$source ;; esac
  source=${source%/}/tenon-v$version-$platform.tar.gz
  shown=$(printf '%s\n' "$source" | sed 's|://.*@|://|; s|[^/]*:[^/]*@||; s|?.*||')
  printf 'Fetching Tenon %s from %s\n' "$version" "$shown"
  download "$work/archive" ||
    fail "could not fetch $shown" \
      "Check the network, and the login in ~/.netrc if the server needs one. TENON_FROM can name a mirror or a folder."

  actual=$({ sha256sum || shasum -a 256; } <"$work/archive" 2>/dev/null) ||
    fail "sha256sum or shasum is needed to check the archive"
  [ "${actual%% *}" = "$checksum" ] ||
    fail "wrong checksum for $shown, so nothing in it was run" \
      "  $lock expects $checksum" "  the archive has ${actual%% *}" \
      "The archive or the lock has changed since \`tenon install --from\` ran. Find out why before you pin it again."

  mkdir "$work/files" && (cd "$work/files" && tar -xmzf ../archive) || fail "could not unpack $shown into $release"
  [ -f "$work/files/$program" ] || fail "$shown does not hold $program"
  # Each move is atomic, so a program is either whole or absent.
  mv -f "$work/files"/* "$release/"
  is_fetched || fail "cannot run $release/$program: set TENON_CACHE_DIR to a folder where programs may run"
}

# Prints the program's path. It runs in a subshell, so that its variables do not reach the program.
locate() {
  program=$1
  # `tenon run` brings providers of its own.
  if [ -n "${TENON_RUN_PROVIDERS-}" ] && [ "$program" != tenon ] && [ -x "$TENON_RUN_PROVIDERS/$program" ]; then
    printf %s "$TENON_RUN_PROVIDERS/$program"
    return
  fi
  here=$(dirname -- "$0")
  lock=$here/tenon.lock
  platform=$(uname -sm | tr 'A-Z ' 'a-z-' | sed 's/x86_64$/amd64/; s/aarch64$/arm64/')
  read_lock

  case $platform in
    darwin-*) cache=${HOME:+$HOME/Library/Caches} ;;
    *) cache=${XDG_CACHE_HOME:-${HOME:+$HOME/.cache}} ;;
  esac
  cache=${TENON_CACHE_DIR:-${cache:+$cache/tenon}}
  case $cache in
    '') fail "HOME is not set: set TENON_CACHE_DIR to a folder for Tenon's cache" ;;
    /*) ;;
    *) cache=$PWD/$cache ;;
  esac
  release=$cache/releases/$version-$checksum
  is_fetched || fetch >&2
  printf %s "$release/$program"
}

tenon_program=$(locate "$1" </dev/null) || exit 2
shift
exec "$tenon_program" "$@"
