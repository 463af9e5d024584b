read n; read m
