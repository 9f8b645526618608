# Sourced by .ci/run. Starts a PostgreSQL server on loopback, and stops it when .ci/run ends.
# The ledger's tests find it in MOORED_TEST_POSTGRES. Set that yourself to use a server of your own.

postgres_programs() {
  local folder
  for folder in /usr/lib/postgresql/*/bin "$postgres_prefix/bin" "$(dirname "$(command -v initdb || echo /none/x)")"; do
    [ ! -x "$folder/initdb" ] || { echo "$folder"; return; }
  done
  return 1
}

as_postgres_owner() {
  # The server refuses to run as root.
  if [ "$(id -u)" = 0 ]; then (cd / && runuser -u nobody -- "$@"); else "$@"; fi
}

stop_postgres() {
  as_postgres_owner "$postgres_bin/pg_ctl" stop --silent --mode immediate --pgdata "$postgres_data/data" || true
  rm -rf "$postgres_data"
}

if [ -z "${MOORED_TEST_POSTGRES:-}" ]; then
  postgres_prefix="${XDG_CACHE_HOME:-$HOME/.cache}/moored-ci/postgresql"
  if ! postgres_programs >/dev/null; then
    if command -v apt-get >/dev/null && [ "$(id -u)" = 0 ]; then
      apt-get update -qq
      DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends postgresql >/dev/null
    elif command -v micromamba >/dev/null; then
      micromamba create -y -q -p "$postgres_prefix" -c conda-forge postgresql
    fi
  fi
  if ! postgres_bin="$(postgres_programs)"; then
    echo "PostgreSQL could not be installed. Install it, or set MOORED_TEST_POSTGRES to a server's address." >&2
    exit 1
  fi

  postgres_data="$(mktemp -d /tmp/moored-postgres.XXXXXX)"
  postgres_port="$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')"
  python3 -c 'import secrets; print(secrets.token_hex(16))' >"$postgres_data/password"
  [ "$(id -u)" != 0 ] || chown -R nobody "$postgres_data"
  trap stop_postgres EXIT
  as_postgres_owner "$postgres_bin/initdb" --pgdata "$postgres_data/data" --username moored --encoding UTF8 \
    --no-locale --auth scram-sha-256 --pwfile "$postgres_data/password" --no-sync >/dev/null
  as_postgres_owner "$postgres_bin/pg_ctl" start --silent --pgdata "$postgres_data/data" --log "$postgres_data/log" \
    --options "-h 127.0.0.1 -p $postgres_port -k $postgres_data -c fsync=off"
  MOORED_TEST_POSTGRES="postgresql://moored:$(cat "$postgres_data/password")@127.0.0.1:$postgres_port/postgres"
  export MOORED_TEST_POSTGRES
fi
