#!/bin/sh
# Runs the SIP dispatcher in the foreground.
set -eu

: "${ADDRESS:?is the address of this machine that calls arrive on}"
: "${CARRIERS:?are the networks that may call, such as 192.0.2.0/24,198.51.100.7/32}"
: "${CLIENTS:?are the clients as HOST:PORT, with commas between}"
: "${PUBLIC_ADDRESS:=$ADDRESS}" "${PORT:=5060}" "${INNER_PORT:=5070}" "${RUNTIME_DIRECTORY:=/tmp}"

# Clients are spoken to from a port of its own, which need not be known by the public address.
inner="udp:$ADDRESS:$INNER_PORT"
outer="$ADDRESS:$PORT/$PUBLIC_ADDRESS:$PORT"
list="$RUNTIME_DIRECTORY/dispatcher.list"
echo "$CLIENTS" | tr , '\n' | sed -n 's/^ *\([^ ]\)/1 sip:\1/p' > "$list"

exec kamailio -DD -E -f "$(dirname "$0")/kamailio.cfg" -Y "$RUNTIME_DIRECTORY" \
    -l "$inner" -l "udp:$outer" -l "tcp:$outer" \
    -A "INNER=\"$inner\"" -A "LIST=\"$list\"" -A "CONTROL=\"unix:$RUNTIME_DIRECTORY/kamailio_ctl\""
