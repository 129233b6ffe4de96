"""Where rows come from: generators, bundled tables, drawn points and files."""
