# shellcheck shell=bash disable=SC2034
# What the scripts share. Sourced, not run.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
build_dir=$(realpath -m "${BUILD_DIR:-$root/build}")
cache_dir=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/inkmend

say() { echo "${0##*/}: $*" >&2; }

die() {
  say "$@"
  exit 1
}

# A script's help is the comment that opens it.
show_help_if_asked() {
  [[ ${1:-} == -h || ${1:-} == --help ]] || return 0
  sed -n '2,${/^#/!q;s/^# \?//p}' "$0"
  exit 0
}

# Installs those of the named Debian or Ubuntu packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "this is not Debian or Ubuntu, so make sure yourself that it has the equivalents of: $*"
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) == *[ih]i* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "packages are missing. As root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  # One broken source fails the update, though the packages may well be in the others.
  "${apt[@]}" update >&2 || say "apt-get update failed; trying the package lists that are here"
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 || die "could not install: ${missing[*]}"
}

# How many compilers to run at once: JOBS if set, else one a core while each has 1.5 GiB.
job_count() {
  local bytes limit cores jobs
  bytes=$(($(awk '/^MemAvailable/ { print $2 }' /proc/meminfo) * 1024))
  limit=$(cat /sys/fs/cgroup/memory.max 2>/dev/null || true)
  if [[ $limit =~ ^[0-9]+$ ]] && ((limit < bytes)); then bytes=$limit; fi
  cores=$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc)
  jobs=$((bytes / (1536 << 20)))
  echo "${JOBS:-$((jobs < 1 ? 1 : jobs < cores ? jobs : cores))}"
}

# Installs what the build needs and runs CMake with the given arguments.
configure() {
  local packages
  mapfile -t packages < <(awk '$1 ~ /^[^#]/ { print $1 }' "$root/scripts/packages.txt")
  install_packages "${packages[@]}"
  if [[ ! -f $build_dir/CMakeCache.txt ]]; then
    cmake -S "$root" -B "$build_dir" -G Ninja "$@" >&2
  elif (($#)) || [[ ! -f $build_dir/build.ninja ]]; then
    cmake -S "$root" -B "$build_dir" "$@" >&2
  fi
}

# How many tests had the outcome $1 in the tally file $2, which tests/support/main.cpp writes.
count_outcomes() { grep -c "^$1 " "$2" || true; }
