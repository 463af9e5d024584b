n=$(cat "${1:-/dev/null}"); echo "${n:-21}"; read reply; [ "$reply" = $((2 * ${n:-21})) ] || { echo "$reply is not twice that" >&2; exit 1; }
