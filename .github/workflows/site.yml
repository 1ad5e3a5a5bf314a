name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.15"]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - name: Lint, test and build
        if: runner.os == 'Linux'
        run: bash .ci/run
      - name: Test
        if: runner.os != 'Linux'
        run: |
          python -m pip install -e ".[test]"
          python -m playwright install chromium
          live-lab runtime
          python -m pytest -n 2

  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
          cache: pip
      - run: python -m pip install .

      # Any earlier cache will do: each result is checked against the code before it is used.
      - uses: actions/cache/restore@v5
        with:
          path: .cache/live-lab
          key: live-lab-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: live-lab-

      - id: pages
        if: github.ref == 'refs/heads/main'
        uses: actions/configure-pages@v6
      - run: live-lab runtime
      - run: mkdocs build --strict
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url || 'http://localhost:8000' }}/
          REPO_URL: ${{ github.server_url }}/${{ github.repository }}
          NO_MKDOCS_2_WARNING: "1"
      - run: live-lab clean

      # Also after a failed build, whose finished trials need not run again.
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v5
        with:
          path: .cache/live-lab
          key: live-lab-${{ github.run_id }}-${{ github.run_attempt }}

      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  publish:
    if: github.ref == 'refs/heads/main'
    needs: [test, build]
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
