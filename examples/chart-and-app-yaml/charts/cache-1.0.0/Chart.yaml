apiVersion: v2
name: cache
description: A cache with a generated password.
version: 1.0.0
appVersion: "8.0"
