"""`python -m site_builder` is the `live-lab` command."""

from site_builder.hosts.cli.commands import main

if __name__ == "__main__":
    main(prog_name="live-lab")
