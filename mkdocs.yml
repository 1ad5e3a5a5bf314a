site_name: Live Lab
site_description: How small can a model for one class be? A study whose every number comes from its code.
site_url: !ENV SITE_URL
repo_url: !ENV REPO_URL

theme:
  name: material
  font: false
  icon:
    logo: material/bird
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: indigo
      toggle: {icon: material/weather-night, name: Switch to dark mode}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: indigo
      toggle: {icon: material/weather-sunny, name: Switch to light mode}
  features:
    - content.code.copy
    - navigation.footer
    - navigation.instant
    - navigation.sections
    - search.highlight

plugins:
  - search
  - live-lab:
      maths: true
      outdated_records: mark
      # The lab pins the model's revision, and checks the images against their digests.
      ignore_hosts: [huggingface.co, "*.huggingface.co", "*.hf.co", www.cs.toronto.edu]
      colors:
        binary: blue
        binary labels: sky
        generalist: orange
        siblings: green
        supers: purple
        linear: red
        small: orange
        teacher: gold
        Bayes: grey
        birds: blue
        other classes: grey
        transfer set: orange
        labelled inputs: gold
        labels: sky
        soften first: blue
        group first: red
        bird: blue
        all classes: orange
        fresh: grey
        pruned: blue
        pruned for bird: blue
        pruned for all classes: orange

markdown_extensions:
  - admonition
  - attr_list
  - def_list
  - md_in_html
  - pymdownx.arithmatex: {generic: true}
  - pymdownx.details
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.tabbed: {alternate_style: true}
  - toc: {permalink: true}

exclude_docs: |
  /_templates/

nav:
  - Home: index.md
  - The study:
      - The toy world: world.md
      - Knowledge distillation: methods/distillation.md
      - Specialist heads: methods/specialist-heads.md
      - Recovery data for a specialist: methods/recovery-data.md
      - Task-aware pruning: methods/pruning.md
      - On real data: real-data.md
      - On photographs: photographs.md
      - Build a specialist (notebook): notebooks/build-a-specialist.ipynb
  - Tutorial:
      - manual/start.md
  - How-to guides:
      - manual/guides/existing-site.md
      - manual/guides/preview.md
      - manual/guides/pytorch.md
      - manual/records.md
      - manual/guides/sync.md
      - manual/guides/references.md
      - manual/guides/notebooks.md
      - manual/guides/publishing.md
      - manual/clusters.md
      - manual/guides/hosts.md
  - Reference:
      - manual/experiments.md
      - manual/writing/pages.md
      - manual/writing/statistics.md
      - manual/writing/values.md
      - manual/writing/tables.md
      - manual/writing/figures.md
      - manual/writing/panels.md
      - manual/staleness.md
      - manual/commands.md
      - manual/limits.md
      - manual/store.md
      - manual/benchmarks.md
      - manual/code-map.md
