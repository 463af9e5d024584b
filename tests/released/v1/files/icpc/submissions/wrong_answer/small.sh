read n; echo thinking >&2; echo $((n < 5 ? 2 * n : 0))
