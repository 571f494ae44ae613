# Runs the CI script, and builds and checks the release's artefacts. It publishes nothing.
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
  run:
    name: ${{ matrix.script }}
    strategy:
      fail-fast: false
      matrix:
        script: [.ci/run, scripts/release]
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 90
    steps:
      - name: Install git and nvcc
        env:
          DEBIAN_FRONTEND: noninteractive
          NVIDIA: https://developer.download.nvidia.com/compute/cuda/repos/debian12/x86_64
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends ca-certificates curl git
          curl --fail --silent --show-error --location --output /tmp/keyring.deb \
            "$NVIDIA/cuda-keyring_1.1-1_all.deb"
          dpkg --install /tmp/keyring.deb
          apt-get update
          apt-get install --yes --no-install-recommends cuda-nvcc-13-0 cuda-cudart-dev-13-0
          git config --system --add safe.directory '*'
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: ${{ matrix.script }}
