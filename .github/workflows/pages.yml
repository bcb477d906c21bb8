name: Publish to GitHub Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      # Packed models and drawn figures. The build checks them, and makes again whatever is out of date.
      - uses: actions/cache@v5
        with:
          path: ~/.cache/glassloom
          key: glassloom-${{ hashFiles('glassloom/models/**', 'package-lock.json') }}-${{ github.sha }}
          restore-keys: glassloom-${{ hashFiles('glassloom/models/**', 'package-lock.json') }}-
      - run: python3 build.py build
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
