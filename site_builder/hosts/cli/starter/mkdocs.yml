site_name: My lab
theme:
  name: material
  font: false
plugins:
  - search
  - live-lab
markdown_extensions:
  - admonition
  - pymdownx.highlight
  - pymdownx.superfences
  - live_lab  # this line and the next are only for Zensical
watch: [lab]
