name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    # .ci/run installs Debian's browsers. Ubuntu has them only as snaps.
    container:
      image: node:20-bookworm
      # Browsers need the shared memory, and leave processes for an init to reap.
      options: --init --shm-size=1g
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # Firefox does not run as root in a home that is another user's.
      - run: HOME=/root .ci/run
