read n < "$1"; echo $n; read reply
[ "$reply" = $((2 * n)) ] || { echo "got $reply" > "$3"judgemessage.txt; exit 43; }
[ $n = 2 ] && echo 3 > "$3"nextpass.in
exit 42
