greeting: hello
extra: true
