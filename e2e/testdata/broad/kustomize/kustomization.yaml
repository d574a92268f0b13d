configMapGenerator:
  - {name: built, literals: [key=value]}
