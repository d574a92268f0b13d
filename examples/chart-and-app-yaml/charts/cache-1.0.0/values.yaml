maxMemory: 32mb
