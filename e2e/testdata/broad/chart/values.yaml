file: default
big: 1
