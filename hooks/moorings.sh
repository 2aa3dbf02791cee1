#!/bin/sh
# Runs Moorings wherever it is installed: a host's PATH seldom holds the virtual environment.
# `moorings install` writes the file read here, which sets moorings_python and perhaps MOORINGS_HOME.

moorings_python=
[ -r ~/.local/share/moorings/location.sh ] && . ~/.local/share/moorings/location.sh

moorings() {
    # -P and -E: neither the project's folder nor its PYTHONPATH may supply a module.
    [ -x "$moorings_python" ] && exec "$moorings_python" -PEc 'from moorings.__main__ import main; raise SystemExit(main())' "$@"
    PATH=$PATH:~/.local/bin:${0%/*}/../.venv/bin
    exec moorings "$@"
}

# A hook must never fail its host, so a Moorings that cannot start leaves only a line for `doctor`.
hook() {
    (moorings hook "$@") 2>/dev/null && exit 0
    status=$?
    store=${MOORINGS_HOME:-~/.moorings}
    [ -d "$store" ] && (
        umask 077
        mkdir -p "$store/.state/hook-failures"
        echo "the moorings executable is missing or did not start (exit status $status)" >"$store/.state/hook-failures/$1"
    ) 2>/dev/null
    exit 0
}

# The event wrappers source this file; run by its own name, it is the program.
case $0 in *moorings.sh) moorings "$@" ;; esac
