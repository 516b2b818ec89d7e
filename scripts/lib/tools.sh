# shellcheck shell=bash
# Finds the programs that Latchkey's scripts need. Source it. Each need function returns 0 once the program is
# there, or says on standard error what to install and returns 1.

# need COMMAND PACKAGE...
# Installs the first PACKAGE that this system has, unless COMMAND is already on the PATH.
need() {
  local program=$1
  shift
  _has "$program" || _install_one_of "$program" "$@"
}

# Accepts the file named by LATCHKEY_REDIS_SERVER, or redis-server or valkey-server on the PATH.
need_redis() {
  local chosen
  read -r chosen <<<"${LATCHKEY_REDIS_SERVER:-}"
  if [[ -n $chosen ]]; then
    [[ -f $chosen && -x $chosen ]] && return 0
    echo "LATCHKEY_REDIS_SERVER is '$chosen', which is not an executable file." \
      "Set it to the path of redis-server or valkey-server, or unset it." >&2
    return 1
  fi
  _has redis-server valkey-server && return 0
  case $(_package_manager) in
    apt-get) _install_one_of "redis-server valkey-server" redis-server valkey-server ;;
    dnf) _install_one_of "redis-server valkey-server" valkey redis ;;
    *) _install_one_of "redis-server valkey-server" redis valkey ;;
  esac
}

# Checks for Maven and for a JDK 17 or later, the one in JAVA_HOME if that is set. Installs nothing.
need_java() {
  local javac=${JAVA_HOME:+$JAVA_HOME/bin/}javac problem packages
  if ! [[ $("$javac" -version 2>&1) =~ javac\ ([0-9]+)([0-9.]*) ]]; then
    problem="there is no working $javac"
  elif ((BASH_REMATCH[1] < 17)); then
    problem="$javac is version ${BASH_REMATCH[1]}${BASH_REMATCH[2]}"
  elif ! _has mvn; then
    problem="mvn is not on the PATH"
  else
    return 0
  fi
  case $(_package_manager) in
    apt-get) packages="default-jdk-headless maven" ;;
    dnf) packages="java-latest-openjdk-devel maven" ;;
    apk) packages="openjdk21-jdk maven" ;;
    *) packages="openjdk maven" ;;
  esac
  echo "Latchkey needs JDK 17 or later and Maven, but $problem. $(_advice "$packages")" >&2
  [[ -z ${JAVA_HOME:-} ]] || echo "JAVA_HOME is '$JAVA_HOME'. Point it at that JDK, or unset it." >&2
  return 1
}

# _has COMMAND...: whether any of them is on the PATH.
_has() {
  local program
  for program in "$@"; do
    command -v "$program" >/dev/null && return 0
  done
  return 1
}

_package_manager() {
  local manager
  for manager in apt-get dnf apk brew; do
    if _has "$manager"; then
      echo "$manager"
      return
    fi
  done
}

_advice() {
  case $(_package_manager) in
    "") echo "Install $1 with your package manager." ;;
    apk) echo "Run: sudo apk add $1" ;;
    brew) echo "Run: brew install $1" ;;
    *) echo "Run: sudo $(_package_manager) install $1" ;;
  esac
}

_may_install() {
  case $(_package_manager) in
    "") return 1 ;;
    brew) return 0 ;;
    *) [[ $(id -u) == 0 ]] || sudo -n true 2>/dev/null ;;
  esac
}

_as_root() {
  if [[ $(id -u) == 0 ]]; then "$@"; else sudo -n "$@"; fi
}

_install() {
  case $(_package_manager) in
    apt-get)
      # One unreachable source fails the update, and the others may still have the package.
      _as_root apt-get update -qq || true
      _as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$1"
      ;;
    dnf) _as_root dnf install -y -q "$1" ;;
    apk) _as_root apk add -q "$1" ;;
    brew) brew install -q "$1" ;;
  esac
}

# _install_one_of "COMMAND..." PACKAGE...: tries each package until one of the commands is there.
_install_one_of() {
  local programs package output=
  read -ra programs <<<"$1"
  shift
  (($# > 0)) || set -- "${programs[0]}"
  if _may_install; then
    for package in "$@"; do
      echo "${programs[0]} is missing: installing the package $package with $(_package_manager)." >&2
      output+=$(_install "$package" 2>&1 </dev/null)$'\n' || true
      _has "${programs[@]}" && return 0
    done
    printf '%s' "$output" >&2
  fi
  echo "${programs[0]} is not on the PATH. $(_advice "$1")" >&2
  return 1
}
