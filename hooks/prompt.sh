#!/bin/sh
case $0 in */*) . "${0%/*}/moorings.sh" ;; *) . ./moorings.sh ;; esac
hook prompt "$@"
