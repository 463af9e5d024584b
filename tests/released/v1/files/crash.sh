read n; exit 3
